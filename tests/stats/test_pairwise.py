import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from lstt_core import InputError, mmd_test
from lstt_core.numerics.scaling import median_distance
from lstt_core.samples.samples import as_samples
from lstt_core.stats import pairwise
from lstt_core.stats.methods import start_run


def mmd(x, y):
    sigma = np.median(pdist(np.concatenate([x, y])))

    def mean_kernel(distances):
        return np.exp(-(distances**2) / (2 * sigma**2)).mean()

    return mean_kernel(pdist(x)) + mean_kernel(pdist(y)) - 2 * mean_kernel(cdist(x, y))


def energy(x, y):
    return 2 * cdist(x, y).mean() - cdist(x, x).mean() - cdist(y, y).mean()


@pytest.mark.parametrize(("method", "formula"), [("mmd", mmd), ("energy", energy)])
@pytest.mark.parametrize(("m", "n", "kept"), [(5, 9, 2**22), (400, 170, 2**22), (170, 400, 0)])
def test_the_blocks_add_up_to_the_formula(monkeypatch, method, formula, m, n, kept):
    monkeypatch.setattr(pairwise, "KEPT_PAIRS", kept)
    rng = np.random.default_rng(0)
    samples = as_samples(rng.normal(1, 3, (m, 5)), rng.normal(0, 2, (n, 5)))
    run = start_run(method, samples, 0)
    standard = samples.pooled / samples.pooled.std(axis=0)
    values = [run.observed, *run.result(2).null_distribution]
    for index, value in enumerate(values):
        assert value == pytest.approx(formula(*np.split(standard[run.rows(index).both], [m])))


def test_too_many_pairs_are_refused():
    with pytest.raises(InputError, match="Use the aggregated test"):
        mmd_test(np.arange(60_000), np.arange(60_000))


def test_the_median_distance_finds_a_rare_value():
    points = np.zeros((50_000, 1))
    points[123] = 4.0
    assert median_distance(points, seed=0) == 4.0
