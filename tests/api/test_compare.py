import itertools
import json
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lstt_core import Comparison, InputError, compare, lstt, read_table
from lstt_core.base.work import interruptible
from lstt_core.findings import two_tables as stages
from lstt_core.findings.two_tables import Job
from lstt_core.stats.methods import METHODS, start_run
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables
from tests.compatibility.release import assert_choices_hold, assert_same_question, strict_json
from tests.frames import figure_of, measurements, quick

A, B = measurements(1), measurements(2) + np.array([3, 0])
HERE = Path(__file__).parent


@pytest.mark.parametrize("method", METHODS)
def test_p_is_the_joint_tests_and_the_settings_repeat_the_run(method):
    result = compare(A, B, method=method, n_resamples=39, rng=np.random.default_rng(5))
    run = start_run(method, plan_columns(TwoTables(A, B)).samples(), result.seed)
    assert result.pvalue == run.result(39).pvalue
    assert result.test.statistic == pytest.approx(run.observed)
    stored = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert compare(A, B, **stored["settings"]).to_dict() == stored


def test_the_classic_test_takes_its_own_settings():
    options = {"sigma_scale": [0.7, 1.4], "lam": 0.1, "n_resamples": 39, "rng": 2}
    result = compare(A, B, method="classic", **options)
    assert result.test.statistic == pytest.approx(lstt(A, B, **options).statistic)


def test_a_version_1_record_still_means_the_same():
    stored = json.loads((HERE / "comparison-v1.json").read_text("utf-8"))
    table = read_table(HERE / stored["source"]["files"][0]["name"]).frame
    groups = table.pop(stored["source"]["group"])
    a, b = (table[groups == value] for value in stored["source"]["values"])
    now = strict_json(compare(a, b, names=stored["names"], **stored["settings"]))
    assert_same_question(now, stored | {"source": None})
    assert_choices_hold(now, **stored["settings"])


def test_an_interrupted_job_goes_on_to_the_same_result():
    job, seen = Job(plan_columns(TwoTables(A, B)), n_resamples=600, rng=1), []

    def interrupt(done, total):
        seen.append((done, total))
        if len(seen) % 3 == 0:
            raise KeyboardInterrupt

    assert job.forecast() > 0
    for _ in range(10):
        with pytest.raises(KeyboardInterrupt):
            while True:
                job.finish(progress=interrupt)
    assert seen == sorted(seen)
    assert seen[-1] == (job.total, job.total)
    assert job.forecast() == 0
    assert str(Comparison.of(job.result())) == str(quick(A, B, n_resamples=600))


def test_large_tables_are_forecast_from_a_pilot_that_leaves_the_result_alone(monkeypatch):
    monkeypatch.setattr(stages, "PILOT_CELLS", 0)
    monkeypatch.setattr(stages, "PILOT_ROWS", 30)
    sizes = []
    monkeypatch.setattr(stages, "start_run", lambda *a: sizes.append(a[1].m) or start_run(*a))
    job = Job(plan_columns(TwoTables(A, B)), n_resamples=199, rng=1)
    assert job.forecast() > 0
    assert sizes == [15]
    assert Comparison.of(job.result()).to_dict() == quick(A, B).to_dict()


def test_small_tables_get_a_verdict_but_no_effect():
    result = quick(A[:4], B[:30])
    assert 0 < result.pvalue <= 1
    assert result.effect is result.weights is result.typical_rows is None
    assert result.pairs.empty
    assert "at least 10 rows" in result.to_html()
    assert result.to_dict()["effect"] is None


def test_not_rejecting_is_never_worded_as_the_same():
    text = str(quick(A, measurements(2), names=("May", "June")))
    assert text.startswith("No difference found between May and June")
    assert "same" not in text
    assert str(quick(A, B, n_resamples=9)).startswith("No verdict on A and B: too few shuffles")


def test_the_level_decides_what_differs():
    lax, strict = (quick(A, B, level=level) for level in (0.5, 0.001))
    assert lax.pvalue == strict.pvalue
    assert lax.differs and lax.columns["differs"].any()
    assert not strict.differs and not strict.columns["differs"].any()


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (("a.csv", B), {}, "read_table"),
        ((A, None), {}, "0 rows"),
        ((A[:1], B), {}, "1 row"),
        ((A, B), {"level": 5}, "between 0 and 1"),
        ((A, B), {"n_resamples": 0}, "n_resamples"),
        ((A, B), {"method": "t"}, "method must be one of"),
        ((A, B), {"sigma": 1}, "no setting sigma"),
        ((A, B), {"names": "ab"}, "two different names"),
        ((A, B), {"names": ("x", "x")}, "two different names"),
        ((A, B), {"columns": ["age"]}, "age"),
        ((A * 0, B * 0), {}, "No column is left"),
    ],
)
def test_bad_input_names_its_cause(arguments, keywords, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments, **keywords)


CELLS = {
    "normal": lambda rng, rows: rng.normal(rng.integers(3), 1, rows),
    "huge": lambda rng, rows: 1e12 + rng.integers(0, 40, rows) * rng.integers(3),
    "minute": lambda rng, rows: rng.normal(rng.integers(3), 1, rows) * 1e-200,
    "rare": lambda rng, rows: (rng.random(rows) < 0.05) * rng.random(rows),
    "flag": lambda rng, rows: rng.random(rows) < rng.random(),
    "levels": lambda rng, rows: rng.choice(list("abcdefghij")[: rng.integers(1, 11)], rows),
    "date": lambda rng, rows: pd.to_datetime(
        rng.integers(0, 10 ** rng.integers(1, 9), rows), unit="s"
    ),
}


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=3),
    st.tuples(*[st.sampled_from([2, 10, 12, 40])] * 2),
    st.integers(0, 10**6),
)
def test_any_tables_give_a_whole_result_or_a_clear_refusal(kinds, sizes, seed):
    rng = np.random.default_rng(seed)

    def table(rows):
        frame = pd.DataFrame({f"c{j}": CELLS[kind](rng, rows) for j, kind in enumerate(kinds)})
        return frame.mask(rng.random(frame.shape) < rng.choice([0, 0, 0.3, 0.9, 1], len(kinds)))

    a, b = map(table, sizes)
    try:
        result = quick(a, b, include=list(a.columns), n_resamples=19, level=0.5)
    except InputError as error:
        assert "No column is left" in str(error)
        return
    json.dumps(result.to_dict(), allow_nan=False)
    assert "nan" not in str(result).lower()
    assert result.columns["pvalue"].is_monotonic_increasing
    for finding in result.findings:
        assert figure_of(result, finding).data
    if result.effect is not None:
        assert 0 <= result.effect.low <= result.effect.size <= result.effect.high <= 1
        assert result.plot_map().data


def test_a_job_that_is_stopped_inside_its_steps_goes_on_to_the_same_result():
    job, checks = Job(plan_columns(TwoTables(A, B)), n_resamples=39, rng=1), itertools.count()
    stops = set()

    def check():
        if next(checks) == limit:
            raise KeyboardInterrupt

    # Each attempt gets a little further than the last.
    for limit in itertools.count(0, 3):  # noqa: B007
        checks = itertools.count()
        try:
            with interruptible(check):
                result = Comparison.of(job.result())
            break
        except KeyboardInterrupt as stop:
            stops.add(traceback.extract_tb(stop.__traceback__)[-3].name)
    assert len(stops) > 2
    assert result.to_dict() == compare(A, B, n_resamples=39, rng=1).to_dict()
