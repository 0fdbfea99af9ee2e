import numpy as np
import pandas as pd
import pytest

import lstt_core
from lstt_core.scenarios import SCENARIOS
from lstt_core.scenarios.examples import EXAMPLES
from tests.compatibility.release import (
    FIXED_FORMULAS,
    assert_counted_p,
    assert_same_form,
    close,
    stored,
    strict_json,
)

LIBRARY = stored("library")
X, Y = LIBRARY["x"], LIBRARY["y"]
each_result = pytest.mark.parametrize("case", LIBRARY["results"], ids=lambda case: case["function"])


def test_the_public_names():
    functions = "aggregated_lstt compare compare_groups energy_test fit_ratio lstt mmd_test"
    classes = "Comparison DensityRatio Effect GroupComparison InputError LsttResult Table"
    for (
        name
    ) in f"{functions} read_table tabular_lstt {classes} TwoSampleResult __version__".split():
        assert name in lstt_core.__all__
        assert getattr(lstt_core, name)
    with pytest.raises(ValueError) as raised:
        lstt_core.lstt([1.0], [2.0])
    assert isinstance(raised.value, lstt_core.InputError)


@each_result
def test_a_call_asks_the_same_and_a_fixed_formula_answers_the_same(case):
    old, steps = case["result"], []
    result = getattr(lstt_core, case["function"])(
        x=X,
        y=Y,
        n_resamples=39,
        rng=5,
        workers=1,
        progress=lambda *step: steps.append(step),
        **case["keywords"],
    )
    assert isinstance(result, lstt_core.TwoSampleResult)
    assert steps[-1] == (39, 39)
    for name in ("n_resamples", "method", "seed"):
        assert getattr(result, name) == old[name]
    assert (result.sizes, result.columns) == (tuple(old["sizes"]), tuple(old["columns"]))
    assert result.settings.items() >= old["settings"].items()
    assert all(isinstance(text, str) for text in (result.verdict(level=0.1), *result.notes))
    fresh = strict_json(result)
    assert_same_form(fresh, old)
    assert_counted_p(fresh)
    assert (fresh["format_version"], fresh["lstt_version"]) == (1, lstt_core.__version__)
    if old["method"] not in FIXED_FORMULAS:
        return
    assert (result.pvalue, result.n_extreme) == (old["pvalue"], old["n_extreme"])
    assert result.statistic == close(old["statistic"])
    assert result.null_distribution.tolist() == close(old["null_distribution"])
    assert result.threshold(level=0.1) == close(case["threshold"])
    assert list(result.pvalue_interval(confidence=0.9)) == close(case["interval_90"])
    for name, value in old.get("ratio", {}).items():
        assert np.ravel(fresh["ratio"][name]).tolist() == close(np.ravel(value).tolist())
        assert isinstance(result.ratio, lstt_core.DensityRatio)


@each_result
def test_stored_settings_repeat_the_run_on_data_frames(case):
    old = case["result"]
    x, y = (pd.DataFrame(rows, columns=["u", "v"]) for rows in (X, Y))
    test = getattr(lstt_core, case["function"])
    run = {"rng": old["seed"], "n_resamples": old["n_resamples"]}
    result, first = (
        test(x, y[["v", "u"]], **run, **old["settings"]),
        test(X, Y, **run, **case["keywords"]),
    )
    assert (result.pvalue, result.statistic) == (first.pvalue, close(first.statistic))


def test_a_generator_or_nothing_serves_as_the_seed():
    for rng in (np.random.default_rng(1), None):
        first = lstt_core.mmd_test(X, Y, rng=rng, workers=-1, n_resamples=99)
        assert lstt_core.mmd_test(X, Y, rng=first.seed, n_resamples=99).pvalue == first.pvalue
    assert lstt_core.mmd_test(X, Y).n_resamples == 999


def test_the_fitted_ratio():
    old = LIBRARY["ratio"]
    ratio = lstt_core.fit_ratio(X, Y, **old["keywords"])
    assert ratio(old["points"]).tolist() == close(old["values"])
    assert ratio.basis(old["points"]) == close(np.array(old["basis"]))
    for name, value in old["attributes"].items():
        assert np.asarray(getattr(ratio, name)) == close(np.array(value)), name
    assert all(isinstance(note, str) for note in ratio.notes)
    assert lstt_core.fit_ratio(X, Y, sigma=1.0, lam=0.1).cv_scores is None
    with pytest.warns(UserWarning):
        lstt_core.lstt(X, Y, sigma=ratio.sigma, n_resamples=1)


@pytest.mark.parametrize("key", LIBRARY["scenarios"])
def test_a_scenario_draws_the_same_rows(key):
    *old, effect = LIBRARY["scenarios"][key]
    fresh = SCENARIOS[key].draw(m=3, n=2, d=3, effect=effect, seed=4)
    for rows, old_rows in zip(fresh, old, strict=True):
        assert rows == close(np.array(old_rows))


@pytest.mark.parametrize("key", LIBRARY["examples"])
def test_an_example_loads(key):
    table = EXAMPLES[key].load()
    assert {"rows": len(table), "columns": list(table.columns)} == LIBRARY["examples"][key]
