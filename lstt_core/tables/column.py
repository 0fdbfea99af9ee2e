"""One column of both tables as it is planned, and what users should know about its cells."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lstt_core.base.checks import one_of
from lstt_core.base.notes import Note
from lstt_core.base.wording import count, listing, match_key, names, printable, quoted
from lstt_core.base.work import checkpoint
from lstt_core.reading.values.strings import spread
from lstt_core.samples.variables import MAX_ENCODED_LEVELS, TypedColumn
from lstt_core.tables.identifiers import Ids
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.kinds import KINDS, NO_WORDS, Judgement, constant, infer_kind

NOT_CHOSEN = "not chosen"


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has A's rows, then B's. If the column is used they are floats for a number,
    datetimes for a date, and categorical otherwise. Those of a text then lack its rare words."""

    name: str
    kind: str
    used: bool
    reason: str  # why it is left out; blank if it is used
    missing: tuple[float, ...]  # the share on each side
    values: pd.Series = field(repr=False)
    shared: bool = True  # whether both tables have it
    notes: tuple[str, ...] = ()
    ids: Ids | None = None  # if it is an ID or may be one, whether it is used or not
    unit: str = ""  # "s" for durations
    bounds: tuple[tuple[float, float], ...] = ()  # as in `Variable`
    encoded: TypedColumn | None = field(default=None, repr=False)  # unless `values` give it

    def typed(self, m: int) -> TypedColumn:
        if self.encoded:
            return self.encoded.take(slice(None), m)
        parts = KINDS[self.kind].parts(self.name, self.values, m)
        if self.unit or self.bounds:
            parts = [replace(part, unit=self.unit, bounds=self.bounds) for part in parts]
        return TypedColumn(self.name, self.kind, tuple(parts))


def plan_column(
    name: str,
    cells: JointColumn,
    sides: tuple[str, ...],
    wanted: bool | None = None,
    kind: str | None = None,
) -> Column:
    """`wanted` and `kind` are the user's word; None leaves the matter to the cells."""
    checkpoint()
    judged = infer_kind(name, cells) if kind is None else _as_told(kind)
    values = KINDS[judged.kind].values(name, cells)
    ids = Ids.of(values, cells) if judged.kind == "id" or judged.id_like else None
    notes: list[str] = []
    if judged.kind != "vector" or values.isna().all():
        judged = constant(values) or judged
    if judged.kind == "constant" and kind is None and cells.is_numeric and cells.rounding:
        judged = Judgement("constant", "the same in every row, but for rounding error")
    used = judged.kind != "constant" and (not judged.objection if wanted is None else wanted)
    encoded = KINDS[judged.kind].encode(name, cells) if used else None
    if encoded and judged.kind == "text" and _says_nothing(encoded[1]):
        judged, used, encoded = NO_WORDS, bool(wanted), None
    if used and not encoded and judged.kind in ("id", "text"):
        # The user wants it compared, as whatever its cells can be.
        judged = Judgement(
            "category" if np.isnan(cells.numbers[cells.has_value]).any() else "number"
        )
        values = KINDS[judged.kind].values(name, cells)
        encoded = KINDS[judged.kind].encode(name, cells)
    values, typed = encoded or (values, None)
    if used:
        if judged.doubt and not wanted:
            question = f"Is {quoted(name)} an ID? It is compared, but {judged.doubt}."
            notes.append(Note(f"{question} If it is one, leave it out.", "caution"))
        notes += _describe_cells(name, judged.kind, values, cells, sides)
        if judged.kind == "category" and not typed:
            notes += _levels(quoted(name), cells, sides)
    missing = tuple(float(part.mean()) for part in cells.split(pd.isna(values.array)))
    reason = "" if used else judged.objection or NOT_CHOSEN
    column = Column(name, judged.kind, used, reason, missing, values, True, tuple(notes), ids)
    if judged.kind != "number":
        return replace(column, encoded=typed)
    unit = "s" if cells.is_duration or cells.clock is not None else ""
    numbers = values.to_numpy()
    is_bound = ~np.isnan(cells.bounds[0]) & np.isnan(cells.numbers) & ~np.isnan(numbers)
    bounds = set(zip(numbers[is_bound].tolist(), cells.bounds[0][is_bound].tolist(), strict=True))
    return replace(column, unit=unit, bounds=tuple(sorted(bounds)))


def _says_nothing(text: TypedColumn) -> bool:
    return text.extras is None and constant(pd.Series(text.parts[0].values)) is not None


def _as_told(given: str) -> Judgement:
    kind = one_of("A column's kind", match_key(given), KINDS)
    if kind == "text":
        return Judgement(kind, "marked as text; include it to compare its words")
    return Judgement(kind, f"marked as {kind}" if kind in ("id", "constant") else "")


def _describe_cells(
    name: str, kind: str, values: pd.Series, cells: JointColumn, sides: tuple[str, ...]
) -> Iterator[str]:
    """Notes on a column that is used. `sides` names the tables."""
    name = quoted(name)
    blank = pd.isna(values.array)
    for side, part in zip(sides, cells.split(blank), strict=True):
        if part.all():
            yield (
                f"{name} is blank throughout {printable(side)}, which counts as a difference. "
                "Leave it out to test only the other columns."
            )
    if kind == "number" and cells.missing_codes:
        yield _coded_gaps(name, cells, sides)
        blank = blank & ~np.isin(cells.numbers, cells.missing_codes)
    if blank.any() and (others := cells.tally(blank)):
        shown = listing((f"{quoted(text)} ({times:,})" for text, times in others.most_common()), 5)
        verb = "counts" if others.total() == 1 else "count"
        what = f" without a {kind}" if kind in ("number", "date") else ""
        yield f"In {name}, {count(others.total(), 'cell')}{what} {verb} as missing: {shown}."
    if kind != "date" and (kind == "number" or cells.is_numeric) and cells.rounding:
        error, value = cells.rounding
        yield (
            f"In {name}, values that differ only by rounding error count as equal, such as "
            f"{error!r} and {value!r}."
        )
    if kind == "number":
        yield from _changed_numbers(name, cells)
        yield from _other_units(name, cells.split(values.to_numpy()), sides)
        parts = cells.split(values.to_numpy())
        if min(map(len, parts)) >= 10 and all((np.diff(part) > 0).all() for part in parts):
            yield f"{name} rises from row to row. If it is a row number or a time, leave it out."
    elif kind == "date" and cells.guessed_date_order:
        yield f"The dates of {name} were read month first. If that is wrong, convert them first."


def _changed_numbers(name: str, cells: JointColumn) -> Iterator[str]:
    if cells.clock is not None:
        row = int(np.nanargmax(cells.clock))
        if (text := cells.written[1][cells.written[0][row]]).count(":") == 1:
            yield f"In {name}, {quoted(text)} was read as {cells.clock[row] / 60:,.4g} minutes."
    if cells.offset:
        yield f"{name} has more digits than a float holds, and is counted from {cells.offset:,}."
    if cells.exponent:
        yield f"{name} is too extreme to compute with, and is shown in units of 1e{cells.exponent}."
    if huge := int((np.isnan(cells.measured) & ~np.isnan(cells.numbers)).sum()):
        yield f"{name} has {count(huge, 'number')} too large to compute with beside the others."


def _other_units(name: str, parts: list[np.ndarray], sides: tuple[str, ...]) -> Iterator[str]:
    """A misread 1.234, grams against kilograms, and 12 against 12%."""
    some = (part if len(part) <= 5000 else part[spread(len(part), 5000)] for part in parts)
    sizes = [np.abs(part[np.isfinite(part) & (part != 0)]) for part in some]
    if len(sizes) < 2 or min(map(len, sizes)) < 5:
        return
    quartiles = np.log10([np.sort(part)[len(part) * np.arange(1, 4) // 4] for part in sizes])
    low, high = np.argsort(quartiles[:, 1])
    powers = quartiles[high] - quartiles[low]
    power = round(powers[1])
    if power in (2, 3) and np.abs(powers - power).max() < 0.2:
        yield Note(
            f"{name} is about {10**power:,} times as large in {printable(sides[high])} "
            f"as in {printable(sides[low])}. Check that both have one unit and one decimal mark.",
            "caution",
        )


def _coded_gaps(name: str, cells: JointColumn, sides: tuple[str, ...]) -> Note:
    """Tables that write missing values in different ways were not made alike."""
    ways = [
        listing(
            [f"{code:.15g}" for code in cells.missing_codes if code in part]
            + ["blanks"] * bool(np.isnan(part).any())
        )
        for part in cells.split(cells.numbers)
    ]
    if len(set(ways)) > 1 and all(ways):
        a, b = map(printable, sides)
        text = f"In {name}, {a} writes missing values as {ways[0]}, and {b} as {ways[1]}."
        return Note(f"{text} All of them count as missing.", "caution")
    codes = listing(f"{code:.15g}" for code in cells.missing_codes)
    rows = count(int(np.isin(cells.numbers, cells.missing_codes).sum()), "cell")
    text = f"{name} holds {codes}, far from its other values, in {rows}. That counts as missing."
    return Note(text, "caution" if len(set(ways)) > 1 else "remark")


def _levels(name: str, cells: JointColumn, sides: tuple[str, ...]) -> Iterator[str]:
    if (size := len(cells.levels.categories)) > MAX_ENCODED_LEVELS:
        yield (
            f"{name} has {size:,} levels. All but the {MAX_ENCODED_LEVELS - 1} most frequent are "
            "tested as one."
        )
    texts = cells.written[1]
    if merged := [same for same in cells.spellings if len(same) > 1]:
        example = names(texts[position] for position in merged[0])
        yield f"In {name}, these spellings count as one level: {example}."
    levels = cells.levels
    present = [set(np.unique(part).tolist()) - {-1} for part in cells.split(levels.codes)]
    if len(present) < 2 or not all(present):
        return
    first, second = map(printable, sides)
    facts = []
    if new := sorted(present[1] - present[0]):
        verb = "is" if len(new) == 1 else "are"
        facts.append(f"{names(levels.categories[new], 5)} {verb} new in {second}")
    if gone := sorted(present[0] - present[1]):
        verb = "is" if len(gone) == 1 else "are"
        facts.append(f"{names(levels.categories[gone], 5)} {verb} only in {first}")
    if facts:
        yield f"In {name}, {'; '.join(facts)}."
