"""LaTeX as MathML that every browser draws, and in which nothing can run."""

import html
import re
import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from lstt_core.base.errors import InputError
from lstt_core.base.wording import quoted

# The converter passes over a missing argument.
PARTS = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "mover", "munder"), 2)
TABLES = re.compile(r"([pbBvV]|small)?matrix\*?|array|cases|split|align\*?")
# MathML's variants, as Unicode names their letters.
ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "sans-serif": "SANS-SERIF"}
ALPHABETS |= {"monospace": "MONOSPACE", "script": "SCRIPT", "double-struck": "DOUBLE-STRUCK"}


def mathml(latex: str, block: bool) -> str:
    """Raises InputError where LaTeX would stop, as the converter would draw something else."""
    latex = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", latex)
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise InputError("The braces { and } of this formula do not match.")
    for name in re.findall(r"\\begin\{(.*?)\}", latex):
        if not TABLES.fullmatch(name):
            raise InputError(f"This formula has the unknown environment {quoted(name)}.")
    try:
        root = convert_to_element(latex, display="block" if block else "inline")
    except Exception as error:  # Its errors have no common class, and say all in their names.
        cause = re.sub("(?<=.)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise InputError(f"This formula cannot be read ({cause}).") from None
    for node in root.iter():
        _tidy(node)
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _tidy(node: Element) -> None:
    text = node.text or ""
    if node.tag != "mtext" and text.startswith("\\"):
        raise InputError(f"This formula has the unknown command {quoted(text)}.")
    if len(node) != PARTS.get(node.tag, len(node)):
        raise InputError("A command of this formula, such as \\frac, lacks one of its arguments.")
    # The converter writes symbols as entities. Its own output would leave a user's tags unescaped.
    node.text = "".join(_letter(one, node.get("mathvariant", "")) for one in html.unescape(text))
    for name in ("href", "style", "class"):
        node.attrib.pop(name, None)
    if node.tag == "mover" and node[1].text == "&#x0005E;":
        # The plain ^ is a letter's size, and would float high above it.
        node.set("accent", "true")
        node[1].text = "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"


def _letter(letter: str, variant: str) -> str:
    """Chromium draws no variant, so the letter itself must be the bold one."""
    if variant in ALPHABETS:
        name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
        with suppress(KeyError):
            return unicodedata.lookup(f"MATHEMATICAL {ALPHABETS[variant]} {name}")
    return letter
