import numpy as np
import pytest
from scipy import stats

from lstt_core.design.collection import Collection
from lstt_core.samples.samples import as_samples

RNG = np.random.default_rng(0)
X, Y = RNG.normal(0, 1, 12), RNG.normal(1, 3, 20)


def contrast(x, y, **codes):
    design = as_samples(np.zeros(len(x)), np.zeros(len(y))).under(Collection(len(x), codes)).design
    return design.contrast(np.r_[x, y])


def assert_agrees(found, textbook):
    assert (found.score, found.freedom) == pytest.approx((textbook.statistic, textbook.df))


def test_free_rows_give_welchs_comparison():
    assert_agrees(contrast(np.r_[X, np.nan], Y), stats.ttest_ind(Y, X, equal_var=False))


def test_pairs_give_the_paired_comparison_of_those_that_are_complete():
    found = contrast(np.r_[X, np.nan], Y[:13], paired=np.tile(np.arange(13), 2))
    assert_agrees(found, stats.ttest_rel(Y[:12], X))


def test_equal_clusters_give_welchs_comparison_of_their_means():
    found = contrast(X, Y, cluster=np.arange(32) // 4)
    means = (side.reshape(-1, 4).mean(axis=1) for side in (Y, X))
    assert_agrees(found, stats.ttest_ind(*means, equal_var=False))


def test_the_strata_s_own_levels_do_not_count():
    strata = np.r_[np.arange(12) < 9, np.arange(20) < 5].astype(int)
    moved = np.split(np.r_[X, Y] + 100 * strata, [12])
    assert contrast(*moved, within=strata).score == pytest.approx(
        contrast(X, Y, within=strata).score
    )
