"""Which columns are compared, as what, and why the others are not."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name, match_names
from lstt_core.base.notes import Note, discreet, folded
from lstt_core.base.wording import count, listing, names, printable, quoted
from lstt_core.design.collection import MOST_DROPPED
from lstt_core.design.roles import DesignColumns
from lstt_core.reading import limits
from lstt_core.reading.frames import distinct_names
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import Variable
from lstt_core.tables.arrange import Arranged, arrange, resolved
from lstt_core.tables.column import NOT_CHOSEN, Column, plan_column
from lstt_core.tables.identifiers import separates
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.kinds import (
    NESTED_ID,
)
from lstt_core.tables.periods import CALENDAR
from lstt_core.tables.signs import Sign, find_signs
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
    sign: Sign | None = None  # from which the design was read, or which leaves it in doubt
    rival: "ColumnPlan | None" = None  # in doubt, this plan is free, and that one follows the sign
    asked: Mapping[str, Any] = field(default_factory=dict)  # the choices that the user made
    # The columns that the user left out, and not the plan. No output holds any of their cells.
    excluded: tuple[str, ...] = ()
    clash: Sign | None = None  # of a design that does not go with the columns held fixed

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
        held = [c for c in self.columns if c.name in self.design.held and c.kind == "category"]
        return {
            "columns": [column.name for column in self.used],
            "kinds": {column.name: column.kind for column in (*self.used, *held)},
            **({"exclude": exclude} if exclude else {}),
            **({"rename": self.asked["rename"]} if "rename" in self.asked else {}),
            **self.design.keywords,
        }

    @property
    def fingerprint(self) -> str:
        """Changes whenever the data or the choice of columns does."""
        choice = self.settings, self.excluded, self.sign, self.clash
        return hashlib.sha256(f"{self.given.fingerprint}{choice!a}".encode()).hexdigest()

    @property
    def left_out(self) -> dict[str, str]:
        return {column.name: column.reason for column in self.columns if not column.used}

    @property
    def unseen(self) -> list[Column]:
        """Those that may differ, and that neither the user nor the design has set aside."""
        aside = {*self.design.reasons, *self.tables.aside}
        return [
            c
            for c in self.columns
            if not (c.used or c.name in aside or c.reason == NOT_CHOSEN or c.kind == "constant")
        ]

    @property
    def renamed(self) -> dict[str, str]:
        """Columns of B that only seem to be missing from A, each with the one that it may be."""
        alone = [column for column in self.unseen if not column.shared]
        a, b = ([c for c in alone if c.name in side] for side in (self.tables.a, self.tables.b))
        found: dict[str, str] = {}
        for column in b:
            kin = [
                one.name for one in a if one.kind == column.kind and one.name not in found.values()
            ]
            if like := kin if len(a) == len(b) == 1 else get_close_matches(column.name, kin, 1):
                found[column.name] = like[0]
        return found

    def in_full(self) -> "ColumnPlan":
        """With a row for each counted case."""
        if self.arranged.collection.cases is None:
            return self
        full = plan_columns(self.given, **self.asked, **self.design.keywords, in_full=True)
        return replace(full, sign=self.sign)

    def samples(self, counted: bool = False) -> Samples:
        """The used columns as one array, under the design. `counted` rows may stand for many."""
        if not counted and (full := self.in_full()) is not self:
            return full.samples()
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
    rename: Mapping[str, str] | None = None,
    in_full: bool = False,
    **design_keywords: Any,
) -> ColumnPlan:
    """Match the columns by name, decide each one's kind and use, and choose the design.

    `columns` are the only ones to use. `include` and `exclude` add to and take from that choice,
    or from the default one. `kinds` overrules a column's kind, and `rename` its name. The other
    keywords are those of `DesignColumns`; without any, the design is read from the tables.
    """
    choices = {"columns": columns, "include": include, "exclude": exclude, "kinds": kinds}
    asked = {
        key: given
        for key, given in (choices | {"rename": rename}).items()
        if given is not None and len(given)
    }
    notes = list(tables.notes)
    a, b = _with_common_names(tables, rename or {}, notes)
    named, design = (
        replace(tables, a=a, b=b, notes=tuple(notes)),
        DesignColumns.of(**design_keywords),
    )
    asked |= DesignColumns().holding(design.held).settings
    # A design that keeps the rows keeps what is known of their columns too.
    known: dict[tuple[Any, ...], Column] = {}

    def under(design: DesignColumns, aside: Iterable[str] = ()) -> ColumnPlan:
        own = replace(named, aside=named.aside | dict.fromkeys(aside, CALENDAR))
        return replace(
            _plan(own, resolved(design, own), known, in_full, **choices), given=tables, asked=asked
        )

    plan = under(design)
    if not (design.is_unsaid and plan.used):
        return plan
    chosen = [column.name for column in plan.used if column.name in _listed(columns, include, plan)]
    held = plan.design.held
    for sign in find_signs(named, plan.columns, [*chosen, *held]):
        try:
            designed = replace(under(sign.design, sign.aside), sign=sign)
            designed.samples(counted=True)
        except InputError:
            continue
        if (
            len(np.unique(designed.input_rows)) >= (1 - MOST_DROPPED) * (plan.m + plan.n)
            or designed.m + designed.n > plan.m + plan.n
        ):
            try:
                if held:
                    designed = replace(under(sign.design.holding(held), sign.aside), sign=sign)
                    designed.samples()
            except InputError:
                return _without_verdict(plan, sign)
            return designed if sign.is_clear else replace(plan, sign=sign, rival=designed)
    return replace(plan, notes=(*_shared_row_names(named), *plan.notes))


def _without_verdict(plan: ColumnPlan, sign: Sign) -> ColumnPlan:
    """The tables call for a design under which these columns cannot be held fixed."""
    objection = (
        f"{sign.reason} Columns can be held fixed only among independent rows, or among clusters "
        "inside which they are constant."
    )
    collection = replace(plan.arranged.collection, objection=objection)
    return replace(plan, arranged=replace(plan.arranged, collection=collection), clash=sign)


def _listed(columns: Sequence[str] | None, include: Sequence[str], plan: ColumnPlan) -> list[str]:
    known = [column.name for column in plan.columns]
    return _resolved(known, columns if columns is not None else ()) + _resolved(known, include)


def _resolved(known: list[str], given: Iterable[str]) -> list[str]:
    return [
        known[find_name(name, known)] for name in ([given] if isinstance(given, str) else given)
    ]


def _plan(
    given: TwoTables,
    design: DesignColumns,
    planned_before: dict[tuple[Any, ...], Column],
    in_full: bool,
    columns: Any,
    include: Any,
    exclude: Any,
    kinds: Any,
) -> ColumnPlan:
    kinds = kinds or {}
    told = dict(
        zip(
            _resolved(list(given.a.columns.union(given.b.columns, sort=False)), kinds),
            kinds.values(),
            strict=True,
        )
    )
    arranged = arrange(given, design, [name for name in told if told[name] == "category"], in_full)
    tables, roles = arranged.tables, design.reasons
    a, b = tables.a, tables.b
    shared = [name for name in a.columns if name in b.columns]
    only_in = {
        name: f"only in {printable(side)}"
        for side, frame in zip(tables.names, (a, b), strict=True)
        for name in frame.columns.drop(shared)
    }
    known = [*shared, *only_in]
    resolve = partial(_resolved, known)
    wanted: dict[str, bool] = {}
    if columns is not None:
        wanted = dict.fromkeys(shared, False) | dict.fromkeys(resolve(columns), True)
    wanted |= dict.fromkeys(resolve(include), True) | dict.fromkeys(resolve(exclude), False)
    unnamed = set(roles).difference(resolve(exclude))
    excluded = tuple(name for name in known if wanted.get(name) is False and name not in unnamed)
    if set(excluded).intersection(design.columns.get("within", ())):
        arranged = replace(arranged, collection=replace(arranged.collection, subgroups=()))

    before = planned_before if arranged.input_rows is None else {}

    def column_of(name: str, use: bool | None, kind: str | None = None) -> Column:
        if (key := (name, use, kind)) not in before:
            sides = [t[name] if name in t else pd.Series(np.nan, t.index) for t in (a, b)]
            before[key] = plan_column(name, JointColumn(sides), tables.names, use, kind)
        return before[key]

    planned, aside = [], tables.aside | roles
    for name in known:
        if name in only_in and wanted.get(name):
            raise InputError(f"{quoted(name)} is {only_in[name]}, so it cannot be compared.")
        if name in only_in:
            column = replace(column_of(name, False), reason=only_in[name], shared=False)
        elif name in roles or (name in aside and not wanted.get(name)):
            column = replace(column_of(name, False, told.get(name)), reason=aside[name])
        else:
            column = column_of(name, wanted.get(name), told.get(name))
            if len(shared) - len(aside) == 1 and column.kind == "id" and not (wanted or told):
                # A table's only column is meant to be compared, even if it counts 1, 2, 3.
                if column.reason == NESTED_ID.objection:
                    column = column_of(name, None, "category")
                elif column.values.dtype.kind == "f":
                    column = column_of(name, None, "number")
        planned.append(column)
    if (cases := arranged.collection.cases) is not None:
        if any(column.encoded for column in planned):  # whose features count the rows
            return _plan(given, design, planned_before, True, columns, include, exclude, kinds)
        planned = [_of_cases(column, given, cases, len(a)) for column in planned]

    _check_within(
        given, arranged, [c for c in planned if c.name in design.columns.get("within", ())]
    )
    separating = _separating(planned, len(a), design.moves_clusters)
    others = [column for column in planned if column.name not in roles]
    ranked = {(column.name,) for column in planned if column.bounds}
    read = (
        n
        for n in tables.notes
        if not (isinstance(n, Note) and n.kind == "unread" and n.of in ranked)
    )
    notes = *read, *_notes(arranged, others, separating)
    design = replace(design, is_unsaid=False)
    plan = ColumnPlan(given, design, arranged, tuple(planned), (), separating, excluded=excluded)
    return replace(plan, notes=tuple(discreet(notes, plan.withheld)))


def _of_cases(column: Column, given: TwoTables, cases: IntArray, m: int) -> Column:
    """Its missing shares are those of the cases, and its notes count the cells that were given."""
    blank = Variable("", np.where(pd.isna(column.values.array), np.nan, 0), m, cases=cases)
    if column.used:
        cells = JointColumn([given.a[column.name], given.b[column.name]])
        notes = plan_column(column.name, cells, given.names, True, column.kind).notes
        column = replace(column, notes=notes)
    return replace(column, missing=blank.missing())


def _check_within(given: TwoTables, arranged: Arranged, columns: Sequence[Column]) -> None:
    """Measurements are seldom equal, so the few rows that match would stand for the tables."""
    numbers = [column.name for column in columns if column.kind in ("number", "date")]
    total = len(given.a) + len(given.b)
    if numbers and arranged.input_rows is not None:
        kept = len(np.unique(arranged.input_rows))
        if 2 * kept < total:
            raise InputError(
                f"within needs equal values of {names(numbers)}, which only {kept:,} of "
                f"{total:,} rows have in the other table. Use adjust, which holds numbers fixed "
                "and keeps the rows."
            )


def _with_common_names(
    tables: TwoTables, rename: Mapping[str, str], notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both tables, with A's name on each column that they share."""
    first, second = (distinct_names(frame.columns, notes) for frame in (tables.a, tables.b))
    known = list(dict.fromkeys([*first, *second]))
    new = dict(zip(_resolved(known, rename), map(str, rename.values()), strict=True))
    # A note on a column's cells must be found under its new name too, if that is left out.
    notes[:] = [
        Note(n, n.kind, n.cells, [new.get(of, of) for of in n.of]) if isinstance(n, Note) else n
        for n in notes
    ]
    first, second = (
        distinct_names([new.get(n, n) for n in side], notes) for side in (first, second)
    )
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


def _shared_row_names(tables: TwoTables) -> Iterator[Note]:
    """Row names are no column, so no design can name them."""
    a, b = tables.a.index, tables.b.index
    if a.dtype == b.dtype == "str" and not a.equals(b) and (shared := len(a.intersection(b))):
        yield Note(
            f"Both tables have {count(shared, 'row name')} in common. If those are subjects, keep "
            "the row names as a column, so that the rows can be paired by it.",
            "caution",
        )


def _separating(columns: list[Column], m: int, clustered: bool) -> tuple[str, ...]:
    used = [column for column in columns if column.used]
    found = tuple(
        column.name for column in used if separates(column.values, m, clustered, len(used))
    )
    return found if len(found) < len(used) else ()


def _notes(arranged: Arranged, columns: list[Column], separating: tuple[str, ...]) -> Iterator[str]:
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
        yield Note(f"Left out: {'; '.join(groups)}.", "omission")
    if gapped := [column for column in columns if column.used and any(column.missing)]:
        totals = np.sum([c.missing for c in gapped], axis=0) * arranged.sizes
        sides = zip(totals, map(printable, arranged.tables.names), strict=True)
        yield (
            f"Missing values: {count(round(totals.sum()), 'cell')} "
            f"({listing(f'{cells:,.0f} in {side}' for cells, side in sides)}), "
            f"in {names((column.name for column in gapped), 3)}. No row is dropped."
        )
    yield from folded({column.name: column.notes for column in columns})
