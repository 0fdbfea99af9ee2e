import numpy as np
import pytest

from lstt_core import InputError
from lstt_core.ratio.settings import DEFAULT_LAM, DEFAULT_SIGMA_SCALE, ClassicSettings
from lstt_core.samples.samples import as_samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.scenarios.examples import EXAMPLES
from lstt_core.stats.methods import METHODS
from lstt_core.tables.plan import plan_columns
from lstt_core.workbench.sources import Drawn, FromExample, Generated, example_groups
from lstt_core.workbench.view import Settings, View, log_grid, parse_grid

MODEL = ClassicSettings((0.5, 2.0), None, (0.1, 1.0), None, 3, 0.25, False, "q/p", "holdout")
SOURCES = [
    Generated("scale", 25, 30, 3, 0.1, 4),
    Drawn(((1, 2), (300, 700), (41, 999), (555, 3)), ((7, 70), (700, 7), (123, 456))),
    FromExample("penguins", "year", ("2007", "2009"), ("bill_depth_mm", "sex")),
    FromExample("tips", "smoker", ("Yes", "No"), ("tip",)),
]


@pytest.mark.parametrize(
    ("source", "method"),
    [(source, "classic") for source in SOURCES]
    + [(SOURCES[0], method) for method in METHODS if method != "classic"]
    + [(SOURCES[2], "aggregated")],
)
def test_the_code_reproduces_the_run(source, method, capsys):
    settings = Settings(method, MODEL if method == "classic" else None, shuffles=39, seed=11)
    tables = source.tables()
    plan = plan_columns(tables, source.columns) if isinstance(source, FromExample) else None
    shown = settings.start(plan.samples() if plan else as_samples(tables.a, tables.b)).result(39)
    names = {}
    exec(View(source, settings).code(plan), names)
    assert float(capsys.readouterr().out.split()[0]) == shown.pvalue
    assert names["result"].to_dict()["statistic"] == pytest.approx(shown.statistic, abs=1e-10)


def test_the_default_grids_and_the_scenarios_own_fit_the_range_sliders():
    own = [grid for scenario in SCENARIOS.values() for grid in scenario.grid_options.values()]
    for grid in (DEFAULT_SIGMA_SCALE, DEFAULT_LAM, *own):
        assert log_grid(grid[0], grid[-1], len(grid)) == grid
    assert log_grid(0.01, 1, 1) == (0.1,) and log_grid(2, 2, 5) == (2,)


def test_typed_grids():
    assert parse_grid("σ", "2; 0.5, 1e-1  2") == (0.1, 0.5, 2)
    for text in ("", "a", "0,5", "-1", "nan", "inf", " ".join(map(str, range(1, 12)))):
        with pytest.raises(InputError, match="σ values"):
            parse_grid("σ", text)


def test_a_decimal_comma_is_refused_and_not_read_as_two_values():
    with pytest.raises(InputError, match="decimal mark"):
        parse_grid("σ", "1,5; 2,5")


def test_all_centres_are_refused_for_large_samples():
    samples = as_samples(np.arange(10.0), np.arange(501.0))
    with pytest.raises(InputError, match="501 centres"):
        Settings(model=ClassicSettings(n_centers=None, direction="both")).start(samples)


@pytest.mark.parametrize("relative", [0.0, 0.3])
def test_the_true_ratio_in_both_directions(relative):
    points = np.array([[-1.0], [0.2], [2.0]])
    p, q = np.exp(-((points[:, 0] - 1) ** 2) / 2), np.exp(-(points[:, 0] ** 2) / 2)
    source = Generated("shift", 10, 10, 1, 1.0, 0)
    for reverse, (top, other) in enumerate([(p, q), (q, p)]):
        expected = top / (relative * top + (1 - relative) * other)
        np.testing.assert_allclose(source.true_ratio(points, relative, bool(reverse)), expected)


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_each_examples_first_comparison_is_on_offer(example):
    assert set(example.groups) <= set(example_groups(example.key)[example.group])
