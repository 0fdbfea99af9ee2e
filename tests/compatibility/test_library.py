import json

import numpy as np
import pandas as pd
import pytest

import lstt_core
from lstt_core.scenarios import SCENARIOS
from lstt_core.scenarios.examples import EXAMPLES
from tests.compatibility.release import assert_same_form, close, stored

LIBRARY = stored("library")
X, Y = LIBRARY["x"], LIBRARY["y"]
each_result = pytest.mark.parametrize("case", LIBRARY["results"], ids=lambda case: case["function"])


def test_the_public_names():
    names = "DensityRatio InputError TwoSampleResult __version__ aggregated_lstt compare"
    for name in [*names.split(), "energy_test", "fit_ratio", "lstt", "mmd_test", "read_table"]:
        assert name in lstt_core.__all__
        assert getattr(lstt_core, name)
    with pytest.raises(ValueError) as raised:
        lstt_core.lstt([1.0], [2.0])
    assert isinstance(raised.value, lstt_core.InputError)


@each_result
def test_a_call_gives_the_stored_result(case):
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
    for name in ("pvalue", "n_resamples", "n_extreme", "method", "seed"):
        assert getattr(result, name) == old[name]
    assert result.statistic == close(old["statistic"])
    assert result.null_distribution.tolist() == close(old["null_distribution"])
    assert (result.sizes, result.columns) == (tuple(old["sizes"]), tuple(old["columns"]))
    assert result.settings.items() >= old["settings"].items()
    assert result.threshold(level=0.1) == close(case["threshold"])
    assert list(result.pvalue_interval(confidence=0.9)) == close(case["interval_90"])
    assert all(isinstance(text, str) for text in (result.verdict(level=0.1), *result.notes))
    fresh = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert_same_form(fresh, old)
    assert fresh["format_version"] == 1
    for name, value in old.get("ratio", {}).items():
        assert np.ravel(fresh["ratio"][name]).tolist() == close(np.ravel(value).tolist())
        assert isinstance(result.ratio, lstt_core.DensityRatio)


@each_result
def test_stored_settings_repeat_the_run_on_data_frames(case):
    old = case["result"]
    x, y = (pd.DataFrame(rows, columns=["u", "v"]) for rows in (X, Y))
    result = getattr(lstt_core, case["function"])(
        x, y[["v", "u"]], rng=old["seed"], n_resamples=old["n_resamples"], **old["settings"]
    )
    assert (result.pvalue, result.statistic) == (old["pvalue"], close(old["statistic"]))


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
