"""Boosted trees, which find the steps, repeated values and interactions that smooth models miss."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.findings.size.training import Labelled
from lstt_core.samples.variables import Variable

# On fewer rows, trees seldom beat the ridge models, and loading them takes a second.
FEWEST_ROWS = 400
# With fewer rows than this, trees that win are grown again on all of them.
PLENTY_OF_ROWS = 5000
BINS = 255
# A rarer level counts as missing: a split on it would rest on a handful of rows.
MOST_LEVELS = 64
SETTINGS = {"learning_rate": 0.15, "max_iter": 200, "n_iter_no_change": 10, "max_leaf_nodes": 31}
# How much of the ridge model's log ratio and of the trees' is taken, the plainest first.
BLENDS = np.array([(1, 0), (0.5, 0.5), (0.5, 0.25), (0.5, 0.75), (0, 0.5), (0, 0.75), (0, 1)])


class Bins:
    """The table's own columns, as small whole numbers. It sees no labels.

    scikit-learn would do this anew in every fold, and slowly where rows have weights.
    """

    def __init__(self, variables: Sequence[Variable], rows: IntArray) -> None:
        self._variables = variables
        self._tables = [_table(variable, variable.values[rows]) for variable in variables]
        # Two levels need no search among their subsets.
        self.is_category = np.array([len(one.levels or ()) > 2 for one in variables])

    def __call__(self, rows: IntArray) -> FloatArray:
        binned = np.full((len(rows), len(self._tables)), np.nan)
        for column, variable, table in zip(binned.T, self._variables, self._tables, strict=True):
            values = variable.values[rows]
            known = ~np.isnan(values)
            if variable.levels is None:
                column[known] = np.searchsorted(table, values[known])
            else:
                column[known] = table[values[known].astype(np.intp)]
        return binned


def _table(variable: Variable, values: FloatArray) -> FloatArray:
    """The upper edges of a number's bins, or each level's code."""
    known = np.sort(values[~np.isnan(values)])
    if variable.levels is None:
        distinct = np.unique(known)
        if len(distinct) > BINS:
            return np.unique(known[np.arange(1, BINS) * len(known) // BINS])
        return distinct[:-1]
    counts = np.bincount(known.astype(np.intp), minlength=len(variable.levels))
    rank = np.argsort(np.argsort(-counts, kind="stable"))
    return np.where(rank < MOST_LEVELS, rank, np.nan)


@dataclass(frozen=True, eq=False)
class Boosted:
    trees: Any
    columns: IntArray
    blend: FloatArray

    def log_ratio(self, binned: FloatArray, ridge: FloatArray) -> FloatArray:
        with _one_thread():
            return self.blend @ [ridge, self.trees.decision_function(binned[:, self.columns])]


def boost(bins: Bins, training: Labelled, ridge: FloatArray) -> Boosted | None:
    """None unless the trees improve on the ridge model, whose left-out log ratios are `ridge`.

    One inner fold stops the trees and judges them.
    """
    # Imported here, so that small comparisons do not wait for it.
    from sklearn.ensemble import HistGradientBoostingClassifier

    judged, learnt = training.inner_folds[0], np.concatenate(training.inner_folds[1:])
    binned, labels = bins(training.rows.both), training.labels
    weights = training.weights * len(labels)
    columns = np.flatnonzero(~np.isnan(binned[learnt]).all(axis=0))
    if not (len(columns) and weights[judged].any() and len(np.unique(labels[learnt])) == 2):
        return None
    binned = binned[:, columns]
    trees = HistGradientBoostingClassifier(
        categorical_features=bins.is_category[columns],
        early_stopping=True,
        random_state=0,
        **SETTINGS,
    )
    with _one_thread():
        trees.fit(
            binned[learnt],
            labels[learnt],
            weights[learnt],
            X_val=binned[judged],
            y_val=labels[judged],
            sample_weight_val=weights[judged],
        )
        both = [ridge[judged], trees.decision_function(binned[judged])]
    scores = training.scores(BLENDS @ both, judged)
    best = int(scores.argmax())
    if not training.beats(scores[best], scores[0], len(judged) / len(labels)):
        return None
    if len(labels) < PLENTY_OF_ROWS:
        with _one_thread():
            trees.set_params(early_stopping=False, max_iter=trees.n_iter_)
            trees.fit(binned, labels, weights)
    return Boosted(trees, columns, BLENDS[best])


def _one_thread() -> AbstractContextManager[Any]:
    """More would fight with other visitors and with workers, and gain little on so few rows."""
    return _thread_pools().limit(limits=1, user_api="openmp")


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()
