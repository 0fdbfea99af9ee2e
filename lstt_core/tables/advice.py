"""Signs that the rows are not independent, each with the design that would fit. None is applied."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.notes import Note, of_kind
from lstt_core.base.wording import count, match_key, quoted
from lstt_core.design.collection import Collection
from lstt_core.design.roles import DesignColumns
from lstt_core.numerics.scaling import midranks, standardized
from lstt_core.numerics.seeds import random_rows
from lstt_core.samples.samples import Samples
from lstt_core.stats.serial import serial_correlation
from lstt_core.tables.column import Column
from lstt_core.tables.identifiers import are_codes
from lstt_core.tables.two_tables import TwoTables

MOST_ADVICE = 2
# Signs are looked for among this many columns and random rows.
MAX_COLUMNS, MAX_ROWS = 40, 20_000
# Fewer values than this are a category, such as a species, and more likely meant to be compared.
FEWEST_CLUSTERS = 8
# Rows resemble each other if chance would explain that this seldom, and by this correlation.
CHANCE, LEAST_RESEMBLANCE = 1e-3, 0.1
# Neighbouring values of a measurement, unlike neighbouring IDs, have rows that are alike.
SMOOTH, FEWEST_FOR_SMOOTH = 0.3, 15
WIDE_COUNTS = 5
_COUNT_NAME = re.compile(r"(.*[ _.])?(n|freq|frequency|counts?|cases|number|total)")


@dataclass(frozen=True)
class Advice:
    sign: str  # what the table shows
    cure: str  # what the design does about it, as an order: "shuffle whole clusters"
    design: DesignColumns

    @property
    def note(self) -> Note:
        return Note(f"{self.sign} If so, p is wrong as it stands: {self.cure}.", "dependence")


def advise(tables: TwoTables, columns: Sequence[Column]) -> tuple[Advice, ...]:
    signs = _Signs(len(tables.a), [column for column in columns if column.shared])
    if counts := next(signs.counts(), None):
        return (counts,)
    found = [next(signs.identifiers(), None) or _same_rows(tables), next(signs.times(), None)]
    return tuple(filter(None, found))[:MOST_ADVICE]


def _same_rows(tables: TwoTables) -> Advice | None:
    a, b = tables.a.index, tables.b.index
    if a.dtype == b.dtype == "str" and a.is_unique and a.equals(b):
        sign = (
            "Both tables have the same row names, so each row may be one subject, measured twice."
        )
    elif len(a) == len(b) and (doubts := of_kind(tables.notes, "dependence")):
        sign = doubts[0]
    else:
        return None
    return Advice(sign, "pair the rows by their order", DesignColumns.of(paired=True))


class _Signs:
    def __init__(self, m: int, columns: list[Column]) -> None:
        self.m, self.columns = m, columns
        total = len(columns[0].values)
        self.rows = np.sort(random_rows(0, total, MAX_ROWS))
        self.in_a = self.rows < m
        # Ranks inside each table, so that a difference between the tables is no resemblance.
        self.scores = {
            column.name: self._ranks(column.values)
            for column in [c for c in columns if c.used and c.kind in ("number", "yes/no")][
                :MAX_COLUMNS
            ]
        }

    def _ranks(self, values: pd.Series) -> FloatArray:
        own = pd.factorize(values.iloc[self.rows], sort=True)[0].astype(float)[:, None]
        sides = (own[self.in_a], own[~self.in_a])
        return np.concatenate([standardized(midranks(s)[:, 0]) for s in sides if len(s)])

    def counts(self) -> Iterator[Advice]:
        """Whole numbers beside columns that list each of their combinations once."""
        for column in self.columns[::-1][:MAX_COLUMNS]:
            others = [
                other for other in self.columns if other is not column and other.kind != "constant"
            ]
            if not (column.kind == "number" and _is_whole(column.values) and others):
                continue
            if column.values.min() < 0 or column.values.max() < 2 or len(self.rows) == MAX_ROWS:
                continue
            # Row numbers make every row distinct, and say nothing.
            others = [
                one for one in others if not one.values.is_unique or one.kind != "id"
            ] or others
            if any(
                one.kind == "date" or (one.kind == "number" and not _is_whole(one.values))
                for one in others
            ):
                continue
            cells = pd.DataFrame({j: one.values for j, one in enumerate(others)})
            if cells.assign(side=self.in_a).duplicated().any():
                continue
            crossed = len(others) > 1 and len(cells) >= np.prod(cells.nunique().to_numpy(float))
            # Counts range widely, where a measurement in a factorial experiment does not.
            crossed &= column.values.max() >= WIDE_COUNTS * max(column.values.min(), 1)
            if _COUNT_NAME.fullmatch(match_key(column.name)) or (
                crossed and not any(c.kind in ("id", "number") for c in others)
            ):
                name = quoted(column.name)
                sign = (
                    f"No combination of the other columns occurs twice, so {name} may count the "
                    "cases in each row."
                )
                yield Advice(
                    sign,
                    f"repeat each row as often as {name} says",
                    DesignColumns.of(count=column.name),
                )

    def identifiers(self) -> Iterator[Advice]:
        declared = [column for column in self.columns if column.ids]
        possible = [c for c in self.columns if not c.ids and _may_name_groups(c)][:MAX_COLUMNS]
        for column in declared + possible:
            codes = pd.factorize(column.values, sort=True)[0]
            a, b = (
                np.bincount(s[s >= 0], minlength=codes.max() + 1) for s in np.split(codes, [self.m])
            )
            shared, repeated = int(((a > 0) & (b > 0)).sum()), int(((a > 1) | (b > 1)).sum())
            fewer = int(min(np.count_nonzero(a), np.count_nonzero(b)))
            mostly_shared = 2 * shared >= max(fewer, 4)
            if not (mostly_shared or 10 * max(repeated, shared) >= max(len(a), 20)):
                continue
            if not self._names_subjects(column, codes, a + b, is_nested=not shared):
                continue
            name = quoted(column.name)
            if mostly_shared and 10 * repeated < len(a):
                sign = (
                    f"{name} has {count(shared, 'value')} in both tables, so the same subjects may "
                    "have been measured twice."
                )
                choices = [("paired", f"pair the rows by {name}")]
            else:
                several = count(int((a + b > 1).sum()), "value")
                sign = f"{name} has {several} on several rows, so such rows may belong together."
                choices = [("cluster", f"shuffle whole clusters of {name}")]
            choices.append(("within", f"compare rows only within each {name}"))
            for key, cure in choices[: 1 + mostly_shared]:
                if self._fits(key, codes):
                    yield Advice(sign, cure, DesignColumns.of(**{key: column.name}))

    def times(self) -> Iterator[Advice]:
        dates = [column for column in self.columns if column.kind == "date"]
        for column in dates[:3] if self.scores else []:
            codes = pd.factorize(column.values, sort=True)[0]
            # Rows with one stamp come in random order, or a sorted file would pass for a series.
            mixed = random_rows(1, len(self.rows), len(self.rows))
            order = mixed[np.argsort(codes[self.rows][mixed], kind="stable")]
            scores, in_a = np.column_stack(list(self.scores.values()))[order], self.in_a[order]
            found = serial_correlation(scores[in_a], scores[~in_a])
            if found.any() and codes.max() >= FEWEST_CLUSTERS and self._fits("time", codes):
                name, leading = quoted(column.name), quoted(list(self.scores)[found.argmax()])
                sign = (
                    f"Rows that are close in {name} are alike in {leading} (serial correlation "
                    f"{found.max():.2f}), so they may be a time series."
                )
                yield Advice(
                    sign, f"shuffle blocks of time along {name}", DesignColumns.of(time=column.name)
                )

    def _names_subjects(
        self, column: Column, codes: IntArray, rows: IntArray, is_nested: bool
    ) -> bool:
        """An ID is taken at its word, unless it may be a row number. Others need proof."""
        if column.kind == "id":
            sides = np.split(codes, [self.m])
            if not all(np.array_equal(side, np.arange(len(side))) for side in sides):
                return True
        elif len(rows) < FEWEST_CLUSTERS or (rows > 1).mean() < 0.75:
            return False
        _, group, sizes = np.unique(codes[self.rows], return_inverse=True, return_counts=True)
        others = [scores for name, scores in self.scores.items() if name != column.name]
        if not others or not 1 < len(sizes) < len(group):
            return False
        means = np.column_stack([np.bincount(group, scores) / sizes for scores in others])
        # The share of each column's variance that lies between the groups, and its F test.
        between = np.clip(sizes @ means**2 / len(group), 0, 1)
        freedom = len(sizes) - 1, len(group) - len(sizes)
        chance = special.betainc(freedom[1] / 2, freedom[0] / 2, 1 - between) * len(others)
        resemblance = 1 - (1 - between) * sum(freedom) / freedom[1]
        alike = (chance < (0.05 if column.kind == "id" else CHANCE)) & (
            resemblance > LEAST_RESEMBLANCE
        )
        if column.kind != "number" or is_nested:
            return bool(alike.any())
        if len(sizes) < FEWEST_FOR_SMOOTH or not alike.any():
            return False
        z = standardized(means[:, alike])
        return bool((z[1:] * z[:-1]).mean(axis=0).max() < SMOOTH)

    def _fits(self, key: str, codes: IntArray) -> bool:
        values = np.zeros((len(codes), 1))
        if key == "time":
            values[self.rows, 0] = next(iter(self.scores.values()))
        try:
            Samples(values, self.m, ("",)).under(Collection(self.m, {key: codes}))
        except InputError:
            return False
        return True


def _is_whole(values: pd.Series) -> bool:
    return bool((values == np.rint(values)).all())


def _may_name_groups(column: Column) -> bool:
    if column.kind == "number":
        return column.used and _is_whole(column.values)
    return column.kind == "category" and (
        not column.used or are_codes(column.values.cat.categories)
    )


def shared_row_names(tables: TwoTables) -> Iterator[Note]:
    """Row names are no column, so no design can name them."""
    a, b = tables.a.index, tables.b.index
    if a.dtype == b.dtype == "str" and not a.equals(b) and (shared := len(a.intersection(b))):
        yield Note(
            f"Both tables have {count(shared, 'row name')} in common. If those are subjects, p is "
            "wrong as it stands: keep the row names as a column, and pair the rows by it.",
            "caution",
        )
