"""Reading from two tables how their rows were collected. docs/designs.md lists the signs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from lstt_core.base.arrays import BoolArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.base.wording import count, match_key, quoted
from lstt_core.design.collection import MOST_DROPPED, are_in_turn
from lstt_core.design.roles import DesignColumns
from lstt_core.numerics.scaling import group_means, renumbered
from lstt_core.numerics.seeds import random_rows
from lstt_core.numerics.sorting import unsorted
from lstt_core.tables.column import NOT_CHOSEN, Column
from lstt_core.tables.likeness import Likeness, serial
from lstt_core.tables.periods import calendar_columns
from lstt_core.tables.two_tables import VALUE, TwoTables

# Signs are looked for among this many columns, and in this many rows.
MAX_COLUMNS, MAX_ROWS = 200, 20_000
# With fewer clusters in a table than the first, or values in a panel than the second, it may be
# a category.
CLEAR_UNITS, PANEL_UNITS = 5, 10
# Values repeat if this share of the rows has one that another row of its table has too.
REPEATING = 0.5
# With fewer dates than this, they are units like any others.
FEWEST_STAMPS = 16
# Rows are alike if chance would explain that this seldom: under an ID, and under anything else.
NAMED_CHANCE, CHANCE = 0.05, 1e-3
# The least correlation that matters: along dates, and where only the rows' order shows it.
DATED, UNDATED = 0.1, 0.3
# A column of so few values is alike in neighbours of any file that was put together in parts.
FEW_VALUES = 12
# Counts list at least this share of all combinations, and spread over this factor.
LISTED, WIDE_COUNTS = 0.3, 5
# So few rows in a table allow no verdict unless they are counts.
TOO_FEW_ROWS = 4
_COUNT_NAME = re.compile(r"(.*[ _.])?(n|freq|frequency|counts?|cases|number|total)")


@dataclass(frozen=True)
class Sign:
    design: DesignColumns
    reason: str  # what the tables show
    question: str  # which a "yes" settles in favour of the design
    is_clear: bool
    aside: tuple[str, ...] = ()  # columns that only restate the design's own


def find_signs(
    tables: TwoTables, columns: Sequence[Column], chosen: Sequence[str]
) -> Iterator[Sign]:
    """The likeliest first. The `chosen` columns are to be compared, and so make no design."""
    reader = _Reader(tables, [column for column in columns if column.shared], chosen)
    for signs in (reader.counts, reader.clusters, reader.shared_units, reader.series, reader.order):
        yield from signs()


@dataclass(frozen=True, eq=False)
class _Values:
    """How one column's values fall into the two tables."""

    column: Column
    codes: IntArray  # rising with the values; −1 is missing
    rows: IntArray  # (2, values)

    @cached_property
    def shared(self) -> int:
        return int(self.rows.all(axis=0).sum())

    @property
    def fewest(self) -> int:
        return int(np.count_nonzero(self.rows, axis=1).min())

    @property
    def repeating(self) -> float:
        """The share of rows whose value their table has more than once."""
        return float(self.rows[self.rows > 1].sum() / len(self.codes))

    @property
    def is_id(self) -> bool:
        return self.column.kind == "id"

    @property
    def is_number(self) -> bool:
        return self.column.kind == "number"

    @cached_property
    def is_whole(self) -> bool:
        return self.is_number and bool((self.column.values % 1 == 0).all())


class _Reader:
    def __init__(self, tables: TwoTables, columns: list[Column], chosen: Sequence[str]) -> None:
        self.tables, self.m, self.total = tables, len(tables.a), len(tables.a) + len(tables.b)
        self.columns = [column for column in columns if column.kind != "constant"]
        # IDs and dates are the likeliest, wherever they stand.
        first = sorted(filter(_may_name_rows, self.columns), key=lambda c: c.used)[:MAX_COLUMNS]
        self.all = [self._values(column) for column in first]
        free = (one for one in self.all if one.column.name not in chosen)
        self.candidates = [one for one in free if (one.codes < 0).mean() <= MOST_DROPPED]
        self.dates = [one for one in self.candidates if one.column.kind == "date"][:3]

    def _values(self, column: Column) -> _Values:
        codes, distinct = pd.factorize(column.values, sort=True)
        sides = np.split(codes, [self.m])
        return _Values(
            column, codes, np.array([np.bincount(s[s >= 0], None, len(distinct)) for s in sides])
        )

    @cached_property
    def calendar(self) -> tuple[str, ...]:
        """The columns that restate a date."""
        names = [column.name for column in self.columns if column.used][:MAX_COLUMNS]
        found: set[str] = set()
        for date in (one.column for one in self.dates):
            frame = pd.concat([self.tables.a[names], self.tables.b[names]], ignore_index=True)
            found |= set(calendar_columns(frame.assign(**{date.name: date.values}), date.name))
        return tuple(name for name in names if name in found)

    def likeness(self, order: IntArray | None = None) -> Likeness:
        """Of a stretch of each table's rows: in their stored order, or in another."""
        # Those that the user set aside count too: the rows may be sorted by one of them.
        used = [one for one in self.columns if one.used or one.reason == NOT_CHOSEN]
        used = [one for one in used if one.name not in self.calendar]
        order = np.arange(self.total) if order is None else order
        rows = np.r_[order[order < self.m][:MAX_ROWS], order[order >= self.m][:MAX_ROWS]]
        return Likeness(
            [column.typed(self.m).parts[0] for column in used[:MAX_COLUMNS]], rows, self.m
        )

    @cached_property
    def stored(self) -> Likeness:
        return self.likeness()

    def alike(self, values: _Values, is_ordered: bool = False) -> bool:
        # In the order of its values, a stretch of a long table holds whole units.
        is_long = max(self.m, self.total - self.m) > MAX_ROWS
        likeness = (
            self.likeness(np.argsort(values.codes, kind="stable")) if is_long else self.stored
        )
        chance = likeness.within(values.codes, values.column.name, is_ordered)
        return chance < (NAMED_CHANCE if values.is_id else CHANCE)

    def counts(self) -> Iterator[Sign]:
        """Whole numbers beside columns that list each of their combinations once."""
        side = (np.arange(self.total) >= self.m).astype(np.intp)
        for values in reversed(self.candidates if len(self.all) == len(self.columns) else []):
            cells, name = values.column.values, quoted(values.column.name)
            if not (values.is_whole and cells.min() >= 0 and cells.max() >= 2):
                continue
            # Row numbers make every row distinct, and say nothing.
            others = [
                one for one in self.all if one is not values and (one.shared or not one.is_id)
            ]
            combinations = np.prod([float(one.rows.shape[1]) for one in others])
            if not others or self.total < 2 * LISTED * combinations:
                continue
            cell = renumbered(*(one.codes for one in others))
            # Tables that list different combinations are parts of one table, and not two.
            in_both, fewer = self.total - (cell.max() + 1), min(self.m, self.total - self.m)
            if renumbered(side, cell).max() + 1 < self.total or in_both < LISTED * fewer:
                continue
            is_named = bool(_COUNT_NAME.fullmatch(match_key(values.column.name)))
            are_labels = all(one.column.kind != "date" and not one.is_number for one in others)
            is_wide = cells.max() >= WIDE_COUNTS * max(cells.min(), 1)
            is_tiny = fewer <= TOO_FEW_ROWS
            # A number for each of many names or days is more often their measurement.
            is_table = len(others) > 1 or (are_labels and not others[0].is_id)
            is_table &= all(one.column.kind != "date" for one in others)
            if is_table and (is_named or (are_labels and (is_wide or is_tiny))):
                yield Sign(
                    DesignColumns.of(count=values.column.name),
                    f"The columns beside {name} list each combination once.",
                    f"Does {name} count the cases that each row stands for?",
                    is_named,
                )

    def clusters(self) -> Iterator[Sign]:
        """Values that repeat, each inside one table. The coarsest come first."""
        nested = [
            one
            for one in self.candidates
            if not one.shared
            and one.fewest >= 2
            and one.repeating >= (MOST_DROPPED if one.is_id else REPEATING)
            and not (one.column.kind == "date" and one.rows.shape[1] >= FEWEST_STAMPS)
            and (not one.is_number or self._is_no_accident(one))
            and one.column.name not in self.calendar
        ]
        # What describes the units, such as their age, may happen to tell most of them apart.
        nested.sort(key=lambda one: (one.column.used, one.is_number, one.is_number > one.is_whole))
        nested = [
            one
            for place, one in enumerate(nested)
            if not any(
                self._restates(one, other, rank < place) for rank, other in enumerate(nested)
            )
        ]
        for values in sorted(nested, key=lambda one: (one.fewest < CLEAR_UNITS, one.rows.shape[1])):
            # A measurement, too, can have low values in one table and high ones in the other.
            in_turns = int(np.count_nonzero(np.diff(values.rows[0] > 0)))
            is_alike = self.alike(values, is_ordered=values.is_number and in_turns <= 2)
            is_named = values.column.used and not values.is_number and values.fewest >= CLEAR_UNITS
            if is_alike or is_named or (values.is_whole and in_turns > 2):
                name, is_code = quoted(values.column.name), values.is_whole or not values.is_number
                alike = ", and rows with the same one are alike" * is_alike
                yield Sign(
                    DesignColumns.of(cluster=values.column.name),
                    f"Each value of {name} lies in one table only{alike}.",
                    f"Do rows with the same {name} belong together, like one class?",
                    is_alike and is_code and values.fewest >= CLEAR_UNITS,
                )

    def _restates(self, one: _Values, other: _Values, other_is_plainer: bool) -> bool:
        """Whether `one` has the units of `other`, or joins so few that chance could nest them."""
        if one is other or renumbered(one.codes, other.codes).max() > renumbered(other.codes).max():
            return False
        if one.rows.shape[1] == other.rows.shape[1]:
            return other_is_plainer
        return not self._is_no_accident(one, np.unique(other.codes, return_index=True)[1])

    def _is_no_accident(self, values: _Values, rows: IntArray | None = None) -> bool:
        """Whether these rows, dealt at random, would hardly keep each value in one table."""
        rows = np.arange(self.total) if rows is None else rows
        sizes, share = np.bincount(values.codes[rows] + 1)[1:], (rows < self.m).mean()
        return bool(np.prod((share**sizes + (1 - share) ** sizes)[sizes > 0]) < CHANCE)

    def shared_units(self) -> Iterator[Sign]:
        """Subjects that both tables have: once each, or several times."""
        for values in self.candidates:
            name, shared = values.column.name, values.shared
            is_once = values.rows.max() == 1
            is_panel = (values.rows[0] == values.rows[1]).all() and shared >= PANEL_UNITS
            is_matched = is_once and 2 * shared >= (1 - MOST_DROPPED) * self.total
            if values.is_number and not values.is_whole:
                continue
            if shared < 2 or not (values.is_id or is_panel or is_matched) or not self.alike(values):
                continue
            reason = (
                f"The tables share {count(shared, 'value')} of {quoted(name)}, and rows with the "
                "same one are alike."
            )
            sign = partial(
                Sign,
                reason=reason,
                question=f"Does {quoted(name)} name the same subjects in both tables?",
            )
            if is_matched and values in self.dates and self._steps_remember(values):
                yield sign(DesignColumns.of(time=name), is_clear=True, aside=self.calendar)
            if is_matched:
                yield sign(DesignColumns.of(paired=name), is_clear=True)
            # Whole subjects move, so that those without a partner stay in.
            yield sign(DesignColumns.of(cluster=name), is_clear=not is_once)
            yield sign(DesignColumns.of(within=name), is_clear=False)

    def _steps_remember(self, dates: _Values) -> bool:
        order = np.argsort(dates.codes, kind="stable")
        likeness = self.likeness(
            order[np.append(dates.rows.all(axis=0), False)[dates.codes[order]]]
        )
        a, b = (likeness.scores[side] for side in likeness.sides)
        correlation, chance = serial([b - a])
        return correlation > DATED and chance < CHANCE

    def series(self) -> Iterator[Sign]:
        """Dates along which rows are alike."""
        for dates in self.dates:
            # Rows with one stamp come in random order, or a sorted file would pass for a series.
            mixed = random_rows(0, self.total, self.total)
            order = mixed[np.argsort(dates.codes[mixed], kind="stable")]
            order = order[dates.codes[order] >= 0]
            if dates.rows.shape[1] < FEWEST_STAMPS or _are_mingled(order < self.m):
                continue
            likeness, name = self.likeness(order), quoted(dates.column.name)
            sides = [
                (likeness.scores[s], renumbered(dates.codes[likeness.rows[s]]))
                for s in likeness.sides
            ]
            correlation, chance = serial([scores for scores, _ in sides])
            # A little likeness among many rows of one day adds up.
            is_alike = correlation > DATED and chance < CHANCE
            if not is_alike and dates.repeating > REPEATING and len(likeness.names):
                means = [group_means(own, day) for own, day in sides]
                is_alike = serial(means)[1] < CHANCE or self.alike(dates)
            if is_alike:
                yield Sign(
                    DesignColumns.of(time=dates.column.name),
                    f"Rows that are close in {name} are alike.",
                    f"Do the rows follow each other in time, by {name}?",
                    are_in_turn(order < self.m),
                    self.calendar,
                )

    def order(self) -> Iterator[Sign]:
        """Where no column tells, rows may be alike by their places."""
        a, b = self.tables.a.index, self.tables.b.index
        if not len(self.stored.names):
            return
        if len(a) == len(b):
            are_named = a.dtype == "str" and a.is_unique and a.equals(b)
            correlation, chance = self.stored.matched()
            side_by_side = VALUE in self.tables.a
            if correlation > UNDATED and chance < (
                NAMED_CHANCE if are_named or side_by_side else CHANCE
            ):
                yield Sign(
                    DesignColumns.of(paired=True),
                    f"Rows {'with the same name' if are_named else 'in the same place'} of both "
                    f"tables are alike (correlation {correlation:.2f}).",
                    "Is each row of one table the same subject as that row of the other?",
                    are_named,
                )
        of_one_table = a.dtype.kind == b.dtype.kind == "i" and a.intersection(b).empty
        if of_one_table and _are_mingled(np.argsort(np.r_[a, b]) < self.m):
            return
        correlation, chance = serial(
            [unsorted(self.stored.scores[side], FEW_VALUES) for side in self.stored.sides]
        )
        if correlation > UNDATED and chance < CHANCE:
            yield Sign(
                DesignColumns.of(time=True),
                f"Neighbouring rows are alike (correlation {correlation:.2f}), beyond what sorting "
                "explains.",
                "Do the rows follow each other in time?",
                False,
            )


def _may_name_rows(column: Column) -> bool:
    """Not so a measurement with decimals that hardly repeats, which is dear to sort."""
    if column.kind != "number":
        return True
    some = column.values.to_numpy()[:MAX_ROWS]
    values, rows = np.unique(some[~np.isnan(some)], return_counts=True)
    return bool((values % 1 == 0).all() or rows[rows > 1].sum() >= REPEATING * rows.sum())


def _are_mingled(in_a: BoolArray) -> bool:
    """Whether the tables take turns so often that likeness of neighbours touches both alike."""
    return bool(np.count_nonzero(np.diff(in_a)) > max(in_a.var() * len(in_a) / 2, 2))
