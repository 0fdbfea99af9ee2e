"""Columns that name rows, subjects or a whole table, and how their values show it."""

import math
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lstt_core.base.arrays import FloatArray
from lstt_core.tables.joint_column import JointColumn

# A measurement ties once for every two values that are 1 apart. So it has 18 such neighbours
# and no tie less than once in a thousand. Real IDs have a few duplicates, at 20 neighbours each.
NEIGHBOURS, NEIGHBOURS_FOR_A_TIE = 18, 20
# Fewer rows than this in a table show too little to question a column.
FEWEST_QUESTIONED = 5
_CODE = re.compile(r"[^\W\d]+-?\d+")
# Chance must put every row on its own side less often than this.
MAX_CHANCE = 1e-3
# A column still counts with this share of a table's cells blank.
MAX_BLANK = 0.1


@dataclass(frozen=True)
class Ids:
    """How many IDs there are, how many of them stand on several rows of a table, and in both."""

    distinct: int
    repeated: int
    shared: int

    @classmethod
    def of(cls, values: pd.Series, cells: JointColumn) -> "Ids":
        codes, distinct = pd.factorize(values)
        counts = np.array(
            [np.bincount(part[part >= 0], minlength=len(distinct)) for part in cells.split(codes)]
        )
        repeated, shared = (counts > 1).any(axis=0), (counts > 0).sum(axis=0) > 1
        return cls(len(distinct), int(repeated.sum()), int(shared.sum()))


def counts_rows(cells: JointColumn, known: FloatArray, distinct: int) -> bool:
    """Row numbers leave few gaps, and either rise through each table or never repeat."""
    if distinct < 10 or len(known) < cells.size:
        return False
    density = distinct / (known.max() - known.min() + 1)
    if distinct == len(known) >= 20 and density == 1:
        return True
    rising = all((np.diff(part) > 0).all() for part in cells.split(cells.numbers))
    return bool(rising and density >= (0.5 if distinct >= 40 else 0.9))


def avoids_ties(cells: JointColumn) -> bool:
    """Whether whole numbers lie so close together that a measurement would have repeated."""

    def surplus(numbers: FloatArray) -> int:
        steps = np.diff(np.sort(numbers))
        return int((steps == 1).sum() - NEIGHBOURS_FOR_A_TIE * (steps == 0).sum())

    # Both tables may hold the same subjects, so ties between them prove nothing.
    own = [surplus(part) for part in cells.split(cells.numbers)]
    return min(own) >= 0 and max(*own, surplus(cells.numbers)) >= NEIGHBOURS


def may_be_issued(cells: JointColumn) -> bool:
    """Whether whole numbers could be IDs that were given out in order, to one table earlier.

    Too sparse to tell from a measurement, they never repeat, and either do not overlap or are
    all of one length.
    """
    parts = [np.sort(part[~np.isnan(part)]) for part in cells.split(cells.numbers)]
    if len(parts) < 2 or any(len(p) < FEWEST_QUESTIONED or not np.diff(p).all() for p in parts):
        return False
    a, b = sorted(parts, key=lambda part: part[0])
    low, high = a[0] + cells.offset, max(a[-1], b[-1]) + cells.offset
    if low < 1000 or high > 2**64:
        return False
    if a[-1] < b[0]:
        return True
    # Each table fills its own stretch of numbers: many rows lie beyond the other's last one.
    beyond = min((a < b[0]).mean(), (b > a[-1]).mean())
    one_length = low >= 10_000 and len(f"{low:.0f}") == len(f"{high:.0f}")
    return bool(one_length and beyond >= max(0.2, 5 / min(len(a), len(b))))


def nested(cells: JointColumn, least: int) -> bool:
    """Whether each table has `least` levels or more, and none of the other's."""
    own = [set(pd.unique(part).tolist()) - {-1} for part in cells.split(cells.levels.codes)]
    return len(own) == 2 and min(map(len, own)) >= least and own[0].isdisjoint(own[1])


def shared_rows(cells: JointColumn) -> float:
    """Of the rows whose level repeats, the share whose level both tables have."""
    size = len(cells.levels.categories)
    counts = np.array([np.bincount(p[p >= 0], None, size) for p in cells.split(cells.levels.codes)])
    rows = counts.sum(axis=0)
    return float(rows[counts.all(axis=0)].sum() / max(rows[rows > 1].sum(), 1))


def are_handed_out(cells: JointColumn) -> bool:
    """Whether whole numbers repeat as IDs do: never in a table, in runs, or all equally often."""
    parts = [part[~np.isnan(part)] for part in cells.split(cells.numbers)]
    counts = np.concatenate([np.unique(part, return_counts=True)[1] for part in parts])
    steps = np.concatenate([np.diff(part) for part in parts])
    if counts.max() == 1:
        return bool(len(counts) >= 20 or (steps > 0).all())
    in_runs = np.count_nonzero(steps) < 1.1 * len(counts)
    return bool(in_runs or np.bincount(counts).max() >= 0.95 * len(counts))


def are_codes(levels: pd.Index) -> bool:
    """Such as P3 or mouse_12."""
    return all(_CODE.fullmatch(level) for level in levels)


def separates(values: pd.Series, m: int, clustered: bool = False, among: int = 1) -> bool:
    """Whether a row's value gives away its table, as none `among` so many columns would by chance.

    The first `m` values are A's.
    """
    is_category = isinstance(values.dtype, pd.CategoricalDtype)
    cells, known = (values.cat.codes if is_category else values).to_numpy(), ~pd.isna(values.array)
    a, b = cells[:m][known[:m]], cells[m:][known[m:]]
    filled = sorted([len(a) / m, len(b) / (len(values) - m)])
    if filled[1] < 1 - MAX_BLANK or 0 < filled[0] < 1 - MAX_BLANK:
        return False
    if filled[0] == 0:
        return _beyond_chance(m, len(values) - m, 1, among)
    if not is_category and (a.max() < b.min() or b.max() < a.min()):
        return _beyond_chance(len(a), len(b), 2, among)
    if clustered:
        # Each cluster may have a value of its own, which the other table then lacks.
        return len(pd.unique(a)) == len(pd.unique(b)) == 1 and bool(a[0] != b[0])
    # Values that hardly repeat are seldom shared, whether the tables differ or not.
    if 2 * len(pd.unique(a[:1000])) > min(len(a), 1000):
        return False
    first, second = set(pd.unique(a)), set(pd.unique(b))
    return first.isdisjoint(second) and _beyond_chance(len(a), len(b), len(first | second), among)


def _beyond_chance(m: int, n: int, blocks: int, among: int) -> bool:
    """At most 2 ** blocks of all the splits keep each block of rows in one table."""
    splits = math.lgamma(m + n + 1) - math.lgamma(m + 1) - math.lgamma(n + 1)
    return bool(blocks * np.log(2) - splits < np.log(MAX_CHANCE / among))
