from collections import Counter

import numpy as np
import pytest

from lstt_core import compare
from lstt_core.design.free import Design
from lstt_core.findings.pairs import PairEvidence
from lstt_core.findings.search import Search
from lstt_core.samples.samples import as_samples
from lstt_core.samples.variables import Variable
from lstt_core.stats.methods import start_run
from tests.binomial import at_least, at_most


def correlated(rng, rows, rho):
    return rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], rows)


@pytest.mark.parametrize(("rho", "shift"), [(0.9, 0.35), (0.97, 0.15)])
def test_an_unchanged_column_beside_a_shifted_one_is_not_flagged(rho, shift):
    trials, flagged = 12, Counter()
    for seed in range(trials):
        a, b = np.split(correlated(np.random.default_rng(seed), 400, rho), 2)
        search = Search(start_run("tabular", as_samples(a, np.add(b, [shift, 0])), seed))
        search.extend_to(19)
        names = {finding.names for finding in search.findings(0.05) if finding.differs}
        flagged.update([*names, bool(names)])
    assert flagged["x2",] <= at_most(trials, 0.05)
    assert flagged[True] >= at_least(trials, 0.98)


def test_a_relation_that_either_column_may_have_changed_belongs_to_the_pair():
    a = correlated(np.random.default_rng(0), 200, 0.99)
    a -= a.mean(axis=0)
    result = compare(a, np.subtract([0.1, 0], a), n_resamples=39, rng=0)
    assert result.differs and not result.columns["differs"].any()
    (pair,) = (finding for finding in result.findings if finding.differs)
    assert (pair.names, pair.aspects) == (("x1", "x2"), ("relation",))
    assert "not clear which of them changed" in str(result)


@pytest.mark.parametrize(
    ("rhos", "is_found"), [((0.0, 0.035), False), ((0.0, 0.1), True), ((0.98, 0.99), True)]
)
def test_correlations_that_hardly_differ_are_no_finding(rhos, is_found):
    rng, rows = np.random.default_rng(1), 100_000
    values = np.vstack([correlated(rng, rows, rho) for rho in rhos])
    variables = [Variable(name, column, rows) for name, column in zip("xy", values.T, strict=True)]
    (observed,) = PairEvidence(variables, Design(rows, rows).rows(0), 0).observed
    assert (observed > 1) == is_found
