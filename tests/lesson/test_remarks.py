"""Each remark must be true of the numbers beside it."""

import numpy as np
import pytest

from lstt_core.lesson import remarks
from lstt_core.lesson.example import AXIS, LAMS, SIGMAS, fit, truth

# Read off the thirty curves that a student meets first: a row for each σ, a column for each λ.
SEEN = """
    Overfit  Overfit  Too-narrow Underfit Underfit
    Overfit  Overfit  Too-narrow Underfit Underfit
    Overfit  Overfit  Too-narrow Underfit Underfit
    Overfit  Overfit  A-good-fit Underfit Underfit
    A-good-fit A-good-fit A-good-fit Underfit Underfit
    Too-wide Too-wide Too-wide   Underfit Underfit
"""


def curves(seed):
    return [fit(seed, sigma, lam).ratio(AXIS) for sigma in SIGMAS for lam in LAMS]


def test_the_words_fit_the_curve_in_every_cell():
    said = [remarks.on_curve(curve).split("**")[1] for curve in curves(1)]
    assert said == [word.replace("-", " ") + "." for word in SEEN.split()]


@pytest.mark.parametrize("seed", range(2, 8))
def test_the_words_fit_new_samples_too(seed):
    hill = truth()[2]
    for curve in curves(seed):
        said = remarks.on_curve(curve)
        if "Underfit" in said:
            assert curve.max() < hill.max()
        elif "Overfit" in said:
            assert curve.max() > hill.max()
        elif "Too wide" in said:
            assert curve.max() - curve[-1] < (hill.max() - hill[-1]) / 2
        elif "good fit" in said:
            assert np.corrcoef(curve, hill)[0, 1] > 0.9


@pytest.mark.parametrize(
    ("divided", "direct", "said"),
    [
        (0.304, 0.096, "Dividing is **3.0 times** as far off."),
        (0.12, 0.10, "a close race."),
        (0.37, 0.49, "the direct fit is **1.3 times** as far off."),
    ],
)
def test_the_race_is_called_from_the_printed_errors(divided, direct, said):
    assert remarks.on_contest(divided, direct, 0).endswith(said)


def test_a_tally_that_is_far_from_the_level_is_not_called_near():
    pvalues = np.tile(np.linspace(0.01, 1, 100), (2, 1)).T.round(2)
    assert "**5 of 100**, within chance" in remarks.on_errors(pvalues, 0.05)
    assert "**20 of 100**, by rare luck far" in remarks.on_errors(pvalues / 4, 0.05)
