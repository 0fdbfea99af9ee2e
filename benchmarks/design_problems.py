"""Samples whose rows depend on each other, and the textbook test for each kind."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import signal, stats

from lstt_core.base.arrays import FloatArray, IntArray

COLUMNS = 6
SERIES_BLOCK = 40
# Applied to the part of Y's rows that is their own, which has variance 1 in each column.
Change = Callable[[FloatArray], FloatArray]


@dataclass(frozen=True)
class Drawn:
    x: FloatArray
    y: FloatArray
    design: dict[str, Any]  # the keywords of a test
    textbook: float  # the p of the fitting t-test for each column, by Bonferroni's rule


def unchanged(z: FloatArray) -> FloatArray:
    return z


def wider(factor: float) -> Change:
    return lambda z: np.column_stack([factor * z[:, 0], z[:, 1:]])


def correlated(rho: float) -> Change:
    """The first two columns, with each margin as it was."""
    return lambda z: np.column_stack(
        [z[:, 0], rho * z[:, 0] + np.sqrt(1 - rho**2) * z[:, 1], z[:, 2:]]
    )


def paired(rng: Generator, shift: float = 0.0, change: Change = unchanged) -> Drawn:
    subjects, noise = rng.normal(size=(40, COLUMNS)), np.array([0.15] + [0.8] * (COLUMNS - 1))
    x = subjects + noise * rng.normal(size=subjects.shape)
    y = _shifted(change(subjects + noise * rng.normal(size=subjects.shape)), shift)
    return Drawn(x, y, {"paired": True}, _bonferroni(stats.ttest_rel(x, y).pvalue))


def clustered(
    rng: Generator,
    shift: float = 0.0,
    change: Change = unchanged,
    sizes: tuple[tuple[int, int], ...] = ((2, 18), (2, 18)),
) -> Drawn:
    shared = np.array([0.02] + [0.5] * (COLUMNS - 1))
    sides, labels, means = [], [], []
    for side, (fewest, most) in enumerate(sizes):
        cluster = np.repeat(np.arange(20), rng.integers(fewest, most + 1, 20))
        rows = np.sqrt(shared) * rng.normal(size=(20, COLUMNS))[cluster]
        rows += np.sqrt(1 - shared) * rng.normal(size=rows.shape)
        sides.append(_shifted(change(rows), shift) if side else rows)
        labels.append(cluster + 20 * side)
        means.append(_means(sides[-1], cluster))
    return Drawn(
        sides[0], sides[1], {"cluster": tuple(labels)}, _bonferroni(stats.ttest_ind(*means).pvalue)
    )


def stratified(rng: Generator, shift: float = 0.0, change: Change = unchanged) -> Drawn:
    strata = [rng.choice(3, 150, p=shares) for shares in ([0.6, 0.3, 0.1], [0.2, 0.3, 0.5])]
    x = rng.normal(size=(150, COLUMNS)) + 2 * strata[0][:, None]
    y = _shifted(change(rng.normal(size=(150, COLUMNS))), shift) + 2 * strata[1][:, None]
    # The t-test of the table's coefficient in a regression that also holds the strata.
    stratum, rows, label = np.concatenate(strata), np.vstack([x, y]), np.repeat([0.0, 1.0], 150)
    rows, label = (
        rows - _means(rows, stratum)[stratum],
        label - _means(label[:, None], stratum)[stratum, 0],
    )
    r, freedom = label @ rows / np.linalg.norm(label) / np.linalg.norm(rows, axis=0), 300 - 4
    t = r * np.sqrt(freedom / (1 - r**2))
    return Drawn(x, y, {"within": tuple(strata)}, _bonferroni(2 * stats.t.sf(np.abs(t), freedom)))


def series(
    rng: Generator, shift: float = 0.0, change: Change = unchanged, rho: float = 0.7
) -> Drawn:
    # The first 200 steps let the series forget its start.
    rows = signal.lfilter([np.sqrt(1 - rho**2)], [1, -rho], rng.normal(size=(1400, 3)), axis=0)
    x, y = rows[200:800], _shifted(change(rows[800:]), shift)
    means = (_means(side, np.arange(600) // SERIES_BLOCK) for side in (x, y))
    return Drawn(x, y, {"time": True}, _bonferroni(stats.ttest_ind(*means).pvalue))


def _shifted(rows: FloatArray, shift: float) -> FloatArray:
    return np.column_stack([rows[:, 0] + shift, rows[:, 1:]])


def _means(rows: FloatArray, group: IntArray) -> FloatArray:
    return (
        np.column_stack([np.bincount(group, column) for column in rows.T])
        / np.bincount(group)[:, None]
    )


def _bonferroni(pvalues: FloatArray) -> float:
    return float(min(pvalues.min() * len(pvalues), 1.0))
