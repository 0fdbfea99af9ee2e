"""Which columns are compared, as what, and why the others are not."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name, match_names
from lstt_core.base.wording import names, printable, quoted
from lstt_core.reading.frames import distinct_names
from lstt_core.tables.column_notes import describe_cells, describe_ids, describe_missing
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.kinds import Judgement, Kind, check_kind, constant, infer_kind, values_as
from lstt_core.tables.two_tables import TwoTables

MAX_ENCODED_LEVELS = 50
NOT_CHOSEN = "not chosen"


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has A's rows, then B's. If the column is used they are floats for a number,
    datetimes for a date, and categorical otherwise."""

    name: str
    kind: Kind
    used: bool
    reason: str  # why it is left out; blank if it is used
    missing: tuple[float, ...]  # the share on each side
    values: pd.Series = field(repr=False)
    shared: bool = True  # whether both tables have it
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class ColumnPlan:
    tables: TwoTables
    columns: tuple[Column, ...]
    notes: tuple[str, ...]

    @property
    def m(self) -> int:
        return len(self.tables.a)

    @property
    def n(self) -> int:
        return len(self.tables.b)

    @property
    def used(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.used)

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords of `plan_columns` that give these used columns, whatever the defaults."""
        return {
            "columns": [column.name for column in self.used],
            "kinds": {column.name: column.kind for column in self.used},
        }

    @property
    def fingerprint(self) -> str:
        """Changes whenever the data or the choice of columns does."""
        return hashlib.sha256(f"{self.tables.fingerprint}{self.settings!a}".encode()).hexdigest()

    def to_records(self) -> list[dict[str, Any]]:
        return [
            {
                "name": column.name,
                "kind": column.kind,
                "used": column.used,
                "reason": column.reason,
                "missing_a": column.missing[0],
                "missing_b": column.missing[1],
            }
            for column in self.columns
        ]


def plan_columns(
    tables: TwoTables,
    columns: Sequence[str] | None = None,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
) -> ColumnPlan:
    """Match the columns by name, and decide each one's kind and whether it is used.

    `columns` are the only ones to use. `include` and `exclude` add to and take from that choice,
    or from the default one. `kinds` overrules a column's kind, by name.
    """
    notes = list(tables.notes)
    matched, one_sided = _match(tables, notes)
    known = [*matched, *(column.name for column in one_sided)]

    def resolve(given: Sequence[str]) -> list[str]:
        return [
            known[find_name(name, known)] for name in ([given] if isinstance(given, str) else given)
        ]

    wanted: dict[str, bool] = {}
    if columns is not None:
        wanted = dict.fromkeys(matched, False) | dict.fromkeys(resolve(columns), True)
    wanted |= dict.fromkeys(resolve(include), True) | dict.fromkeys(resolve(exclude), False)
    chosen_kinds = dict(zip(resolve(list(kinds or {})), (kinds or {}).values(), strict=True))
    for column in one_sided:
        if wanted.get(column.name):
            raise InputError(f"{quoted(column.name)} is {column.reason}, so it cannot be compared.")

    planned = [
        plan_column(
            name, JointColumn(sides), tables.names, wanted.get(name), chosen_kinds.get(name)
        )
        for name, sides in matched.items()
    ]
    if not wanted and not chosen_kinds:
        planned = _with_lone_counter(planned, matched, tables)
    everything = (*planned, *one_sided)
    return ColumnPlan(tables, everything, (*notes, *_notes(tables, everything)))


def plan_column(
    name: str,
    cells: JointColumn,
    sides: tuple[str, ...],
    wanted: bool | None = None,
    kind: str | None = None,
) -> Column:
    """`wanted` and `kind` are the user's word; None leaves the matter to the cells."""
    judged = infer_kind(name, cells) if kind is None else _as_told(check_kind(kind))
    values = values_as(judged.kind, name, cells)
    notes = list(describe_ids(quoted(name), values, cells)) if judged.kind == "id" else []
    if wanted and judged.kind in ("id", "text"):
        judged = Judgement(
            "category" if np.isnan(cells.numbers[cells.has_value]).any() else "number"
        )
        values = values_as(judged.kind, name, cells)
    if judged.kind != "constant":
        judged = constant(values) or judged
    used = judged.kind != "constant" and (not judged.objection if wanted is None else wanted)
    if used:
        notes += describe_cells(name, judged.kind, values, cells, sides)
        if judged.kind == "category" and len(values.cat.categories) > MAX_ENCODED_LEVELS:
            notes.append(
                f"{quoted(name)} has {len(values.cat.categories):,} levels. All but the "
                f"{MAX_ENCODED_LEVELS - 1} most frequent are tested as one."
            )
    missing = tuple(float(part.mean()) for part in cells.split(values.isna().to_numpy()))
    reason = "" if used else judged.objection or NOT_CHOSEN
    return Column(name, judged.kind, used, reason, missing, values, notes=tuple(notes))


def _as_told(kind: Kind) -> Judgement:
    return Judgement(kind, f"marked as {kind}" if kind in ("id", "text", "constant") else "")


def _match(tables: TwoTables, notes: list[str]) -> tuple[dict[str, list[pd.Series]], list[Column]]:
    frames = tables.a, tables.b
    first, second = (distinct_names(frame.columns, notes) for frame in frames)
    positions = match_names(first, second)
    if not positions:
        raise InputError(
            f"The tables share no column. {printable(tables.names[0])} has {names(first, 20)}; "
            f"{printable(tables.names[1])} has {names(second, 20)}. "
            "Give the columns the same names."
        )
    matched = {
        first[i]: [tables.a.iloc[:, i], tables.b.iloc[:, j]] for i, j in sorted(positions.items())
    }
    one_sided = []
    for side, (own, taken) in enumerate(
        ((first, set(positions)), (second, set(positions.values())))
    ):
        for position in sorted(set(range(len(own))) - taken):
            sides = [pd.Series(np.full(len(frame), np.nan)) for frame in frames]
            sides[side] = frames[side].iloc[:, position]
            column = plan_column(own[position], JointColumn(sides), tables.names, wanted=False)
            reason = f"only in {printable(tables.names[side])}"
            one_sided.append(replace(column, reason=reason, shared=False))
    return matched, one_sided


def _with_lone_counter(
    planned: list[Column], matched: dict[str, list[pd.Series]], tables: TwoTables
) -> list[Column]:
    """A table's only column is what its user means to compare, even if it counts 1, 2, 3."""
    column = planned[0]
    if len(planned) > 1 or column.kind != "id" or column.values.dtype.kind != "f":
        return planned
    return [
        plan_column(column.name, JointColumn(matched[column.name]), tables.names, kind="number")
    ]


def _notes(tables: TwoTables, columns: tuple[Column, ...]) -> Iterator[str]:
    left_out: dict[str, list[str]] = {}
    for column in columns:
        if column.reason not in ("", NOT_CHOSEN):
            left_out.setdefault(column.reason, []).append(column.name)
    if left_out:
        groups = (f"{names(group, 6)} ({reason})" for reason, group in left_out.items())
        yield f"Left out: {'; '.join(groups)}."
    blanks = {
        column.name: np.split(column.values.isna().to_numpy(), [len(tables.a)])
        for column in columns
        if column.used
    }
    yield from describe_missing(blanks, tables.names)
    for column in columns:
        yield from column.notes
    if tables.a.index.dtype == tables.b.index.dtype == "str":
        labels = JointColumn([tables.a.index.to_series(), tables.b.index.to_series()])
        yield from describe_ids("The column of row names", pd.Series(labels.levels), labels)
