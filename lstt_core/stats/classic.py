"""The paper's statistic: the Pearson divergence of a uLSIF fit, tuned anew for every split."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.lazy import cached_property
from lstt_core.base.samples import Samples
from lstt_core.base.splits import Splits
from lstt_core.permutation.result import TwoSampleResult
from lstt_core.permutation.statistic import Statistic
from lstt_core.ratio.density_ratio import DensityRatio, RatioModel
from lstt_core.ratio.settings import ClassicSettings


@dataclass(frozen=True, eq=False, repr=False)
class LsttResult(TwoSampleResult):
    """The classic test's result. `ratio` is q/p under that direction, and p/q otherwise."""

    ratio: DensityRatio

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"ratio": self.ratio.to_dict()}


class ClassicStatistic(Statistic):
    method = "classic"
    title = "Classic LSTT"
    statistic_name = "PE"
    function = "lstt"

    def __init__(self, samples: Samples, seed: int, **options: Any) -> None:
        super().__init__(samples, seed)
        settings = ClassicSettings(**options)
        self.holdout = settings.estimator == "holdout"
        self.settings |= settings.to_dict()
        self.model = RatioModel(samples, seed, settings)
        reversals = {"p/q": [False], "q/p": [True], "both": [False, True]}[settings.direction]
        self._solvers = [self.model.solver(self.holdout, reverse) for reverse in reversals]
        self.batch_size = min(solver.batch_size for solver in self._solvers)
        if len(self.model.sigmas) == 1 or len(settings.lam) == 1:
            self.notes.append(
                "A grid has a single value. p holds if you fixed it without looking at these "
                "samples; a value taken from a fit to them makes p too small."
            )

    def __call__(self, splits: Splits) -> FloatArray:
        values = []
        for solver in self._solvers:
            fits = solver.fit(splits)
            if self.holdout and fits.cv_scores is not None:
                values.append(-fits.cv_scores.min(axis=(1, 2)) - 0.5)
            else:
                values.append(fits.divergence)
        return np.max(values, axis=0)

    def ratio(self, index: int, cell: tuple[int, int] | None = None) -> DensityRatio:
        """The ratio behind a split's value, or a preview of another cell of the grid."""
        return self.model.ratio(self._solvers[0], index, cell)

    @cached_property
    def observed_ratio(self) -> DensityRatio:
        return self.ratio(0)

    def complete(self, result: TwoSampleResult) -> LsttResult:
        ratio = self.observed_ratio
        notes = [*result.notes, *ratio.notes]
        if self.holdout and result.statistic < 0:
            notes.append(
                "The held-out PE is below 0: on rows it had not seen, the fit did worse than the "
                "constant ratio 1. That is usual for similar samples."
            )
        return LsttResult(**vars(replace(result, notes=tuple(notes))), ratio=ratio)
