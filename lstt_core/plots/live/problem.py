"""What the browser needs to repeat a classic test: the script, and the problem as plain values."""

from importlib import resources
from typing import Any

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.numerics.scaling import MEDIAN_ROWS, scaling_of
from lstt_core.permutation.statistic import Statistic
from lstt_core.stats.classic import ClassicStatistic

SCRIPTS = ("fit.js", "shuffles.js", "worker.js", "familiar.js")
# Beyond these, a fit is too slow to follow the hand. The browser takes the median distance over
# all rows, so it can have no more than Python does.
MOST_ROWS, MOST_CENTERS = MEDIAN_ROWS, 300
# Two numbers, each with the column that flags its missing cells.
MOST_COLUMNS = 4


def live_script() -> str:
    """It defines `Live`, `LiveShuffles`, `LiveNull` and `LiveFamiliar`, for a script after it."""
    folder = resources.files("lstt_core.plots.live")
    return "".join(folder.joinpath(name).read_text(encoding="utf-8") for name in SCRIPTS)


def live_problem(test: Statistic) -> dict[str, Any] | None:
    """The `Problem` of fit.js, or None for a test that the browser cannot compute."""
    samples = test.samples
    too_large = samples.d > MOST_COLUMNS or len(samples.pooled) > MOST_ROWS
    if too_large or not isinstance(test, ClassicStatistic):
        return None
    model, settings, design = test.model, test.model.settings, samples.design
    direction, ratio = test.settings["direction"], test.observed_ratio
    centers = settings.n_centers or len(samples.pooled)
    # The value of "both" needs a second deal, which the browser can make only for free rows.
    if min(centers, max(samples.m, samples.n)) > MOST_CENTERS or (
        direction == "both" and not design.is_free
    ):
        return None
    folds = 1 if ratio.cv_scores is None else min(settings.n_folds, design.most_folds)
    dealt = test.splits([0]).deal(folds, len(ratio.centers), direction == "q/p")
    # A unit that is the column's standard deviation follows the rows when they are dragged.
    follows = np.isclose(model.scaling.scale, scaling_of(samples.pooled).scale, 1e-12, 0)

    def listed(hands: IntArray) -> list[list[int]]:
        return [hand[hand < dealt.padding].tolist() for hand in hands]

    return {
        "rows": samples.pooled.tolist(),
        "m": samples.m,
        "seed": str(test.seed),
        "scale": [
            None if own and settings.standardize else unit
            for own, unit in zip(follows, model.scaling.scale.tolist(), strict=True)
        ],
        "sigmas": list(settings.sigma or settings.sigma_scale or ()),
        "ofMedian": settings.sigma is None,
        "lams": list(settings.lam),
        "centers": centers,
        "folds": folds,
        "relative": settings.relative,
        "direction": direction,
        "holdout": test.holdout,
        "free": design.is_free,
        "deal": {
            "x": listed(dealt.x[0]),
            "y": listed(dealt.y[0]),
            "centers": dealt.centers[0].tolist(),
        },
        "cell": list(ratio.cell),
    }
