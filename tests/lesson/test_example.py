"""What the lesson says about its examples must be true of them."""

import numpy as np
import pytest
from scipy.stats import norm

from lstt_core.lesson.example import AXIS, HILL, LAMS, SIGMAS, contest, finer
from tests.binomial import at_most


def test_the_running_example_is_two_normal_densities():
    densities = np.exp(HILL.log_densities(AXIS))
    np.testing.assert_allclose(densities, (norm.pdf(AXIS, 0.5, 0.6), norm.pdf(AXIS)))
    np.testing.assert_allclose(HILL.true_ratio(AXIS, 0), 1)


def test_fitting_directly_beats_dividing_once_there_are_noise_columns():
    results = [contest(3, seed)[2] for seed in range(15)]
    assert sum(direct < divided for divided, direct in results) > at_most(15, 0.5)


@pytest.mark.parametrize("grid", [SIGMAS, LAMS])
def test_the_model_cards_sliders_stop_at_every_cell_of_the_tuning_card(grid):
    steps = finer(grid)
    assert set(grid) < set(steps)
    assert (steps[0], steps[-1]) == (grid[0], grid[-1])
