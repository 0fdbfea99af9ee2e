"""The paper's statistic: the Pearson divergence of a uLSIF fit, tuned anew for every split."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.base.workers import pieces
from lstt_core.design.splits import Splits
from lstt_core.permutation.picture import Picture
from lstt_core.permutation.result import RunResult
from lstt_core.permutation.statistic import Statistic
from lstt_core.ratio.density_ratio import FittedRatio, RatioModel
from lstt_core.ratio.settings import ClassicSettings
from lstt_core.samples.samples import Samples

# The chosen cells of this many splits are kept, for the cross-validation map.
KEPT_CHOICES = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class ClassicResult(RunResult):
    """The classic test's result. `ratio` is q/p under that direction, and p/q otherwise."""

    ratio: FittedRatio

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"ratio": self.ratio.to_dict()}


class ClassicStatistic(Statistic):
    method = "classic"
    title = "Classic LSTT"
    statistic_name = "PE"
    function = "lstt"
    meaning = "PE is the Pearson divergence. It grows as the estimated ratio moves away from 1."

    def __init__(self, samples: Samples, seed: int, **options: Any) -> None:
        super().__init__(samples, seed)
        settings = ClassicSettings(**options)
        self.holdout = settings.estimator == "holdout"
        self.settings |= settings.to_dict()
        self.model = RatioModel(samples, seed, settings)
        reversals = {"p/q": [False], "q/p": [True], "both": [False, True]}[settings.direction]
        self._solvers = [self.model.solver(self.holdout, reverse) for reverse in reversals]
        self.batch_size = min(solver.batch_size for solver in self._solvers)
        self._choices: dict[int, tuple[int, int]] = {}
        if len(self.model.sigmas) == 1 or len(settings.lam) == 1:
            self.notes.append(
                "A grid has a single value. That is fine if you chose the value before you saw "
                "these samples. A value taken from a fit to them makes p too small."
            )

    def __call__(self, splits: Splits) -> FloatArray:
        values = []
        for solver in self._solvers:
            fits = solver.fit(splits)
            if solver is self._solvers[0] and len(self._choices) < KEPT_CHOICES:
                self._choices.update(
                    zip(splits.indices, map(tuple, fits.cells.tolist()), strict=True)
                )
            if self.holdout and fits.cv_scores is not None:
                values.append(-fits.cv_scores.min(axis=(1, 2)) - 0.5)
            else:
                values.append(fits.divergence)
        return np.max(values, axis=0)

    def ratio(self, index: int, cell: tuple[int, int] | None = None) -> FittedRatio:
        """The ratio behind a split's value, or a preview of another cell of the grid."""
        return self.model.ratio(self._solvers[0], index, cell)

    def choices(self, indices: range) -> IntArray:
        """(splits, 2): the places in the σ and λ grids that cross-validation chose."""
        for batch in pieces(indices, self.batch_size):
            if any(index not in self._choices for index in batch):
                cells = self._solvers[0].fit(self.splits(batch)).cells.tolist()
                self._choices.update(zip(batch, map(tuple, cells), strict=True))
        return np.array([self._choices[index] for index in indices], np.intp).reshape(-1, 2)

    def picture(self, index: int, cell: tuple[int, int] | None = None) -> Picture:
        if index and not cell:
            # Tuning is most of a fit's work, and a scored split has had it.
            cell = self._choices.get(index)
        ratio = self.ratio(index, cell) if index or cell else self.observed_ratio
        direction = self.settings["direction"]
        reverse = direction == "q/p"
        name = f"{'relative ' if ratio.relative else ''}ratio {'q/p' if reverse else 'p/q'}"
        width = f"{ratio.sigma / ratio.median_distance:.3g} × median"
        if self.settings["sigma"]:
            width = f"{ratio.sigma:.3g}"
        explanation = (
            "The colours show this ratio of the two densities: orange where P is more common, and "
            "blue where Q is. The penalty λ makes it a little too low."
        )
        if direction == "both":
            explanation += " The test estimates both p/q and q/p, and takes the larger PE."
        detail = f"σ = {width}, λ = {ratio.lam:.3g}"
        return Picture(
            ratio,
            f"Estimated {name}",
            explanation,
            detail,
            reverse=reverse,
            relative=ratio.relative,
        )

    @cached_property
    def observed_ratio(self) -> FittedRatio:
        return self.ratio(0)

    def complete(self, result: RunResult) -> ClassicResult:
        ratio = self.observed_ratio
        notes = [*result.notes, *ratio.notes]
        if self.holdout and result.statistic < 0:
            notes.append(
                "The held-out PE is below 0: on rows it had not seen, the fit did worse than the "
                "constant ratio 1. That is usual for similar samples."
            )
        return ClassicResult(**vars(replace(result, notes=tuple(notes))), ratio=ratio)
