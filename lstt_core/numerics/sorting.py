"""What is left of a table's stored order, once what its sorting explains is taken out."""

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.numerics.scaling import group_means, standardized

# A sort key moves against its direction in at most this share of the steps that it takes.
UNSORTED = 0.1
# A column lies in runs if its value changes this much more seldom than in a random order.
RUNS = 0.25
ROWS_FOR_A_FIT = 5
# What is left of a column that something else explains entirely.
NOTHING = 1e-6


def unsorted(scores: FloatArray, fewest: int = 0) -> FloatArray:
    """(rows, columns) of standardised ranks, less what the sort keys among them explain.

    Those keys, and columns of `fewest` values or less, become 0.
    """
    steps = np.sign(np.diff(scores, axis=0))
    values = [np.unique_all(column) for column in scores.T]
    changing = np.array([1 - ((own.counts / len(scores)) ** 2).sum() for own in values])
    in_runs = np.abs(steps).sum(axis=0) < RUNS * changing * len(steps)
    # Rows are compared inside the runs of all those keys together, where a later key rises.
    breaks = steps[:, in_runs].any(axis=1)
    run = np.append(0, np.cumsum(breaks))
    up, down = ((steps[~breaks] == way).sum(axis=0) for way in (1, -1))
    rising = (np.minimum(up, down) <= UNSORTED * (up + down)) & ~in_runs
    both = np.hstack([scores, scores[:, rising] ** 2, scores[:, rising] ** 3])
    both -= group_means(both, run)[run] if both.size else 0
    plain, powers = np.split(both, [len(rising)], axis=1)
    rest = unexplained(plain, np.hstack([plain[:, rising], powers]))
    for column, (_, first, code, rows) in zip(rest.T, values, strict=True):
        # A value may lie in one long run, as blanks or bounds do when they are put first.
        is_late = np.arange(len(code)) >= (first + rows)[code]
        together = ((rows >= ROWS_FOR_A_FIT) & (np.bincount(code, is_late) == 0))[code]
        if together.any() and not together.all():
            column[together] = column[~together].mean()
    has_many = np.array([len(own.counts) > fewest for own in values], dtype=bool)
    return standardized(rest) * (((rest**2).mean(axis=0) > NOTHING) & has_many & ~rising)


def unexplained(values: FloatArray, by: FloatArray) -> FloatArray:
    return values - by @ np.linalg.lstsq(by, values)[0] if by.size and values.size else values
