import numpy as np
import pytest
from scipy import stats

from benchmarks import effects
from lstt_core.design.free import Design
from lstt_core.findings.differences import column_difference
from tests.binomial import at_least, at_most


def difference(a, b, levels=0):
    column = effects.column(np.r_[a, b].astype(float), len(a), levels)
    return column_difference(column, Design(len(a), len(b)))


def test_a_number_gets_welchs_interval():
    a, b = np.random.default_rng(0).normal([[0], [1]], [[1], [3]], (2, 15))
    found = difference(a, b)
    assert found.means == pytest.approx((a.mean(), b.mean()))
    assert found.interval == pytest.approx(
        stats.ttest_ind(b, a, equal_var=False).confidence_interval()
    )


def test_a_category_gets_the_level_that_moved_most():
    found = difference(np.repeat([0, 1, 2], [40, 40, 20]), np.repeat([0, 1, 2], [50, 15, 35]), 3)
    assert (found.level, found.means) == ("1", pytest.approx((0.4, 0.15)))


def test_a_few_rows_that_all_agree_leave_room_for_doubt():
    low, high = difference([0] * 5, [1] * 5, 2).interval
    assert 0 < low < 0.7 < high == 1


@pytest.mark.parametrize("name", ["free rows", "pairs", "clusters", "strata"])
def test_intervals_cover_the_truth(name):
    trials, rng = 150, np.random.default_rng(0)
    counts = np.sum([effects.covers(effects.NOISES[name], rng) for _ in range(trials)], axis=0)
    assert min(counts) >= at_least(trials, 0.95)
    assert counts[0] <= at_most(trials, 0.95)


@pytest.mark.parametrize("case", [(60, 0.5, 0.5, 1), (60, {"y": 0.5}, 0.5, 1), (60, 0.5, 0, 1.65)])
def test_a_difference_just_at_the_margin_is_seldom_equivalent(case):
    trials, rng = 150, np.random.default_rng(0)
    said = sum(effects.is_equivalent(*case, rng)[0] for _ in range(trials))
    assert 0 < said <= at_most(trials, 0.05)
