"""Columns that alone tell two tables apart, as the month does for May and June."""

import math

import numpy as np
import pandas as pd

# Chance must put every row on its own side less often than this.
MAX_CHANCE = 1e-3
# A column still counts with this share of a table's cells blank.
MAX_BLANK = 0.1


def separates(values: pd.Series, m: int, clustered: bool = False) -> bool:
    """Whether a row's value gives away its table. The first `m` values are A's."""
    a, b = values.iloc[:m].dropna(), values.iloc[m:].dropna()
    filled = sorted([len(a) / m, len(b) / (len(values) - m)])
    if filled[1] < 1 - MAX_BLANK or 0 < filled[0] < 1 - MAX_BLANK:
        return False
    if filled[0] == 0:
        return _beyond_chance(m, len(values) - m, 1)
    if not isinstance(values.dtype, pd.CategoricalDtype) and (
        a.max() < b.min() or b.max() < a.min()
    ):
        return _beyond_chance(len(a), len(b), 2)
    if clustered:
        # Each cluster may have a value of its own, which the other table then lacks.
        return a.nunique() == b.nunique() == 1 and a.iloc[0] != b.iloc[0]
    # Values that hardly repeat are seldom shared, whether the tables differ or not.
    if 2 * a.iloc[:1000].nunique() > min(len(a), 1000):
        return False
    first, second = set(a.unique()), set(b.unique())
    return first.isdisjoint(second) and _beyond_chance(len(a), len(b), len(first | second))


def _beyond_chance(m: int, n: int, blocks: int) -> bool:
    """At most 2 ** blocks of all the splits keep each block of rows in one table."""
    splits = math.lgamma(m + n + 1) - math.lgamma(m + 1) - math.lgamma(n + 1)
    return bool(blocks * np.log(2) - splits < np.log(MAX_CHANCE))
