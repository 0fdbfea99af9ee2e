import numpy as np
import pytest
from scipy import stats

from lstt_core.design.of_arrays import collection_of
from lstt_core.permutation.run import PermutationRun
from lstt_core.samples.samples import as_samples
from lstt_core.stats.familiar import KolmogorovSmirnov, MeanDifference


def values_and_splits(test, samples):
    run = PermutationRun(test(samples, 3))
    run.extend_to(20)
    splits = [run.rows(index) for index in range(21)]
    return [run.observed, *run.null], [(samples.pooled[s.a], samples.pooled[s.b]) for s in splits]


@pytest.mark.parametrize("paired", [False, True])
def test_both_are_the_textbooks_statistics_in_every_shuffle_with_ties(paired):
    rng = np.random.default_rng(0)
    m, n = 14, 14 if paired else 23
    x, y = (rng.normal(size=(rows, 3)).round() * [1, 50, 0] for rows in (m, n))
    samples = as_samples(x, y).under(collection_of(m, n, paired=paired))
    values, splits = values_and_splits(KolmogorovSmirnov, samples)
    gaps = [stats.ks_2samp(a, b, method="asymp").statistic.max() for a, b in splits]
    np.testing.assert_allclose(values, gaps, atol=1e-12)
    values, splits = values_and_splits(MeanDifference, samples)
    spread = samples.pooled[:, :2].std(axis=0)
    distances = [np.linalg.norm((a.mean(0) - b.mean(0))[:2] / spread) for a, b in splits]
    np.testing.assert_allclose(values, distances, atol=1e-12)
