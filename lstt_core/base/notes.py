"""Notes: sentences about a run. Code goes by a note's kind, and never reads its words."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, Self

from lstt_core.base.matching import match_names
from lstt_core.base.wording import names

# "dependence" is a sign that rows are not independent, "separation" a column that alone tells the
# tables apart, and "caution" any other doubt about the verdict. "order" says that neighbouring
# rows are alike, which sorting explains as well. "weights" is a doubt about the importance
# weights alone. An "omission" lists the columns left out, "unread" the cells that keep a column
# from being read as numbers, "resolution" says how few shuffles there are, and a plain string is
# a "remark".
Kind = Literal[
    "remark",
    "omission",
    "unread",
    "resolution",
    "weights",
    "order",
    "dependence",
    "separation",
    "caution",
]
DOUBTS: tuple[Kind, ...] = ("dependence", "separation", "caution")
_PARTICULARS = re.compile(r"'[^']*'|-?\d[\d.,e+-]*")


class Note(str):
    """`cells` is the part of its text that shows a table's cells, and `of` are their columns, if
    they are not whole rows."""

    kind: Kind
    cells: str
    of: tuple[str, ...]

    def __new__(
        cls, text: str, kind: Kind = "remark", cells: str = "", of: Iterable[str] = ()
    ) -> Self:
        note = super().__new__(cls, text)
        note.kind, note.cells, note.of = kind, cells, tuple(of)
        return note


def prefixed(prefix: str, note: str) -> Note:
    return Note(prefix + note, **getattr(note, "__dict__", {}))


def discreet(notes: Iterable[str], withheld: Sequence[str]) -> Iterator[str]:
    """The notes without any cell of these columns."""
    for note in notes:
        if isinstance(note, Note) and note.cells:
            is_private = any(match_names(note.of or [name], [name]) for name in withheld)
            note = Note(note.replace(note.cells, "…"), note.kind) if is_private else note
        yield note


def folded(by_column: Mapping[str, Iterable[str]]) -> Iterator[str]:
    """Notes that differ only in their names and numbers are told once, from the third on."""
    alike: dict[str, dict[str, str]] = {}
    for column, notes in by_column.items():
        for note in notes:
            alike.setdefault(_PARTICULARS.sub("", note), {})[column] = note
    for own in alike.values():
        first, *others = own
        if len(others) < 2:
            yield from own.values()
        else:
            text = f"{own[first]} Much the same goes for {names(others, 4)}."
            yield Note(text, **getattr(own[first], "__dict__", {}))


def kind_of(note: str) -> Kind:
    return note.kind if isinstance(note, Note) else "remark"


def of_kind(notes: Iterable[str], *kinds: Kind) -> list[str]:
    return [note for note in notes if kind_of(note) in kinds]
