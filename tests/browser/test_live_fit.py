"""The browser's copy of the classic test is held to Python's."""

import numpy as np
import pytest

from lstt_core.design.of_arrays import collection_of
from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.live.problem import live_problem
from lstt_core.samples.samples import as_samples
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.stats.methods import METHODS, start_run
from tests.binomial import at_most
from tests.browser.live import PVALUE, live_page

FIT = """([problem, axes, cell]) => {
    const fit = Live.fit(problem, problem.deal, cell);
    const value = Live.statistic(problem).value;
    return {...fit, value, coef: [...fit.coef], surface: [...Live.surface(fit, axes)]};
}"""
KINDS = {
    "alike": lambda x, y: (x, y),
    "shifted": lambda x, y: (x * 1.5 + 0.7, y),
    "ties": lambda x, y: (x.round(), y.round()),
    "far apart": lambda x, y: (x + 40, y),
    "other units": lambda x, y: (x * 1e-4 + 50, y * 2e-4 + 50),
    "all equal": lambda x, y: (0 * x + 0.1, 0 * y + 0.1),
}
OPTIONS = [
    {},
    {"direction": "q/p", "n_centers": 20},
    {"direction": "both", "n_folds": 3},
    {"relative": 0.5, "n_centers": None},
    {"estimator": "holdout"},
    {"sigma": [0.3, 1], "lam": [1e-3, 0.1], "standardize": False},
    {"sigma_scale": 0.2, "lam": 0.05},
]


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    page = live_page(browser, tmp_path_factory.mktemp("live"))
    yield page
    page.close()


def close(actual, expected, share=0.0):
    np.testing.assert_allclose(actual, expected, rtol=share, atol=1e-6)


def check_fit(page, test, problem, cell=None):
    ratio = test.ratio(0, cell)
    axes = [np.linspace(column.min(), column.max(), 5) for column in test.samples.pooled.T[:2]]
    fit = page.evaluate(FIT, [problem, [axis.tolist() for axis in axes], cell and list(cell)])
    assert tuple(fit["cell"]) == ratio.cell
    close(fit["coef"], ratio.coef)
    close(fit["divergence"], ratio.divergence)
    close(fit["value"], test(test.splits([0]))[0])
    assert (fit["losses"] is None) == (ratio.cv_scores is None)
    if fit["losses"]:
        # A poor cell can have a loss in the thousands, where Python's low-rank path is off by 1e-5.
        close(fit["losses"], ratio.cv_scores, share=1e-6)
    # The surface has single precision.
    grid = np.stack([mesh.ravel() for mesh in np.meshgrid(*axes)], axis=1)
    grid = np.pad(grid, ((0, 0), (0, test.samples.d - len(axes))))
    close(fit["surface"], ratio(grid), share=1e-6)


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_the_fit_is_pythons(page, kind, columns):
    rng = np.random.default_rng([list(KINDS).index(kind), columns])
    for options in OPTIONS:
        x, y = (rng.normal(size=(rng.integers(3, 130), columns)) for _ in range(2))
        test = ClassicStatistic(as_samples(*KINDS[kind](x, y)), int(rng.integers(99)), **options)
        check_fit(page, test, live_problem(test))


def test_dragged_rows_are_scaled_anew_and_any_cell_can_be_fitted(page):
    x, y = np.random.default_rng(0).normal(size=(2, 100, 2))
    problem = live_problem(ClassicStatistic(as_samples(x, y), 1))
    dragged = ClassicStatistic(as_samples(x + np.array([2, 0]), y), 1)
    for cell in (None, (0, 0), (4, 2)):
        check_fit(page, dragged, problem | {"rows": dragged.samples.pooled.tolist()}, cell)


def test_columns_beyond_the_picture_are_held_at_zero(page):
    test = ClassicStatistic(as_samples(*np.random.default_rng(0).normal(size=(2, 30, 4))), 1)
    check_fit(page, test, live_problem(test))


def test_pairs_are_fitted_with_pythons_folds_and_never_shuffled_freely(page):
    x, y = np.random.default_rng(0).normal(size=(2, 40, 2))
    test = ClassicStatistic(as_samples(x, y).under(collection_of(40, 40, paired=True)), 1)
    check_fit(page, test, live_problem(test))
    with pytest.raises(Exception, match="only independent rows"):
        page.evaluate(PVALUE, [live_problem(test), 9])


def test_other_tests_and_larger_data_have_no_problem():
    rng = np.random.default_rng(0)
    small = as_samples(*rng.normal(size=(2, 20, 2)))
    assert [m for m in METHODS if live_problem(start_run(m, small, 1).statistic)] == ["classic"]
    for shape in ((2, 20, 5), (2, 501, 1)):
        assert live_problem(ClassicStatistic(as_samples(*rng.normal(size=shape)), 1)) is None


@pytest.mark.parametrize(
    ("seed", "options"), [(0, {}), (2**32 + 5, OPTIONS[1]), (10**45, OPTIONS[2])]
)
def test_the_worker_builds_pythons_null(page, seed, options):
    rng = np.random.default_rng(1)
    samples = as_samples(rng.normal(size=(31, 2)).round(1), rng.normal(size=(24, 2)).round(1))
    test = ClassicStatistic(samples, seed, **options)
    result = PermutationRun(test).result(39)
    pvalue, null, cells = page.evaluate(
        """async (problem) => {
            const run = new LiveNull(problem, 39);
            return [await run.done, run.values, run.cells];
        }""",
        live_problem(test),
    )
    close(null, result.null_distribution)
    assert cells == test.choices(range(1, 40)).tolist()
    assert pvalue == result.pvalue


def test_the_browsers_p_holds_its_level(page):
    rng, trials = np.random.default_rng(0), 60
    samples = (as_samples(*rng.normal(size=(2, 10, 2))) for _ in range(trials))
    problems = [live_problem(ClassicStatistic(one, seed)) for seed, one in enumerate(samples)]
    pvalues = np.array([page.evaluate(PVALUE, [problem, 19]) for problem in problems])
    for level in (0.05, 0.5):
        assert (pvalues <= level).sum() <= at_most(trials, level)
