import math
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from lstt_core import lstt
from lstt_core.base.errors import InputError
from lstt_core.scenarios import SCENARIOS

every_scenario = pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)


@every_scenario
def test_more_rows_and_columns_extend_the_same_samples(scenario):
    x, y = scenario.draw(20, 30, 2, seed=3)
    more_x, more_y = scenario.draw(50, 40, 5, seed=3)
    assert (more_x.shape, more_y.shape) == ((50, 5), (40, 5))
    np.testing.assert_allclose(more_x[:20, :2], x, atol=1e-14)
    np.testing.assert_allclose(more_y[:30, :2], y, atol=1e-14)
    assert not np.allclose(scenario.draw(20, 30, 2, seed=4)[0], x)


@every_scenario
def test_a_small_change_of_effect_moves_every_point_a_little(scenario):
    for effect in (0.0, 0.6 * scenario.effect.maximum):
        nudged = effect + 1e-3 * scenario.effect.maximum
        before, after = (np.vstack(scenario.draw(200, 200, 2, e)) for e in (effect, nudged))
        assert np.abs(after - before).max() < 0.02


@every_scenario
def test_no_effect_means_no_difference(scenario):
    x, y = scenario.draw(3000, 3000, 3, 0.0)
    np.testing.assert_allclose(scenario.true_ratio(x, 0.0), 1)
    assert scenario.true_divergence(3, 0.0) == 0
    assert stats.ks_2samp(x, y).pvalue.min() > 1e-3


@every_scenario
def test_the_draws_follow_the_stated_densities(scenario):
    edges = np.linspace(-7, 7, 281)
    middles = (edges[1:] + edges[:-1]) / 2
    grid = np.stack(np.meshgrid(middles, middles, indexing="ij"), axis=-1).reshape(-1, 2)
    rows = 20_000
    samples = scenario.draw(rows, rows, 2)
    for sample, log_density in zip(samples, scenario.log_densities(grid), strict=True):
        # Unit squares, each the sum of 20 × 20 small ones.
        expected = rows * 0.05**2 * np.exp(log_density).reshape(14, 20, 14, 20).sum(axis=(1, 3))
        counts = np.histogram2d(*sample.T, bins=edges[::20])[0]
        assert (np.abs(counts - expected) < 4.5 * np.sqrt(expected + 1)).all()


@every_scenario
@pytest.mark.parametrize("relative", [0.0, 0.5])
def test_the_true_divergence_is_half_the_mean_ratio_under_p_less_a_half(scenario, relative):
    # A mild effect, because a strong one leaves the ratio without a finite variance.
    effect = scenario.effect.default * (1 if relative else 0.4)
    for d in {scenario.min_dimension, 3}:
        x, _ = scenario.draw(40_000, 2, d, effect)
        values = (scenario.true_ratio(x, effect, relative) - 1) / 2
        error = 4 * stats.sem(values) + 1e-12
        truth = scenario.true_divergence(d, effect, relative)
        assert truth == pytest.approx(values.mean(), abs=error)


def normal_divergence(mean, sd, k):
    """PE of k independent N(mean, sd²) columns against standard normal ones."""
    room = 2 - sd**2
    return ((math.exp(mean**2 / room) / (sd * math.sqrt(room))) ** k - 1) / 2


CLOSED_FORMS = {
    "shift": lambda effect: normal_divergence(effect, 1, 1),
    "scale": lambda effect: normal_divergence(0, 1 + effect, 2),
    "correlation": lambda effect: effect**2 / (1 - effect**2) / 2,
    "cluster": lambda effect: 0.2**2 * normal_divergence(1.5 * effect, 0.25**effect, 2),
    "banana": lambda effect: normal_divergence(effect / 0.5, 1, 1),
}


@pytest.mark.parametrize("key", CLOSED_FORMS)
def test_integration_agrees_with_the_closed_forms(key):
    scenario = SCENARIOS[key]
    for effect in (scenario.effect.step, scenario.effect.default):
        exact = CLOSED_FORMS[key](effect)
        assert scenario.true_divergence(2, effect) == pytest.approx(exact, rel=1e-5)


def test_known_divergences():
    assert SCENARIOS["shift"].true_divergence(7, 0.5) == pytest.approx(0.142, abs=5e-4)
    assert SCENARIOS["scale"].true_divergence(1, 0.45) == math.inf
    assert SCENARIOS["scale"].true_divergence(1, 0.45, relative=0.5) < 0.5


@every_scenario
def test_the_ratio_ignores_later_columns_and_stays_finite_far_out(scenario):
    points = np.random.default_rng(0).normal(size=(50, 4))
    np.testing.assert_allclose(scenario.true_ratio(points), scenario.true_ratio(points[:, :2]))
    assert np.isfinite(scenario.true_ratio(1e3 * points, scenario.effect.maximum)).all()


def test_the_random_streams_stay_as_links_and_study_files_know_them():
    x, y = SCENARIOS["shift"].draw(2, 2, 2, 0.5, seed=1)
    np.testing.assert_allclose([x[0, 0], y[1, 1]], [-0.347735, 0.376576], atol=1e-6)


@pytest.mark.parametrize(
    ("key", "arguments", "words"),
    [
        ("blobs", (10, 10, 1), "dimension of 2"),
        ("shift", (1, 10, 2), "m must be"),
        ("shift", (10, 10, 2, 9.0), "between 0 and 2"),
        ("shift", (10, 10, 2, math.nan), "between 0 and 2"),
        ("shift", (10, 10, 2, 0.5, -1), "seed"),
        ("none", (10, 10, 2, 0.5), "no effect size"),
    ],
)
def test_bad_requests_are_explained(key, arguments, words):
    with pytest.raises(InputError, match=words):
        SCENARIOS[key].draw(*arguments)


def test_the_gallery_does_not_load_pandas():
    code = "import sys, lstt_core.scenarios; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_ring_has_the_moments_of_the_cloud_and_the_classic_test_finds_it():
    for rows in SCENARIOS["ring"].draw(40_000, 40_000):
        np.testing.assert_allclose(rows.mean(axis=0), 0, atol=0.02)
        np.testing.assert_allclose(np.cov(rows.T), np.eye(2), atol=0.03)
    pairs = [SCENARIOS["ring"].draw(100, 100, seed=seed) for seed in range(1, 7)]
    assert sum(lstt(x, y, n_resamples=19, rng=1).pvalue <= 0.05 for x, y in pairs) >= 5
