"""Notes: sentences about a run. Code goes by a note's kind, and never reads its words."""

from collections.abc import Iterable
from typing import Literal, Self

# "dependence" is a sign that rows are not independent, "separation" a column that alone tells the
# tables apart, and "caution" any other doubt about the verdict. "order" says that neighbouring
# rows are alike, which sorting explains as well. "weights" is a doubt about the importance
# weights alone. A plain string is a "remark".
Kind = Literal["remark", "weights", "order", "dependence", "separation", "caution"]
DOUBTS: tuple[Kind, ...] = ("dependence", "separation", "caution")


class Note(str):
    kind: Kind

    def __new__(cls, text: str, kind: Kind = "remark") -> Self:
        note = super().__new__(cls, text)
        note.kind = kind
        return note


def kind_of(note: str) -> Kind:
    return note.kind if isinstance(note, Note) else "remark"


def of_kind(notes: Iterable[str], *kinds: Kind) -> list[str]:
    return [note for note in notes if kind_of(note) in kinds]
