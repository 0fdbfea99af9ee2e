"""Markdown → slides. Everything is checked here, before any shuffle is computed."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from lstt_core.base.errors import InputError
from lstt_core.base.files import read_file
from lstt_core.base.wording import printable
from lstt_core.deck.formulas import mathml
from lstt_core.deck.pictures import embedded
from lstt_core.deck.stages import Stage, read_stage

# An address or a data file alone on its line, and then any options.
STAGE_LINE = re.compile(r"(?P<source>https?://\S+|.*\.json)(?P<options>(?:\s+\w+=\S*)*)")


@dataclass
class Slide:
    title: str = ""  # as plain text
    heading: str = ""  # as HTML, like `prose`
    prose: str = ""
    stage: Stage | None = None
    place: str = ""  # of the stage, for an error

    @property
    def kind(self) -> str:
        if self.stage:
            show, tab = self.stage.show, self.stage.view.display.tab
            alone = show == "points" or (show == "fit" and tab in ("shuffle", "beside"))
            return f"shows-{show}{' one-picture' * alone}"
        return "cover" if self.heading.startswith("<h1") else "text"


@dataclass
class Talk:
    """`errors` each name a slide and a line."""

    path: Path
    slides: list[Slide] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def add(self, tokens: list[Token]) -> None:
        self.slides.append(slide := Slide())
        for before, token in zip([None, *tokens], tokens, strict=False):
            if before and before.type == "paragraph_open" and _only_pictures(token):
                before.attrs["class"] = "picture"
            line = token.map[0] + 1 if token.map else 0
            for part in token.children or [token]:
                with self._at(line) as place:
                    self._resolve(part, slide, place)
                line += part.type.endswith("break") + part.meta.get("breaks", 0)
        cut = 3 if tokens[0].type == "heading_open" else 0
        slide.heading, slide.prose = map(_html, (tokens[:cut], tokens[cut:]))
        if cut:
            slide.title = "".join(part.content for part in tokens[1].children or ())

    @contextmanager
    def _at(self, line: int) -> Iterator[str]:
        place = f"{printable(self.path.name)}, slide {len(self.slides)}, line {line}"
        try:
            yield place
        except InputError as error:
            self.errors.append(f"{place}: {error}")

    def _resolve(self, token: Token, slide: Slide, place: str) -> None:
        if token.type.startswith("math_"):
            token.meta["breaks"] = token.content.count("\n")
            token.meta["html"] = mathml(token.content, token.type != "math_inline")
        elif token.type == "image":
            token.attrs["src"] = embedded(str(token.attrs["src"]), self.path.parent)
        elif token.type == "link_open" and not str(token.attrs["href"]).startswith("#"):
            token.attrs |= {"target": "_blank", "rel": "noreferrer"}
        elif token.type == "text" and "$$" in token.content:
            raise InputError("A formula begins with $$ here, and no $$ ends it in its paragraph.")
        elif token.type == "stage":
            if slide.place:
                raise InputError("A slide has room for one stage. Put a line with --- before this.")
            slide.place = place
            slide.stage = read_stage(token.content, token.info.split(), self.path.parent)


def read_talk(path: Path) -> list[Slide]:
    """Raises InputError with every fault of the talk."""
    try:
        text = read_file(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"'{path}' is not text in UTF-8. Save it in that encoding.") from None
    talk, tokens = Talk(path), []
    for token in [*_MARKDOWN.parse(text, {"folder": path.parent}), None]:
        if token and not (token.type == "hr" and token.level == 0 and "-" in token.markup):
            tokens.append(token)
        elif tokens:
            talk.add(tokens)
            tokens = []
    if talk.errors or not talk.slides:
        raise InputError("\n".join(talk.errors) or f"'{path}' has no slides.")
    return talk.slides


def _only_pictures(paragraph: Token) -> bool:
    return {part.type for part in paragraph.children or () if part.content.strip()} <= {"image"}


def _stage_line(state: StateBlock, line: int, _: int, silent: bool) -> bool:
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip()
    if state.is_code_block(line) or not (found := STAGE_LINE.fullmatch(text)):
        return False
    # A sentence may end in a file's name. Path.is_file would fail on one that is too long.
    if " " in found["source"] and not os.path.isfile(state.env["folder"] / found["source"]):  # noqa: PTH113
        return False
    if not silent:
        token = state.push("stage", "", 0)
        token.content, token.info, token.map = found["source"], found["options"], [line, line + 1]
        state.line = line + 1
    return True


def _markdown() -> MarkdownIt:
    # Without lheading, a line of dashes parts the slides even right under a line of text.
    parser = MarkdownIt("js-default").disable("lheading")
    # As in Pandoc, "$5 and $10" are prices.
    dollars = {"allow_space": False, "allow_digits": False, "allow_blank_lines": False}
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, **dollars)
    parser.block.ruler.before("paragraph", "stage", _stage_line, {"alt": ["paragraph"]})
    for kind in ("stage", "math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _written)
    return parser


def _written(_: Any, tokens: list[Token], at: int, *__: Any) -> str:
    return str(tokens[at].meta.get("html", ""))


def _html(tokens: list[Token]) -> str:
    return str(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


_MARKDOWN = _markdown()
