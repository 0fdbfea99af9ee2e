import numpy as np
import pytest
from scipy import stats

from benchmarks.problems import SMALL
from lstt_core.findings.search import Search
from lstt_core.samples.samples import as_samples
from lstt_core.stats.methods import start_run
from tests.binomial import at_most


@pytest.mark.parametrize("problem", SMALL[:2], ids=lambda problem: problem.name)
def test_the_default_seldom_misses_a_shift_that_a_t_test_finds(problem):

    draws = (problem.draw(np.random.default_rng(seed)) for seed in range(150))
    clear = [pair for pair in draws if 0.003 < stats.ttest_ind(*pair).pvalue[0] < 0.025]
    runs = (start_run("tabular", as_samples(*pair), seed) for seed, pair in enumerate(clear))
    assert sum(not run.rejects(0.05, 199) for run in runs) <= at_most(len(clear), 0.1)
    assert len(clear) > 25


def test_a_few_columns_stand_out_among_a_thousand_in_sixteen_rows():
    """Ranks could not show them: some column or other parts the rows in one shuffle of seven."""
    x, y = np.random.default_rng(0).normal(size=(2, 8, 1000))
    y[:, :5] += 6
    search = Search(start_run("tabular", as_samples(x, y), 0))
    search.extend_to(199)
    flagged = {finding.names[0] for finding in search.findings(0.02) if finding.differs}
    assert flagged == {"x1", "x2", "x3", "x4", "x5"}
