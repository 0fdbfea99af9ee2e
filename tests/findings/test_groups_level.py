"""Early stopping and the adjustments for many comparisons keep the chance of a false alarm."""

import numpy as np
import pandas as pd
import pytest

from lstt_core import compare_groups
from lstt_core.findings.adjustment import StepDown, holm, sequential_test
from lstt_core.permutation.run import PermutationRun
from lstt_core.permutation.statistic import Statistic
from lstt_core.samples.samples import as_samples
from tests.binomial import at_least, at_most
from tests.level import SHUFFLES, assert_level

SAMPLES = as_samples(np.arange(20), np.arange(20))


class Noise(Statistic):
    """What any statistic is under H₀: as likely to be large in split 0 as in any other."""

    batch_size = 1000

    def __init__(self, rng):
        super().__init__(SAMPLES, 0)
        self.rng = rng

    def __call__(self, splits):
        return self.rng.random(len(splits))


def stopped_early(rng, most):
    return sequential_test(PermutationRun(Noise(rng)), most).pvalue


def test_early_stopping_holds_the_level():
    rng, most = np.random.default_rng(1), 999
    # Runs go to their end below p = 20/999, so these levels see both ways to finish.
    found = [stopped_early(rng, most) for _ in range(10_000)]
    assert_level(found, most, levels=(0.002, 0.01, 0.05, 0.25, 0.5))


@pytest.mark.parametrize(("equal", "different"), [(3, 0), (15, 0), (3, 12)])
def test_holm_spends_the_level_on_the_equal_groups(equal, different):
    trials, level = 10_000, 0.05
    raw = np.random.default_rng(1).random((trials, equal + different))
    raw[:, equal:] = 1e-6
    alarms = sum((holm(row)[:equal] <= level).any() for row in raw)
    rate = 1 - (1 - level / equal) ** equal
    assert at_least(trials, rate) <= alarms <= at_most(trials, rate)


def test_groups_are_marked_by_the_adjusted_p():
    x = np.random.default_rng(1).normal(size=15)
    table = pd.DataFrame({"site": np.repeat(list("abc"), 15), "x": np.r_[x, x + 0.1, x + 0.5]})

    def at(level):
        run = {"method": "energy", "independent": True, "n_resamples": 999, "rng": 1}
        result = compare_groups(table, "site", level=level, **run)
        return pd.DataFrame(result.to_dict()["comparisons"])

    # The least p is below this level only until it is adjusted.
    found = at(2 * at(0.05)["unadjusted_pvalue"].min())
    assert found["pvalue"].tolist() == pytest.approx(holm(found["unadjusted_pvalue"]))
    assert found["decided"].all()
    assert not found["differs"].any()


@pytest.mark.parametrize(("correlation", "changed"), [(0, 0), (0.8, 0), (0.3, 7)])
def test_the_step_down_spends_the_level_on_the_unchanged_columns(correlation, changed):
    rng, columns, least = np.random.default_rng(1), 10, []
    for _ in range(5000):
        shared, own = rng.normal(size=(SHUFFLES + 1, 1)), rng.normal(size=(SHUFFLES + 1, columns))
        evidence = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
        evidence[0, :changed] += 20
        test = StepDown(evidence[0])
        test.add(evidence[1:])
        least.append(test.pvalues()[changed:].min())
    assert_level(least)
