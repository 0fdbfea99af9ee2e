import numpy as np
import pytest
from scipy import special

from lstt_core.design.collection import Collection, Held, matches
from lstt_core.samples.samples import as_samples
from lstt_core.stats.methods import start_run
from tests.binomial import at_most


def confounded(rng, rows=200):
    """A column that bends with the held one, on which the chance of being in B depends too."""
    held = rng.normal(size=rows)
    in_b = rng.random(rows) < special.expit(1.5 * held + 0.4 * (held**2 - 1))
    values = held + held**2 / 2 + rng.normal(0, 0.5, rows)
    columns = (Held(np.r_[held[~in_b], held[in_b]], False),)
    given = Collection(int((~in_b).sum()), {"adjust": matches(columns)}, held=columns)
    return as_samples(values[~in_b], values[in_b]).under(given)


def test_false_alarms_and_intervals_keep_their_level():
    trials, rng, alarms, misses = 100, np.random.default_rng(0), 0, 0
    for _ in range(trials):
        samples = confounded(rng)
        alarms += start_run("energy", samples, rng).rejects(0.05, 39)
        low, high = samples.design.contrast(samples.pooled[:, 0]).interval(0.025)
        misses += not low < 0 < high
    assert max(alarms, misses) <= at_most(trials, 0.05)


def test_the_labels_residuals_stand_for_those_of_a_feature():
    samples = confounded(np.random.default_rng(0))
    labels, feature = samples.design.splits(0, range(3)).labels(), samples.pooled[:, 0]
    assert labels.centred() @ feature == pytest.approx(
        labels.of() @ samples.design.residualise(feature)
    )
    assert labels.squares[:, 0] == pytest.approx((labels.centred() ** 2).sum(axis=1))
