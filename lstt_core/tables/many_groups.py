"""Which groups there are, which of them are compared, and the one column plan for them all."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name
from lstt_core.base.notes import Note, discreet, of_kind
from lstt_core.base.wording import count, match_key, names, quoted
from lstt_core.design.free import MIN_ROWS
from lstt_core.design.roles import ROLES, DesignColumns
from lstt_core.reading.frames import distinct_names
from lstt_core.reading.read import Table
from lstt_core.samples.variables import TypedColumn
from lstt_core.tables.arrange import resolved
from lstt_core.tables.column import Column
from lstt_core.tables.from_files import find_period, split_periods, split_table
from lstt_core.tables.groups import groups_of
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.kinds import infer_kind
from lstt_core.tables.periods import CALENDAR, calendar_columns, periods_of, stamps_of
from lstt_core.tables.plan import ColumnPlan, plan_columns
from lstt_core.tables.signs import Sign
from lstt_core.tables.steps import Steps, steps_of
from lstt_core.tables.two_tables import TwoTables

# Twenty groups make 190 pairs. Against a reference, a year of days fits.
MAX_GROUPS, MAX_AGAINST_REFERENCE = 20, 400
# Blocks of time need at least this many time stamps in a period.
FEWEST_STAMPS = 5
# The default reference has at least this share of a usual period's steps.
FULL_ENOUGH = 2 / 3
# The references that move along with the period.
PREVIOUS, YEAR_BEFORE = "previous", "year before"


@dataclass(frozen=True, eq=False)
class GroupsPlan:
    table: Table = field(repr=False)
    group: str
    every: str | None
    labels: pd.Categorical = field(repr=False)  # each row's group
    sizes: dict[str, int]  # of the groups that are compared, in order
    reference: str | None
    columns: tuple[Column, ...] = field(repr=False)
    design: DesignColumns
    notes: tuple[str, ...]
    # Periods with too few time stamps to be cut into blocks.
    short: frozenset[str] = frozenset()
    sign: Sign | None = None  # as in a `ColumnPlan`; it is read from the two largest groups
    asked: dict[str, Any] = field(default_factory=dict)  # the choices that the user made
    unseen: tuple[Column, ...] = field(default=(), repr=False)  # as in a `ColumnPlan`
    # If the periods are one series: its clock, with the rows in the order of the `columns`.
    steps: Steps | None = field(default=None, repr=False)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        if self.reference is None:
            return list(combinations(self.sizes, 2))
        if self.every and self.reference == PREVIOUS:
            return list(pairwise(self.sizes))
        if self.every and self.reference == YEAR_BEFORE:
            return years_apart(self.sizes)
        return [(self.reference, name) for name in self.sizes if name != self.reference]

    @property
    def numbered_pairs(self) -> list[tuple[int, int]]:
        places = {name: place for place, name in enumerate(self.sizes)}
        return [(places[first], places[second]) for first, second in self.pairs]

    def typed(self) -> list[TypedColumn]:
        """The used columns, with the rows of all groups."""
        return [column.typed(MIN_ROWS) for column in self.columns if column.used]

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords of `plan_columns` for any pair."""
        kinds = {column.name: column.kind for column in self.columns if column.used}
        return {"columns": list(kinds), "kinds": kinds, **self.design.keywords}

    @property
    def doubt(self) -> Sign | None:
        return None if self.sign is None or self.sign.is_clear else self.sign

    @property
    def is_series(self) -> bool:
        return bool(self.every and self.design.is_timed)

    @property
    def noun(self) -> str:
        return self.every or "group"

    @property
    def has_choice(self) -> bool:
        """Of a leading column."""
        return len(self.settings["columns"]) > 1

    def find(self, value: object) -> str:
        return find_period(value, self.sizes, self.group, self.every)

    def of_pair(self, first: str, second: str, design: DesignColumns | None = None) -> ColumnPlan:
        """Quick, but without the files that the tables came from. `design` replaces the plan's."""
        settings: dict[str, Any] = self.settings | (
            design.keywords | {"independent": False} if design else {}
        )
        frame = self.table.frame if self.every else self.table.frame.drop(columns=self.group)
        a, b = (frame[self.labels == name] for name in (first, second))
        return plan_columns(TwoTables(a, b, (first, second), group=self.group), **settings)

    def tables(self, first: str, second: str) -> TwoTables:
        if self.every:
            tables = split_periods(self.table, self.group, self.every, (first, second))
        else:
            tables = split_table(self.table, self.group, (first, second))
        return tables if self.table.name else replace(tables, origin=None)


def plan_groups(
    table: Table, group: str, reference: object = None, every: str | None = None, **choices: Any
) -> GroupsPlan:
    """`choices` are the keywords of `plan_columns`."""
    notes = list(table.notes)
    frame = table.frame.set_axis(distinct_names(table.frame.columns, notes), axis=1)
    group = frame.columns[find_name(group, frame.columns)]
    if frame.shape[1] == 1:
        raise InputError(f"The table has no column to compare besides {quoted(group)}.")
    labels = periods_of(frame[group], every) if every else groups_of(frame, group)
    sizes = _sizes(frame[group], labels, every, reference is not None, notes)

    design = DesignColumns.of(
        **{key: choices.pop(key) for key in {*ROLES, "independent"} & {*choices}}
    )
    place = pd.Index(list(sizes), dtype=object).get_indexer(labels.categories)
    place = np.where(labels.codes < 0, -1, place[labels.codes])
    steps, short = None, frozenset[str]()
    if every:
        steps = steps_of(stamps_of(frame[group])[place >= 0], place[place >= 0], every)
        lengths = dict(zip(sizes, np.bincount(steps.period + 1)[1:], strict=True))
        reference = _reference(reference, lengths, group, every)
        usual = np.median(list(lengths.values()))
        if design.is_unsaid or design == DesignColumns.in_time(group):
            # Snapshots, with one time stamp each, are groups like any others.
            timed = DesignColumns.in_time(group) if usual > 1 else DesignColumns.of()
            design = timed.holding(design.held)
        elif design and not design.is_timed and usual > 1:
            text = "Under this design the rows do not count as a time series, so p may be too small"
            notes.append(Note(f"{text} if neighbouring times resemble each other.", "caution"))
        if design == DesignColumns.in_time(group):
            short = frozenset(name for name in sizes if lengths[name] < FEWEST_STAMPS)
        else:
            steps = None
    elif reference is not None:
        reference = find_period(reference, sizes, group, every)

    # The kinds come from all rows. One group against the rest also shows IDs that lie in one.
    first = str(reference if reference in sizes else next(iter(sizes)))
    sides = labels == first, (place >= 0) & (labels != first)
    if steps is not None:
        order = np.argsort(sides[1][place >= 0], kind="stable")
        steps = replace(steps, of_row=steps.of_row[order], hour=steps.hour[order])
    kept = frame if every else frame.drop(columns=group)
    tables = TwoTables(kept[sides[0]], kept[sides[1]], (first, "the others"))
    if group in map(str, design.reasons) and not every:
        raise InputError(f"{quoted(group)} names the groups. A column can play only one part.")
    sign = None
    if design.is_unsaid:
        largest = sorted(sizes, key=lambda name: -sizes[name])[:2]
        a, b = (frame[labels == name].drop(columns=group) for name in sizes if name in largest)
        read = plan_columns(TwoTables(a, b), **choices, **design.settings)
        if read.clash:
            raise InputError(f"{read.arranged.collection.objection} Or give independent=True.")
        sign = read.sign and replace(read.sign, design=read.sign.design.holding(design.held))
    design = resolved(sign.design if sign and sign.is_clear else design, tables)
    aside = calendar_columns(frame, group) if every else {}
    aside |= design.reasons | dict.fromkeys(sign.aside if sign and design else (), CALENDAR)
    whole = plan_columns(replace(tables, aside=aside), **choices, independent=True)
    if not whole.used:
        left_out = names((column.name for column in whole.columns), 12)
        raise InputError(f"No column is left to compare among {left_out}. Include one that varies.")
    notes += of_kind(whole.notes, "remark", "omission", "unread")
    return GroupsPlan(
        replace(table, frame=frame),
        group,
        every,
        labels,
        sizes,
        None if reference is None else str(reference),
        whole.columns,
        design,
        tuple(discreet(notes, whole.withheld)),
        short,
        sign,
        dict(whole.asked) | DesignColumns().holding(design.held).settings,
        tuple(whole.unseen),
        steps,
    )


def years_apart(periods: Collection[str]) -> list[tuple[str, str]]:
    """Each period after the one of a year before. Their names begin with the year."""
    pairs = ((f"{int(name[:4]) - 1}{name[4:]}", name) for name in periods)
    return [pair for pair in pairs if pair[0] in periods]


def _reference(given: object, lengths: dict[str, int], group: str, every: str) -> str:
    """By default the first period that is not cut short. `lengths` counts their steps."""
    if given is None:
        usual = np.median(list(lengths.values()))
        return next(name for name, steps in lengths.items() if steps >= usual * FULL_ENOUGH)
    word = match_key(given).replace("-", " ")
    if word == YEAR_BEFORE and not years_apart(lengths):
        raise InputError(
            f"No {every} of {quoted(group)} has one a year before it. Choose a period as the "
            f"reference, or {quoted(PREVIOUS)}."
        )
    return word if word in (PREVIOUS, YEAR_BEFORE) else find_period(given, lengths, group, every)


def _sizes(
    cells: pd.Series, labels: pd.Categorical, every: str | None, referred: bool, notes: list[str]
) -> dict[str, int]:
    """The groups that have enough rows, if they are neither too few nor too many."""
    name, noun = quoted(cells.name), every or "group"
    rows = labels.value_counts()
    sizes = rows[rows >= MIN_ROWS]
    most = MAX_AGAINST_REFERENCE if referred or every else MAX_GROUPS
    if len(sizes) > most or 2 * len(sizes) <= len(rows):
        raise InputError(_too_many(cells, len(rows), len(sizes) > most, every))
    if len(sizes) < 2:
        remedy = "Choose a shorter period." if every else "Choose a column that names the groups."
        raise InputError(f"{name} has {count(len(sizes), noun)} with rows to compare. {remedy}")
    if blank := int(np.sum(labels.codes < 0)):
        notes.append(
            f"Left out {count(blank, 'row')} with no {'date' if every else 'value'} in {name}."
        )
    if len(single := rows.index[rows < MIN_ROWS]):
        notes.append(f"Left out {count(len(single), noun)} of a single row: {names(single, 5)}.")
    return sizes.to_dict()


def _too_many(cells: pd.Series, distinct: int, past_limit: bool, every: str | None) -> str:
    name = quoted(cells.name)
    if not distinct:
        return f"{name} has no values. Choose a column that names the groups."
    if every:
        lack = f"the limit is {MAX_AGAINST_REFERENCE}" if past_limit else "most have one row"
        return f"{name} spans {count(distinct, every)}, and {lack}. Choose a longer period."
    found, kind = (
        f"{name} has {count(distinct, 'value')}",
        infer_kind(str(cells.name), JointColumn([cells])).kind,
    )
    if kind == "date":
        return f"{found}, which are dates. Cut them into periods with every, such as by month."
    if kind == "id" or not past_limit:
        what = "a measurement" if kind == "number" else "an ID"
        return f"{found}, so it is {what}, not a group. Choose a column whose few values repeat."
    return (
        f"{found}. The limit is {MAX_GROUPS} groups for all pairs, and {MAX_AGAINST_REFERENCE} "
        "against a reference. Name a reference, or merge some groups."
    )
