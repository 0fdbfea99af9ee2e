"""Counts and lists of users' text, for notes and errors."""

import re
import shlex
import sys
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

MAX_QUOTED = 60
LINE_WIDTH = 96
# What word processors put in place of typed marks, and what web pages hide in text.
_TYPESET = str.maketrans("‘’“”–—−", "''\"\"---", "\u200b\u200e\u200f\u00ad")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: object, width: int = MAX_QUOTED) -> str:
    """One short line, without the control characters that a terminal would obey."""
    line = " ".join(str(text).split())
    if len(line) > width:
        line = line[: width - 1] + "…"
    # The two joiners are part of Persian words and of emoji.
    return "".join(char if char.isprintable() or char in "\u200c\u200d" else "�" for char in line)


def told_apart(texts: Iterable[object], width: int) -> list[str]:
    """Each as `printable` gives it. Those that would then look alike lose what they share.

    >>> told_apart(["Northern region, east", "Northern region, west", "South"], 12)
    ['North…east', 'North…west', 'South']
    """
    whole = [printable(text, len(str(text)) + 1) for text in texts]
    short, head = [printable(text, width) for text in whole], width // 2 - 1
    for cut in [text for text, times in Counter(short).items() if times > 1]:
        own = [place for place, text in enumerate(short) if text == cut]
        if head > 1 and len(alike := {whole[place] for place in own}) > 1:
            start = next(i for i, each in enumerate(zip_longest(*alike)) if len(set(each)) > 1)
            # From the start of the word in which they part, if that leaves room to see it.
            word = whole[own[0]].rfind(" ", 0, start) + 1
            start = word if start - word < head - 1 else start
            ends = told_apart((whole[place][start:] for place in own), width - head - 1)
            for place, end in zip(own, ends, strict=True):
                short[place] = f"{cut[:head]}…{end}"
    return short


def wrapped(text: str, first: str = "  ") -> str:
    """A paragraph for a terminal, whose further lines are indented as far as `first` reaches."""
    wrapper = textwrap.TextWrapper(LINE_WIDTH, first, " " * len(first), break_on_hyphens=False)
    return wrapper.fill(printable(text, len(text)))


def quoted(text: object) -> str:
    return f"'{printable(text)}'"


def shell_word(text: str) -> str:
    """One argument for this system's shell."""
    if sys.platform != "win32":
        return shlex.quote(text)
    if re.fullmatch(r"[\w.=/:-]+", text):
        return text
    # Double quotes serve cmd and PowerShell alike, but both expand some marks inside them.
    if not re.search(r'["“”„$`%!]|\\$|^$', text):
        return f'"{text}"'
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"


def listing(items: Iterable[str], most: int = 8) -> str:
    shown = list(items)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def names(items: Iterable[object], most: int = 8) -> str:
    return listing(map(quoted, items), most)


def match_key(text: object) -> str:
    """What two names, or two levels of a category, must share to count as the same."""
    plain = unicodedata.normalize("NFKC", str(text)).translate(_TYPESET)
    return " ".join(plain.split()).casefold()
