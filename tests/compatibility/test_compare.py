import pandas as pd
import pytest

from lstt_core import TwoSampleResult, compare, read_table
from tests.compatibility.release import (
    STORED,
    assert_choices_hold,
    assert_same_question,
    stored,
    strict_json,
)

CASES = stored("comparisons")["library"]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["keywords"]["method"])


@pytest.fixture(scope="module")
def tables():
    return read_table(STORED / "before.csv"), read_table(str(STORED / "after.csv"))


@each_case
def test_a_call_asks_the_same(case, tables):
    fresh = strict_json(compare(*tables, **case["keywords"]))
    assert_same_question(fresh, case["result"])
    assert_choices_hold(fresh, **case["keywords"])
    assert fresh["source"].items() >= case["result"]["source"].items()


@each_case
def test_stored_settings_ask_the_same(case, tables):
    old = case["result"]
    frames = {"a": tables[0].frame, "b": tables[1].frame}
    fresh = strict_json(compare(**frames, names=old["names"], **old["settings"]))
    assert_same_question(fresh, old | {"source": None})
    assert_choices_hold(fresh, **old["settings"])


def test_the_attributes_of_a_comparison(tables):
    steps = []
    result = compare(
        *tables, workers=1, progress=lambda *step: steps.append(step), **CASES[0]["keywords"]
    )
    assert steps[-1][0] == steps[-1][1]
    assert (result.differs, result.level, result.seed) == (result.pvalue <= 0.05, 0.05, 3)
    assert result.names == ("before.csv", "after.csv")
    assert isinstance(result.test, TwoSampleResult)
    assert compare(*tables, **result.settings).pvalue == result.pvalue
    assert all(isinstance(text, str) for text in (result.verdict(), str(result), *result.notes))
    assert result.to_html().lstrip().lower().startswith("<!doctype html>")
    findings = {"pvalue", "differs", "change", "description"}
    assert set(result.columns) >= findings | {"distance"}
    assert set(result.pairs) >= findings | {"correlation_a", "correlation_b"}
    assert result.pairs.index.nlevels == 2
    assert set(result.regions) >= {"rule", "share_a", "share_b", "pvalue", "differs"}
    assert set(result.summary) >= {"smd", "smd_weighted", "smd_weighted_a"}
    assert len(result.balance.sides) == 2
    assert len(result.balance.lines) >= len(result.summary)
    assert result.plot_column("height").data and result.plot_map().data
    for name in ("size", "low", "high", "accuracy"):
        assert isinstance(getattr(result.effect, name), float)
    assert result.typical_rows.index.names == ["table", "row", "ratio"]
    assert set(result.weights) >= {"table", "row", "ratio", "weight"}
    assert result.weights["row"].tolist() == [*tables[0].frame.index, *tables[1].frame.index]
    assert result.weights[["ratio", "weight"]].dtypes.tolist() == [float, float]


def test_small_tables_have_no_size(tables):
    result = compare(*(table.frame[:8] for table in tables), method="mmd", n_resamples=19, rng=0)
    assert (result.effect, result.typical_rows, result.weights) == (None, None, None)
    assert isinstance(result.pairs, pd.DataFrame)
    assert result.pairs.empty
