"""Single values of a number: those that repeat, and those far out at either end."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.stats.aggregated.cells import Cells, Clue, LinearCells, Rows
from lstt_core.stats.aggregated.conditions import FEW_VALUES
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.weights import WEIGHTS, shares

# Fewer rows than this cannot be evidence, even if one sample has them all.
MIN_COUNT = 6
COMMONEST = 3
NEIGHBOURS = 7
END_COUNTS = (8, 12, 16, 32)
# In large tables, these shares of the rows are ends too.
END_SHARES = (0.002, 0.01)
# An end promises all that it can at so many times the distance of an exponential tail.
FAR = 3.0
BLOCK_CELLS = 128

# A clue, and how much it promises.
Candidate = tuple[Clue, float]


def value_cells(pool: Pool) -> Iterator[Cells]:
    found: dict[str, list[tuple[int, Clue, float]]] = {"repeats": [], "ends": []}
    numbers: dict[int, FloatArray] = {}
    for j in np.flatnonzero(~pool.two_valued).tolist():
        values, known = pool.known(j)
        distinct, counts = np.unique(values[known], return_counts=True)
        # Of a few values, all repeat and none is far out.
        if len(distinct) > FEW_VALUES:
            numbers[j] = np.where(known, values, np.nan)
            found["repeats"] += [(j, *one) for one in _repeated(distinct, counts)]
            found["ends"] += [(j, *one) for one in _ends(np.repeat(distinct, counts))]
    for view, candidates in found.items():
        share = shares(np.array([promise for *_, promise in candidates]))
        for start in range(0, len(candidates), BLOCK_CELLS):
            own = slice(start, start + BLOCK_CELLS)
            columns, clues, _ = zip(*candidates[own], strict=True)
            cells = LinearCells(pool, _Indicators([numbers[j] for j in columns], clues, pool.dtype))
            weighted = cells.finding(view).weighted(WEIGHTS["values"][view], share[own])
            yield weighted.of_columns(pool.sources[list(columns)], clues)


def _repeated(distinct: FloatArray, counts: IntArray) -> Iterator[Candidate]:
    """The commonest values, the one that stands out most among its neighbours, and the median."""
    if counts.max() < MIN_COUNT:
        return
    around = sliding_window_view(np.pad(counts, NEIGHBOURS // 2, "reflect"), NEIGHBOURS)
    usual = np.sort(around)[:, NEIGHBOURS // 2]
    # In standard errors of a count.
    excess = 2 * (np.sqrt(counts) - np.sqrt(usual))
    commonest = np.argsort(-counts, kind="stable")[:COMMONEST]
    median = np.searchsorted(np.cumsum(counts), counts.sum() / 2)
    for place in np.unique([*commonest, excess.argmax(), median]):
        if counts[place] >= MIN_COUNT:
            promise = float(np.clip(excess[place] / 4, 0.1, 1.0))
            yield Clue("repeated", float(distinct[place])), promise


def _ends(ordered: FloatArray) -> Iterator[Candidate]:
    """An end promises more, the farther it lies beyond where an exponential tail would put it."""
    rows = len(ordered)
    larger = [round(share * rows) for share in END_SHARES if share * rows > 1.5 * END_COUNTS[-1]]
    counts = [count for count in (*END_COUNTS, *larger) if count <= rows / 10]
    for kind, inward in (("high", ordered[::-1]), ("low", ordered)):
        reach, cuts = np.abs(inward - ordered[rows // 2]), set()
        for count in counts:
            if inward[count - 1] not in cuts and reach[count - 1]:
                cuts.add(inward[count - 1])
                expected = reach[rows // 10] * np.log(rows / count) / np.log(5)
                far = min(reach[count // 2] / expected, FAR) if expected else 1.0
                yield Clue(kind, float(inward[count - 1])), float(far / FAR) ** 3


class _Indicators:
    def __init__(self, columns: list[FloatArray], clues: tuple[Clue, ...], dtype: type) -> None:
        self._dtype = dtype
        tests = {"repeated": np.equal, "high": np.greater_equal, "low": np.less_equal}
        self._met = np.stack(
            [
                tests[clue.kind](values, clue.value or 0.0)
                for values, clue in zip(columns, clues, strict=True)
            ]
        )

    def __call__(self, rows: Rows) -> FloatArray:
        return self._met[:, None, rows].astype(self._dtype)
