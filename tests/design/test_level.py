"""Each design's shuffles give a valid p, on rows that depend on each other as it says."""

import numpy as np
import pytest

from lstt_core.permutation.pvalue import pvalue
from lstt_core.samples.samples import as_samples
from tests.design.test_designs import DESIGNS, draw
from tests.level import SHUFFLES, assert_level


def free(design, rng):
    rows, m, _ = design(rng)
    return as_samples(rows[:m], rows[m:])


def pvalues(drawn, design, trials):
    """From the distance between the means, which is cheap and feels any dependence."""
    rng, found = np.random.default_rng(1), []
    for seed in range(trials):
        samples = drawn(design, rng)
        x = samples.design.splits(seed, range(SHUFFLES + 1)).labels().of()
        contrast = x / x.sum(1, keepdims=True) - (1 - x) / (1 - x).sum(1, keepdims=True)
        observed, *null = np.linalg.norm(contrast @ samples.pooled, axis=1)
        found.append(pvalue(null, observed))
    return found


def independent(rng):
    return rng.normal(size=(20, 2)), 6, {}


def test_the_level_holds_with_free_rows():
    assert_level(pvalues(free, independent, 4000))


@pytest.mark.parametrize("design", DESIGNS)
def test_the_level_holds(design):
    assert_level(pvalues(draw, design, 1000))


@pytest.mark.parametrize("design", DESIGNS)
def test_free_shuffles_fail_that_check(design):
    with pytest.raises(AssertionError, match="at level"):
        assert_level(pvalues(free, design, 300))
