import numpy as np
import pytest

from lstt_core.lesson import cost


def test_the_cost_is_cubic_with_all_centres_and_linear_with_a_fixed_number():
    assert cost.seconds(2000) / cost.seconds(1000) == pytest.approx(8)
    steps = np.diff(cost.seconds([1000, 2000, 3000], 100))
    assert steps[0] == pytest.approx(steps[1])
    assert cost.seconds(50, 100) == cost.seconds(50)
