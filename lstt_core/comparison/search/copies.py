"""Rows that stand in both tables, where chance would not explain that."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lstt_core.base.notes import Note
from lstt_core.base.wording import count
from lstt_core.comparison.search.changes import Names
from lstt_core.phrasebook import formats
from lstt_core.samples.variables import Variable

# Rows that repeat by chance also repeat inside a table. Copies exceed that by this many errors.
CLEAR = 4.0
# Or no row repeats inside a table, and independent columns would give one match this seldom.
# That is strict, because real columns are not independent.
IMPLAUSIBLE = 1e-6
# From this share of a table, copies make the tables look alike enough to raise p.
DOUBTFUL_SHARE = 0.05


def copy_notes(variables: Sequence[Variable], names: Names) -> list[Note]:
    m, total = variables[0].m, len(variables[0].values)
    table = pd.DataFrame({j: variable.values for j, variable in enumerate(variables)}, copy=False)
    kind, distinct = pd.factorize(pd.util.hash_pandas_object(table, index=False))
    a, b = (np.bincount(side, minlength=len(distinct)) for side in np.split(kind, [m]))
    shared, sizes = (a > 0) & (b > 0), (a + b)[a + b > 1]
    if not shared.any():
        return []
    by_chance = 1 - (m / total) ** sizes - (1 - m / total) ** sizes
    surplus = shared.sum() - by_chance.sum()
    if surplus <= CLEAR * np.sqrt(max(by_chance @ (1 - by_chance), 1.0)):
        if max(a.max(), b.max()) > 1:
            return []
        matching = np.prod([_chance_of_a_tie(column[~shared[kind]]) for _, column in table.items()])
        if m * (total - m) * matching > IMPLAUSIBLE:
            return []
    copies = int(b[shared].sum())
    share = copies / (total - m)
    text = (
        f"{count(copies, 'row')} of {names[1]} ({formats.share(share)}) "
        f"{'is an exact copy of a row' if copies == 1 else 'are exact copies of rows'} of "
        f"{names[0]} in the compared columns, which chance would not explain."
    )
    if share < DOUBTFUL_SHARE:
        return [Note(text)]
    return [Note(f"{text} Copies make tables look alike, so p may be too large.", "caution")]


def _chance_of_a_tie(column: pd.Series) -> float:
    return float((column.value_counts(normalize=True, dropna=False) ** 2).sum()) or 1.0
