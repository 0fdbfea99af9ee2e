"""The report: all that is said and shown of a result, for the screen, terminal, page and notebook.

All text is plain, and may hold a user's words: a renderer escapes it. A chart is made only when a
renderer asks for it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lstt_core.base.lazy import cached_property
from lstt_core.base.notes import DOUBTS, kind_of
from lstt_core.base.wording import count
from lstt_core.design.roles import DesignColumns
from lstt_core.plots.marks import Chart

MOST_DOUBTS = 3
FEWEST_CARDS = 3


@dataclass(frozen=True)
class Doubt:
    """What stands against the verdict, and if there is a cure, its keywords and flags."""

    text: str
    cure: str = ""  # as an order: "compare without x"
    keywords: Mapping[str, Any] = field(default_factory=dict)
    flags: str = ""
    design: DesignColumns | None = None  # if the cure is one

    @classmethod
    def of_design(cls, text: str, cure: str, design: DesignColumns) -> "Doubt":
        return cls(text, cure, design.keywords, design.flags, design)

    @property
    def python(self) -> str:
        return ", ".join(f"{key}={value!r}" for key, value in self.keywords.items())


@dataclass(frozen=True, eq=False)
class Card:
    """One thing found, with a chart or with a bar for each table's share."""

    title: str
    words: str
    pvalue: str
    differs: bool
    chart: Callable[[], Chart] | None = None
    has_dots: bool = False  # whether the chart marks the tables with dots, and not with areas
    shares: Sequence[float] = ()
    aside: str = ""
    column: str = ""  # if it is about one column alone

    @property
    def sentence(self) -> str:
        return self.words[0].upper() + self.words[1:]


@dataclass(frozen=True, eq=False, kw_only=True)
class Block:
    """A screen can attach controls to a block by its `key`."""

    key: str = ""
    caption: str = ""

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()


@dataclass(frozen=True, eq=False)
class Text(Block):
    text: str
    is_warning: bool = False


@dataclass(frozen=True, eq=False)
class Cards(Block):
    cards: Sequence[Card]

    @property
    def marked(self) -> list[Card]:
        return [card for card in self.cards if card.differs]

    def leading(self, most: int) -> Sequence[Card]:
        """What differs, filled up with the next ones so that there is something to see."""
        return self.cards[: min(max(len(self.marked), FEWEST_CARDS), most)]


@dataclass(frozen=True, eq=False)
class Table(Block):
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: Sequence[bool] = ()
    # A heading, and the side that it stands for, above the rows at these places.
    headings: Mapping[int, tuple[str, int]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Picture(Block):
    title: str
    chart: Callable[[], Chart]


@dataclass(frozen=True, eq=False)
class Gauge(Block):
    """A value from 0 to 1 among named `bands`, and the least that it can be."""

    value: float
    label: str
    least: float | None
    bands: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Later:
    """Blocks that take time to make, and so wait for a medium that shows them."""

    make: Callable[[], Sequence[Block]]

    @cached_property
    def _blocks(self) -> Sequence[Block]:
        return self.make()

    def __iter__(self) -> Iterator[Block]:
        return iter(self._blocks)

    def __len__(self) -> int:
        return len(self._blocks)


@dataclass(frozen=True, eq=False)
class Fold(Block):
    """One click away. One that `is_open` is so where there is no room for clicks."""

    title: str
    blocks: Sequence[Block] | Later
    is_open: bool = False
    beside: bool = False  # whether its blocks stand side by side


@dataclass(frozen=True, eq=False)
class Section:
    key: str
    title: str
    opening: str
    blocks: Sequence[Block] = ()
    brief: str = ""  # the opening in a few words, for a terminal


@dataclass(frozen=True, eq=False, kw_only=True)
class Report:
    headline: str
    opening: str
    differs: bool = False
    decided: bool = True
    pvalue: float | None = None
    subject: str = ""  # what kind of comparison this is
    source: str = ""  # and of which file
    names: Sequence[str] = ()  # of the two sides, short enough for a key
    sides: Sequence[tuple[str, str]] = ()  # their full names, and their rows
    highlights: Sequence[tuple[str, str]] = ()
    basis: Doubt | None = None  # why this design was chosen, and how to say otherwise
    doubts: Sequence[Doubt] = ()
    figures: Sequence[tuple[str, str, str]] = ()  # each with a title and a remark
    about: str = ""  # the run, in a line
    sections: Sequence[Section] = ()
    notes: Sequence[str] = ()
    caveat: str = ""
    # What only the page has room for, down to the lines that repeat the run.
    appendix: Sequence[Section] = ()
    code: str = ""


def sort_notes(notes: Sequence[str], *beside: str) -> tuple[list[Doubt], list[str]]:
    """The first few notes of these kinds as doubts, and the rest with further doubts first."""
    doubts = [note for note in notes if kind_of(note) in (beside or DOUBTS)]
    shown, more = doubts[:MOST_DOUBTS], len(doubts) - MOST_DOUBTS
    rest = sorted((n for n in notes if n not in shown), key=lambda n: kind_of(n) not in DOUBTS)
    shown += [f"The notes have {count(more, 'more warning')}."] * (more > 0)
    return list(map(Doubt, shown)), rest
