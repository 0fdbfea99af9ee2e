import numpy as np
import pytest

from lstt_core.plots.null import null_axes, null_figure

NULL = np.random.default_rng(0).chisquare(3, 999)


def test_the_axes_do_not_move_as_values_arrive():
    assert null_axes(NULL[:100], 5.0, 999) == null_axes(NULL, 5.0, 999)


@pytest.mark.parametrize("observed", [1e6, -1e6])
def test_a_far_observed_value_leaves_the_histogram_readable(observed):
    axes = null_axes(NULL, observed, 999)
    assert len(np.unique(axes.bin_of(NULL))) > axes.bins / 2
    assert axes.outside(NULL).mean() < 0.02


def test_a_near_observed_value_is_on_the_axis():
    assert null_axes(NULL, 20.0, 999).high > 20


@pytest.mark.parametrize("null", [np.zeros(50), np.array([0.3]), np.r_[np.zeros(99), 1.0]])
def test_ties_and_single_values_get_axes(null):
    axes = null_axes(null, 0.0, len(null))
    assert axes.low < null[0] < axes.high and axes.peak >= 1


def test_the_still_counts_every_shuffle_once():
    below, reaching = null_figure(NULL, 6.0, 0.05).data
    assert (sum(below.y), sum(reaching.y)) == ((NULL < 6).sum(), (NULL >= 6).sum())
