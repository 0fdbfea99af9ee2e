"""What the lesson says about its examples must be true of them."""

import numpy as np
import pytest
from scipy.stats import norm

from lstt_core.lesson.example import AXIS, HILL, LAMS, SIGMAS, contest, fit, sweep, truth
from lstt_core.lesson.remarks import on_curve
from tests.binomial import at_most


def test_the_running_example_is_two_normal_densities():
    p, q, ratio = truth()
    np.testing.assert_allclose(ratio, norm.pdf(AXIS, 0.6, 0.75) / norm.pdf(AXIS))
    np.testing.assert_allclose((p, q), (norm.pdf(AXIS, 0.6, 0.75), norm.pdf(AXIS)))
    np.testing.assert_allclose(truth(0)[2], 1)
    room = 2 - 0.75**2
    exact = (np.exp(0.6**2 / room) / (0.75 * np.sqrt(room)) - 1) / 2
    assert HILL.true_divergence(1) == pytest.approx(exact)


def test_fitting_directly_beats_dividing_once_there_are_noise_columns():
    results = [contest(3, seed)[2] for seed in range(15)]
    assert sum(direct < divided for divided, direct in results) > at_most(15, 0.5)


def test_the_bumps_add_up_to_the_fit():
    fitted = fit(1, 0.5, 0.1)
    np.testing.assert_allclose(fitted.bumps.sum(axis=0), fitted.ratio(AXIS), atol=1e-12)


def test_the_loss_is_the_one_that_the_solve_minimises():
    fitted = fit(1, 0.5, 0.1)
    coef, first = fitted.ratio.coef, fitted.ratio.basis(fitted.samples.x).mean(axis=0)
    # At the minimum, Hα = h − λα.
    assert fitted.loss == pytest.approx(-(first @ coef + 0.1 * coef @ coef) / 2)


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_sliders_reach_overfitting_and_underfitting(seed):
    wiggly, stiff = fit(seed, SIGMAS[0], LAMS[0]), fit(seed, SIGMAS[-1], LAMS[-1])
    best = min((fit(seed, sigma, lam) for sigma in SIGMAS for lam in LAMS), key=lambda f: f.error)
    assert on_curve(wiggly.ratio(AXIS)).startswith("**Overfit.")
    assert on_curve(stiff.ratio(AXIS)).startswith("**Underfit.")
    assert wiggly.loss < best.loss < stiff.loss


def test_the_sliders_give_the_same_curve_as_the_chosen_cell():
    chosen = fit(1)
    row, column = chosen.ratio.cell
    assert fit(1, SIGMAS[row], LAMS[column]).error == pytest.approx(chosen.error)


def test_the_estimated_divergence_follows_the_true_one():
    fits = sweep(1).values()
    true, estimated = np.array([(f.true_divergence, f.ratio.divergence) for f in fits]).T
    assert true[0] == 0 != estimated[0]
    assert np.corrcoef(true, estimated)[0, 1] > 0.9
