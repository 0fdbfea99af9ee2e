"""What a statistic shows of one split: a function of a row that is high where P is denser."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.design.free import Rows
from lstt_core.numerics.kernels import gaussian, kernel, squared_distances
from lstt_core.numerics.scaling import median_distance
from lstt_core.samples.samples import Samples

# Several pictures are made each second, so they take no more rows than this.
PICTURE_ROWS = 2000
CENTRES = 128
# σ in median distances, and λ in multiples of the kernel's largest eigenvalue.
WIDTHS = (1.0, 0.5, 0.25, 0.12, 0.06)
LAMS = np.geomspace(1, 0.001, 7)
# A fit beyond ±1 would mean a ratio below 0 or beyond infinity.
MAX_CONTRAST = 0.95


@dataclass(frozen=True, eq=False)
class Picture:
    """A ratio, which is 1 where the samples agree, or a witness function, which is 0 there."""

    function: Callable[[FloatArray], FloatArray]  # of rows in their original units
    title: str
    explanation: str  # the same for every split
    detail: str = ""  # a few words on this split's fit
    is_witness: bool = False
    reverse: bool = False  # high where Q is denser
    relative: float = 0.0


def signed_weights(rows: Rows) -> FloatArray:
    """With these, a sum over `rows.both` is a mean over X less one over Y, inside each stratum."""
    return 2 * rows.weights * np.repeat([1, -1], [len(rows.a), len(rows.b)])


def rows_remark(samples: Samples) -> str:
    many = len(samples.pooled) > PICTURE_ROWS
    return f" It is drawn from about {PICTURE_ROWS:,} random rows." if many else ""


class RatioSketch:
    """Kernel ridge regression of the labels ±1, which estimates (p − q)/(p + q) and so p/q.

    The bumps are placed without the labels. Each split takes the σ and λ under which its labels
    are most likely, which needs no folds.
    """

    def __init__(self, samples: Samples, seed: int) -> None:
        self.samples, self.seed, self.scaling = samples, seed, samples.scaling()
        points = self.scaling(samples.pooled[samples.design.unlabelled(seed, PICTURE_ROWS)])
        self.centres, self.median = points[:CENTRES], median_distance(points, seed)
        self.whiteners = {width: self._whitener(width * self.median) for width in WIDTHS}

    def __call__(self, index: int) -> Picture:
        rows = self.samples.design.rows(self.seed, index).at_most(PICTURE_ROWS)
        points = self.scaling(self.samples.pooled[rows.both])
        squared = squared_distances(points, self.centres, min(WIDTHS) * self.median)
        fits = (self._fit(rows, squared, width) for width in WIDTHS)
        _, width, coef, intercept = min(fits, key=lambda fit: fit[0])

        def ratio(at: FloatArray) -> FloatArray:
            fitted = kernel(self.scaling(at), self.centres, width * self.median) @ coef + intercept
            contrast = np.clip(fitted, -MAX_CONTRAST, MAX_CONTRAST)
            return (1 + contrast) / (1 - contrast)

        explanation = (
            "The colours show a quick estimate of the ratio, made only for this picture. The test "
            f"does not use it, and can find more than it shows.{rows_remark(self.samples)}"
        )
        return Picture(ratio, "Sketch of the ratio p/q", explanation, f"σ = {width:g} × median")

    def _whitener(self, sigma: float) -> FloatArray:
        """Turns the bumps into features whose inner products are the kernel."""
        values, vectors = np.linalg.eigh(kernel(self.centres, self.centres, sigma))
        kept = values > 1e-4 * values[-1]
        return vectors[:, kept] / np.sqrt(values[kept])

    def _fit(
        self, rows: Rows, squared: FloatArray, width: float
    ) -> tuple[float, float, FloatArray, float]:
        """−2 log marginal likelihood at the best λ, the width, the bumps' heights, the constant."""
        weights, whitener = rows.weights, self.whiteners[width]
        features = gaussian(squared, width * self.median) @ whitener
        mean = weights @ features
        features -= mean
        values, vectors = np.linalg.eigh((features.T * weights) @ features)
        along = signed_weights(rows) / 2 @ features @ vectors
        lams = LAMS[:, None] * max(values[-1], 1e-9)
        unexplained = np.maximum(1 - (along**2 / (values + lams)).sum(axis=1), 1e-9)
        cost = rows.effective * np.log(unexplained) + np.log1p(values / lams).sum(axis=1)
        coef = vectors @ (along / (values + lams[cost.argmin()]))
        return float(cost.min()), width, whitener @ coef, float(-mean @ coef)
