"""How badly each value fits the rest of its row, by ridge regressions on the pooled rows.

With Z the features and P = (ZᵀZ + λI)⁻¹, the errors of predicting the features J from all others
are Z·P[:, J]·P[J, J]⁻¹. So one inverse serves every table column.
"""

from collections.abc import Iterator

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.stats.aggregated.cells import Cells, Clue, LinearCells, Rows
from lstt_core.stats.aggregated.pool import Pool, normal_scores
from lstt_core.stats.aggregated.weights import shares, weights

MIN_ROWS = 40
MAX_FEATURES = 400
ROWS_FOR_A_FEATURE = 4
# A level with fewer rows in the fit is neither predicted nor a predictor.
MIN_LEVEL_ROWS = 10
# A number also predicts through its normal score's excess over each of these.
HINGES = (0.0, -0.8, 0.8)
RIDGE = 3.0
# The normal score above which an error counts as large.
LARGE = 1.3
# A column that the others explain less than this has no fit to lose.
MIN_EXPLAINED = 0.03


def surprise_cells(pool: Pool) -> Iterator[Cells]:
    """A block for the columns, and then one without sources for whole rows."""
    if pool.rows < MIN_ROWS:
        return
    features = _Features(pool)
    if len(features.sources) < 2:
        return
    squared, signed = _errors(pool, features)
    explained = 1 - squared.mean(axis=1)
    useful = np.flatnonzero(explained > MIN_EXPLAINED)
    if not len(useful):
        return
    squared, signed, promise = squared[useful], signed[useful], np.sqrt(explained[useful])
    total = (squared / squared.mean(axis=1, keepdims=True)).sum(axis=0, keepdims=True)
    cells = LinearCells(pool, _Errors(squared, signed)).finding("misfit")
    cells.weighted(weights("surprise"), shares(promise))
    yield cells.of_columns(features.sources[useful], [Clue("misfit")] * len(useful))
    cells = LinearCells(pool, _Errors(total)).finding("misfit")
    yield cells.weighted(weights("odd rows"), shares(promise.sum(keepdims=True)))


class _Features:
    """Normal scores and level indicators, which are the targets too; then hinges, if they fit."""

    def __init__(self, pool: Pool) -> None:
        self._scores, fitted = pool.scores, len(pool.sample)
        room = min(MAX_FEATURES, fitted // ROWS_FOR_A_FEATURE)
        above = (pool.scores[:, pool.sample] > 0).sum(axis=1)
        rarer = np.where(pool.two_valued, np.minimum(above, fitted - above), fitted)
        chosen = np.argsort(-rarer, kind="stable")[:room]
        self.targets = np.sort(chosen[rarer[chosen] >= MIN_LEVEL_ROWS])
        self._numbers = self.targets[~pool.two_valued[self.targets]]
        hinges = (room - len(self.targets)) // max(len(self._numbers), 1)
        self._hinges = np.array(HINGES[:hinges], pool.dtype)[:, None, None]
        self.owners = pool.sources[np.r_[self.targets, np.tile(self._numbers, len(self._hinges))]]
        self.sources = np.unique(self.owners)
        # A rare level's error counts as that of its 0/1 indicator, not of a standardised one.
        share = rarer[self.targets] / fitted
        self.importance = np.where(pool.two_valued[self.targets], share * (1 - share), 1.0)

    def __call__(self, rows: Rows) -> FloatArray:
        """(features, rows)."""
        scores = self._scores[:, rows]
        return np.vstack(
            [scores[self.targets], *np.maximum(scores[self._numbers] - self._hinges, 0)]
        )


def _errors(pool: Pool, features: _Features) -> tuple[FloatArray, FloatArray]:
    """(table columns, rows): the squared error, as a share of the variance; and the signed one.

    A row that took part in the fit gets its leave-one-out error. Only a lone target has a sign.
    """
    fitted = features(pool.sample).astype(float, copy=False)
    mean = fitted.mean(axis=1, keepdims=True)
    fitted -= mean
    precision = np.linalg.inv(fitted @ fitted.T + RIDGE * np.eye(len(fitted)))
    member = features.owners == features.sources[:, None]  # (table columns, features)
    own = np.linalg.inv(precision * (features.owners == features.owners[:, None]))
    targets = len(features.targets)
    importance = member[:, :targets] * features.importance
    importance /= importance.sum(axis=1, keepdims=True)
    main = importance > 0.5
    in_fit = np.zeros(pool.rows, dtype=bool)
    in_fit[pool.sample] = True
    squared, signed = np.empty((2, len(features.sources), pool.rows), pool.dtype)
    mean, precision, own, member, importance, main = (
        one.astype(pool.dtype) for one in (mean, precision, own, member, importance, main)
    )
    for rows in pool.chunks(len(fitted)):
        z = features(rows) - mean
        whitened = precision @ z
        errors = own @ whitened
        leverage = (z * whitened).sum(axis=0) - member @ (whitened * errors) + 1 / len(pool.sample)
        inflation = 1 / np.maximum(1 - leverage * in_fit[rows], 0.1)
        squared[:, rows] = importance @ errors[:targets] ** 2 * inflation**2
        signed[:, rows] = main @ errors[:targets] * inflation
    return squared, signed


class _Errors:
    def __init__(self, squared: FloatArray, signed: FloatArray | None = None) -> None:
        # Rounding first keeps equal rows tied.
        self._scores = np.stack(
            [normal_scores(row.astype(np.float32)) for row in squared], dtype=squared.dtype
        )
        self._signed = signed

    def __call__(self, rows: Rows) -> FloatArray:
        scores = self._scores[:, rows]
        signed = [] if self._signed is None else [self._signed[:, rows]]
        return np.stack([scores, np.maximum(scores - LARGE, 0), *signed], axis=1)
