"""Which columns are compared, as what, and why the others are not."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name, match_names
from lstt_core.base.notes import Note, discreet, kind_of
from lstt_core.base.wording import count, listing, names, printable, quoted
from lstt_core.design.roles import DesignColumns
from lstt_core.reading import limits
from lstt_core.reading.frames import distinct_names
from lstt_core.samples.samples import Samples
from lstt_core.tables.advice import Advice, advise, shared_row_names
from lstt_core.tables.arrange import Arranged, arrange, resolved
from lstt_core.tables.column import NOT_CHOSEN, Column, plan_column
from lstt_core.tables.identifiers import separates
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.kinds import (
    NESTED_ID,
)
from lstt_core.tables.two_tables import TwoTables


@dataclass(frozen=True, eq=False)
class ColumnPlan:
    given: TwoTables
    design: DesignColumns
    arranged: Arranged
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    # The used columns that alone tell the tables apart, if others would be left without them.
    separating: tuple[str, ...] = ()
    advice: tuple[Advice, ...] = ()
    # The columns that the user left out, and not the plan. No output holds any of their cells.
    excluded: tuple[str, ...] = ()

    @property
    def withheld(self) -> tuple[str, ...]:
        """The columns whose cells are in no file for sharing."""
        return (*self.excluded, *(column.name for column in self.columns if column.kind == "id"))

    @property
    def tables(self) -> TwoTables:
        """The rows that are compared. Under a design they may not be those that were `given`."""
        return self.arranged.tables

    @property
    def input_rows(self) -> IntArray:
        """The place of each compared row among the given ones, A's first."""
        rows = self.arranged.input_rows
        return np.arange(self.m + self.n) if rows is None else rows

    def by_input_row(self, values: FloatArray) -> FloatArray:
        """From one value for each compared row to their mean for each given one, or NaN."""
        if self.arranged.input_rows is None:
            return values
        given = range(len(self.given.a) + len(self.given.b))
        return (
            pd.Series(values, dtype=float).groupby(self.input_rows).mean().reindex(given).to_numpy()
        )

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
        # `columns` excludes all others but the design's.
        exclude = [name for name in self.excluded if name in self.design.reasons]
        return {
            "columns": [column.name for column in self.used],
            "kinds": {column.name: column.kind for column in self.used},
            **({"exclude": exclude} if exclude else {}),
            **self.design.settings,
        }

    @property
    def fingerprint(self) -> str:
        """Changes whenever the data or the choice of columns does."""
        choice = self.settings, self.excluded
        return hashlib.sha256(f"{self.given.fingerprint}{choice!a}".encode()).hexdigest()

    def samples(self) -> Samples:
        """The used columns as one array, under the design."""
        if not self.used:
            reasons = listing(f"{quoted(one.name)} is {one.reason}" for one in self.columns)
            raise InputError(f"No column is left to compare: {reasons}. Include one that varies.")
        typed = [column.typed(self.m) for column in self.used]
        return Samples.of_columns(typed, limits.MAX_ENCODED_CELLS).under(self.arranged.collection)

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
    **design_keywords: Any,
) -> ColumnPlan:
    """Match the columns by name, and decide each one's kind and whether it is used.

    `columns` are the only ones to use. `include` and `exclude` add to and take from that choice,
    or from the default one. `kinds` overrules a column's kind, by name. The other keywords are
    those of `DesignColumns`.
    """
    notes = list(tables.notes)
    a, b = _with_common_names(tables, notes)
    given, tables = tables, replace(tables, a=a, b=b, notes=tuple(notes))
    design = resolved(DesignColumns.of(**design_keywords), tables)
    arranged = arrange(tables, design)
    tables, roles = arranged.tables, design.reasons
    a, b = tables.a, tables.b
    shared = [name for name in a.columns if name in b.columns]
    only_in = {
        name: f"only in {printable(side)}"
        for side, frame in zip(tables.names, (a, b), strict=True)
        for name in frame.columns.drop(shared)
    }
    known = [*shared, *only_in]

    def resolve(given: Iterable[str]) -> list[str]:
        return [known[find_name(n, known)] for n in ([given] if isinstance(given, str) else given)]

    wanted: dict[str, bool] = {}
    if columns is not None:
        wanted = dict.fromkeys(shared, False) | dict.fromkeys(resolve(columns), True)
    wanted |= dict.fromkeys(resolve(include), True) | dict.fromkeys(resolve(exclude), False)
    unnamed = set(roles).difference(resolve(exclude))
    excluded = tuple(name for name in known if wanted.get(name) is False and name not in unnamed)
    if set(excluded).intersection(design.columns.get("within", ())):
        arranged = replace(arranged, collection=replace(arranged.collection, subgroups=()))
    told = dict(zip(resolve(kinds), kinds.values(), strict=True)) if kinds else {}

    planned = []
    for name in known:
        cells = JointColumn([t[name] if name in t else pd.Series(np.nan, t.index) for t in (a, b)])
        if reason := only_in.get(name):
            if wanted.get(name):
                raise InputError(f"{quoted(name)} is {reason}, so it cannot be compared.")
            column = plan_column(name, cells, tables.names, wanted=False)
            planned.append(replace(column, reason=reason, shared=False))
            continue
        if name in roles or (name in tables.aside and not wanted.get(name)):
            column = plan_column(name, cells, tables.names, wanted=False)
            planned.append(replace(column, reason=(tables.aside | roles)[name]))
            continue
        column = plan_column(name, cells, tables.names, wanted.get(name), told.get(name))
        if (
            len(shared) - len({*roles, *tables.aside}) == 1
            and column.kind == "id"
            and not (wanted or told)
        ):
            # A table's only column is what its user means to compare, even if it counts 1, 2, 3.
            if column.reason == NESTED_ID.objection:
                column = plan_column(name, cells, tables.names, kind="category")
            elif cells.is_numeric:
                column = plan_column(name, cells, tables.names, kind="number")
        planned.append(column)

    separating = _separating(planned, len(a), design.moves_clusters)
    advice = () if design else advise(tables, planned)
    notes = [
        *(one.note for one in advice),
        *(() if design else shared_row_names(tables)),
        # A doubt about the rows' independence has become advice, or a design.
        *(note for note in tables.notes if kind_of(note) != "dependence"),
        *_notes(tables, [column for column in planned if column.name not in roles], separating),
    ]
    plan = ColumnPlan(given, design, arranged, tuple(planned), (), separating, advice, excluded)
    return replace(plan, notes=tuple(discreet(notes, plan.withheld)))


def _with_common_names(tables: TwoTables, notes: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both tables, with A's name on each column that they share."""
    first, second = (distinct_names(frame.columns, notes) for frame in (tables.a, tables.b))
    positions = match_names(first, second)
    if not positions:
        raise InputError(
            f"The tables share no column. {printable(tables.names[0])} has {names(first, 20)}; "
            f"{printable(tables.names[1])} has {names(second, 20)}. "
            "Give the columns the same names."
        )
    for i, j in positions.items():
        second[j] = first[i]
    a, b = (pd.Index(side, dtype=object) for side in (first, second))
    return tables.a.set_axis(a, axis=1), tables.b.set_axis(b, axis=1)


def _separating(columns: list[Column], m: int, clustered: bool) -> tuple[str, ...]:
    used = [column for column in columns if column.used]
    found = tuple(column.name for column in used if separates(column.values, m, clustered))
    return found if len(found) < len(used) else ()


def _notes(tables: TwoTables, columns: list[Column], separating: tuple[str, ...]) -> Iterator[str]:
    if separating:
        tell, it = ("alone tells", "it") if len(separating) == 1 else ("each tell", "them")
        yield Note(
            f"{names(separating, 6)} {tell} the tables apart completely. If that only restates "
            f"how they were made, leave {it} out to see whether anything else differs.",
            "separation",
        )
    left_out: dict[str, list[str]] = {}
    for column in columns:
        if column.reason not in ("", NOT_CHOSEN):
            left_out.setdefault(column.reason, []).append(column.name)
    if left_out:
        groups = (f"{names(group, 6)} ({reason})" for reason, group in left_out.items())
        yield f"Left out: {'; '.join(groups)}."
    if gapped := [column for column in columns if column.used and any(column.missing)]:
        totals = np.sum([c.missing for c in gapped], axis=0) * (len(tables.a), len(tables.b))
        sides = zip(totals, map(printable, tables.names), strict=True)
        yield (
            f"Missing values: {count(round(totals.sum()), 'cell')} "
            f"({listing(f'{cells:,.0f} in {side}' for cells, side in sides)}), "
            f"in {names((column.name for column in gapped), 6)}. No row is dropped: being missing "
            "is compared too, and a missing number is filled with the median of both tables."
        )
    for column in columns:
        yield from column.notes
