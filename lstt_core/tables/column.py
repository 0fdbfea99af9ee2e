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
from lstt_core.tables.kinds import KINDS, Judgement, constant, infer_kind

NOT_CHOSEN = "not chosen"
_SENTINELS = (-99999, -9999, -999, -999.9, -99, -99.9, -99.99, 999, 9999, 99999)


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has A's rows, then B's. If the column is used they are floats for a number,
    datetimes for a date, and categorical otherwise."""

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

    def typed(self, m: int) -> TypedColumn:
        parts = KINDS[self.kind].parts(self.name, self.values, m)
        if self.unit:
            parts = [replace(part, unit=self.unit) for part in parts]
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
    if wanted and judged.kind in ("id", "text"):
        judged = Judgement(
            "category" if np.isnan(cells.numbers[cells.has_value]).any() else "number"
        )
        values = KINDS[judged.kind].values(name, cells)
    judged = constant(values) or judged
    if judged.kind == "constant" and kind is None and cells.is_numeric and cells.rounding:
        judged = Judgement("constant", "the same in every row, but for rounding error")
    used = judged.kind != "constant" and (not judged.objection if wanted is None else wanted)
    if used:
        if judged.doubt and not wanted:
            question = f"Is {quoted(name)} an ID? It is compared, but {judged.doubt}."
            notes.append(Note(f"{question} If it is one, leave it out.", "caution"))
        notes += _describe_cells(name, judged.kind, values, cells, sides)
        if judged.kind == "category" and len(values.cat.categories) > MAX_ENCODED_LEVELS:
            notes.append(
                f"{quoted(name)} has {len(values.cat.categories):,} levels. All but the "
                f"{MAX_ENCODED_LEVELS - 1} most frequent are tested as one."
            )
    missing = tuple(float(part.mean()) for part in cells.split(values.isna().to_numpy()))
    reason = "" if used else judged.objection or NOT_CHOSEN
    unit = "s" if cells.is_duration and judged.kind == "number" else ""
    return Column(name, judged.kind, used, reason, missing, values, True, tuple(notes), ids, unit)


def _as_told(given: str) -> Judgement:
    kind = one_of("A column's kind", match_key(given), KINDS)
    return Judgement(kind, f"marked as {kind}" if kind in ("id", "text", "constant") else "")


def _describe_cells(
    name: str, kind: str, values: pd.Series, cells: JointColumn, sides: tuple[str, ...]
) -> Iterator[str]:
    """Notes on a column that is used. `sides` names the tables."""
    name = quoted(name)
    blank = values.isna().to_numpy()
    for side, part in zip(sides, cells.split(blank), strict=True):
        if part.all():
            yield (
                f"{name} is blank throughout {printable(side)}, which counts as a difference. "
                "Leave it out to test only the other columns."
            )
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
        yield from _suspect_numbers(name, values.to_numpy(), cells)
    elif kind == "date" and cells.guessed_date_order:
        yield f"The dates of {name} were read month first. If that is wrong, convert them first."
    elif kind == "category":
        yield from _levels(name, cells, sides)


def _changed_numbers(name: str, cells: JointColumn) -> Iterator[str]:
    if cells.offset:
        yield f"{name} has more digits than a float holds, and is counted from {cells.offset:,}."
    if cells.exponent:
        yield f"{name} is too extreme to compute with, and is shown in units of 1e{cells.exponent}."
    if huge := int((np.isnan(cells.measured) & ~np.isnan(cells.numbers)).sum()):
        yield f"{name} has {count(huge, 'number')} too large to compute with beside the others."


def _other_units(name: str, parts: list[np.ndarray], sides: tuple[str, ...]) -> Iterator[str]:
    """A misread 1.234, grams against kilograms, and 12 against 12%."""
    some = (part[spread(len(part), 5000)] for part in parts)
    sizes = [np.abs(part[np.isfinite(part) & (part != 0)]) for part in some]
    if len(sizes) < 2 or min(map(len, sizes)) < 5:
        return
    quartiles = np.log10([np.quantile(part, [0.25, 0.5, 0.75]) for part in sizes])
    low, high = np.argsort(quartiles[:, 1])
    powers = quartiles[high] - quartiles[low]
    power = round(powers[1])
    if power in (2, 3) and np.abs(powers - power).max() < 0.2:
        yield Note(
            f"{name} is about {10**power:,} times as large in {printable(sides[high])} "
            f"as in {printable(sides[low])}. Check that both have one unit and one decimal mark.",
            "caution",
        )


def _suspect_numbers(name: str, numbers: np.ndarray, cells: JointColumn) -> Iterator[str]:
    known = numbers[~np.isnan(numbers)]
    for extreme in {known.min(), known.max()}.intersection(_SENTINELS) if len(known) else ():
        rest = known[known != extreme]
        if len(rest) and np.abs(rest - extreme).min() > np.ptp(rest):
            yield (
                f"{name} holds {extreme:g}, far from its other values, in "
                f"{count(len(known) - len(rest), 'cell')}. If that means missing, add it to the "
                "spellings of missing values."
            )
    parts = cells.split(numbers)
    if min(map(len, parts)) >= 10 and all((np.diff(part) > 0).all() for part in parts):
        yield f"{name} rises from row to row. If it is a row number or a time, leave it out."


def _levels(name: str, cells: JointColumn, sides: tuple[str, ...]) -> Iterator[str]:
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
