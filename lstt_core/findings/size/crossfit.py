"""Each row's density ratio, from a model that neither fitted nor tuned on that row's unit."""

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.base.work import Work
from lstt_core.design.free import Design, Rows
from lstt_core.findings.size import boosting
from lstt_core.findings.size.effect import Effect, measure_effect
from lstt_core.findings.size.model import BLOCK_ROWS, fit_best
from lstt_core.findings.size.screening import screen
from lstt_core.findings.size.strata import Strata
from lstt_core.findings.size.training import Labelled
from lstt_core.findings.size.warp import Warp
from lstt_core.samples.samples import Samples

FOLDS = 5
MIN_ROWS = 10
MAX_TRAINING_ROWS = 10_000


def has_size(design: Design) -> bool:
    """Whether there are enough units for a size, weights, typical rows and a map."""
    return design.most_folds >= MIN_ROWS


class CrossFit(Work):
    """Its units are the FOLDS."""

    def __init__(self, samples: Samples, rows: Rows) -> None:
        super().__init__()
        self.samples, self.rows, self._done = samples, rows, 0
        self.log_ratio = np.zeros(len(rows))
        self.notes = []
        if len(rows) * (FOLDS - 1) / FOLDS > MAX_TRAINING_ROWS:
            self.notes.append(
                f"The ratio behind the effect size, the map and the weights was fitted on "
                f"{MAX_TRAINING_ROWS:,} random rows, drawn from the seed. All rows were scored."
            )

    @property
    def done(self) -> int:
        return self._done

    def step(self, total: int, units: int) -> None:
        with self.pace.timing():
            self._fit_fold()
        self._done += 1

    def growth(self, factor: float) -> float:
        return 1.0  # it is fitted on a bounded number of rows

    def effect(self) -> Effect:
        return measure_effect(self.rows, self.log_ratio)

    def _fit_fold(self) -> None:
        rest, held = self.rows.fold(self.done, FOLDS)
        training = Labelled(rest.at_most(MAX_TRAINING_ROWS))
        strata, both = self._strata, training.rows.both
        points, offsets = self._warp(self.samples.pooled[both]), None
        if strata.count:
            offsets = strata.offsets(points, training)
            points = np.hstack([points - offsets[strata.codes[both]], strata.flags(both)])
        is_flag = np.append(self._warp.is_flag, np.ones(strata.n_flags, dtype=bool))
        ridge = fit_best(points, training, screen(points, is_flag, training))
        trees = None
        if training.effective_rows >= boosting.FEWEST_ROWS:
            trees = boosting.boost(self._bins, training, ridge.left_out)
        for block in np.array_split(np.sort(held.both), len(held) // (8 * BLOCK_ROWS) + 1):
            found = ridge.log_ratio(self._points(block, ridge.basis.columns, offsets))
            self.log_ratio[block] = trees.log_ratio(self._bins(block), found) if trees else found

    def _points(self, rows: IntArray, columns: IntArray, offsets: FloatArray | None) -> FloatArray:
        """Only these columns of what the ridge model sees. The strata's flags follow the rest."""
        is_own = columns < self.samples.d
        own = columns[is_own]
        points = np.empty((len(rows), len(columns)), dtype=np.float32)
        points[:, is_own] = self._warp(self.samples.pooled[np.ix_(rows, own)], own)
        if offsets is not None:
            points[:, is_own] -= offsets[np.ix_(self._strata.codes[rows], own)]
            points[:, ~is_own] = self._strata.flags(rows)[:, columns[~is_own] - self.samples.d]
        return np.asarray(points)

    @cached_property
    def _strata(self) -> Strata:
        return Strata(self.samples.design)

    @cached_property
    def _sampled(self) -> IntArray:
        return self.rows.at_most(MAX_TRAINING_ROWS).both

    @cached_property
    def _warp(self) -> Warp:
        return Warp(self.samples.pooled[self._sampled])

    @cached_property
    def _bins(self) -> boosting.Bins:
        return boosting.Bins([*self.samples.variables, *self._strata.variables], self._sampled)
