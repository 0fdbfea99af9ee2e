import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lstt_core import InputError
from lstt_core.permutation.pvalue import pvalue, pvalue_interval, threshold
from lstt_core.permutation.result import RunResult
from lstt_core.phrasebook.verdict import format_pvalue
from lstt_core.phrasebook.verdict import verdict as in_words


def test_the_observed_split_and_ties_count():
    assert pvalue([1, 2, 3], 9) == 1 / 4
    assert pvalue([0.3, 0.1], 0.1 + 0.2) == 2 / 3
    assert pvalue([-1e-17], 1e-17) == 1
    assert pvalue([1e6], 1e6 + 1e-6) == 1


@pytest.mark.parametrize(("null", "observed"), [([1.0], math.nan), ([math.nan], 1.0)])
def test_nan_never_becomes_a_pvalue(null, observed):
    with pytest.raises(FloatingPointError):
        pvalue(null, observed)


@given(
    null=st.lists(st.integers(0, 30), max_size=120),
    observed=st.integers(0, 31),
    level=st.integers(1, 99).map(lambda percent: percent / 100),
)
def test_the_threshold_agrees_with_p(null, observed, level):
    assert (observed > threshold(null, level)) == (pvalue(null, observed) <= level)


def test_a_level_whose_product_rounds_down():
    assert threshold(np.arange(99), 0.29) == 70


@pytest.mark.parametrize("level", [0, 1, 5, math.nan, "0.05"])
def test_a_bad_level(level):
    with pytest.raises(InputError, match="between 0 and 1"):
        threshold([1.0], level)


@pytest.mark.parametrize("extreme", [0, 7, 99])
def test_the_interval_is_the_exact_binomial_one(extreme):
    assert pvalue_interval(extreme, 99) == pytest.approx(
        tuple(stats.binomtest(extreme, 99).proportion_ci())
    )


def test_the_verdicts():
    def verdict(p, level, shuffles):
        return in_words(RunResult("mmd", 1, p, np.zeros(shuffles), 0, {}, (), (9, 9), ()), level)

    assert verdict(0.05, 0.05, 19).startswith("The samples differ")
    assert verdict(0.4, 0.05, 999).startswith("No difference was detected")
    assert "same" not in verdict(0.4, 0.05, 999)
    assert "at least 19" in verdict(0.1, 0.05, 9)


def test_rounding_never_moves_p_across_the_level():
    assert format_pvalue(0.05004, 0.05) == "0.05004"
    assert format_pvalue(0.123456, 0.05) == "0.123"
