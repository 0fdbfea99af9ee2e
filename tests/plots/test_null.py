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


@pytest.mark.parametrize("axis", ["linear", "log"])
def test_the_still_counts_every_shuffle_once(axis):
    below, reaching = null_figure(NULL, 6.0, 0.05, axis=axis).data
    assert (sum(below.y), sum(reaching.y)) == ((NULL < 6).sum(), (NULL >= 6).sum())


def test_a_log_axis_is_the_default_for_a_skewed_null_and_needs_positive_values():
    skewed = np.exp(1.5 * np.random.default_rng(0).normal(size=999))
    linear, auto = (null_axes(skewed, 50.0, 999, axis) for axis in ("linear", "auto"))
    assert auto.log and not linear.log
    assert np.bincount(auto.bin_of(skewed)).max() < np.bincount(linear.bin_of(skewed)).max() / 3
    assert not null_axes(NULL + 5, 9.0, 999, "auto").log
    assert null_axes(NULL + 5, 9.0, 999, "log").log
    assert not null_axes(skewed - 1, 9.0, 999, "log").log


@pytest.mark.parametrize(("observed", "side"), [(6.0, "left"), (9.0, "right")])
def test_the_still_gives_p_and_its_observed_line_crosses_no_label(observed, side):
    figure = null_figure(NULL, observed, 0.05)
    assert figure.data[1].name.endswith(f"p = {((observed <= NULL).sum() + 1) / 1000:.3g}")
    assert figure.layout.annotations[1].xanchor == side
