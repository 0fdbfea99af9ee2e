"""Rows that stand in both tables, where chance would not explain that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lstt_core.samples.variables import Variable

# Rows that repeat by chance also repeat inside a table. Copies exceed that by this many errors.
CLEAR = 4.0
# Or no row repeats inside a table, and independent columns would give one match this seldom.
# That is strict, because real columns are not independent.
IMPLAUSIBLE = 1e-6


@dataclass(frozen=True)
class Copies:
    rows: int  # of B
    share: float


def find_copies(variables: Sequence[Variable]) -> Copies | None:
    m, total = variables[0].m, len(variables[0].values)
    table = pd.DataFrame({j: variable.values for j, variable in enumerate(variables)}, copy=False)
    kind, distinct = pd.factorize(pd.util.hash_pandas_object(table, index=False))
    a, b = (np.bincount(side, minlength=len(distinct)) for side in np.split(kind, [m]))
    shared, sizes = (a > 0) & (b > 0), (a + b)[a + b > 1]
    if not shared.any():
        return None
    by_chance = 1 - (m / total) ** sizes - (1 - m / total) ** sizes
    surplus = shared.sum() - by_chance.sum()
    if surplus <= CLEAR * np.sqrt(max(by_chance @ (1 - by_chance), 1.0)):
        if max(a.max(), b.max()) > 1:
            return None
        matching = np.prod([_chance_of_a_tie(column[~shared[kind]]) for _, column in table.items()])
        if m * (total - m) * matching > IMPLAUSIBLE:
            return None
    return Copies(int(b[shared].sum()), float(b[shared].sum() / (total - m)))


def _chance_of_a_tie(column: pd.Series) -> float:
    return float((column.value_counts(normalize=True, dropna=False) ** 2).sum()) or 1.0
