"""The first line is right with no option given, or says that there is no verdict."""

import html
import io

import numpy as np
import pandas as pd
import pytest

from benchmarks.periods import SERIES
from lstt_core import InputError, NoVerdictWarning, compare, compare_groups
from tests.compatibility.internals import lstt_command
from tests.frames import measurements, python_code
from tests.real_tables import real
from tests.tables.test_signs import remembering, schools

QUICK = {"n_resamples": 199, "rng": 1}
PATIENTS = (
    "arm,outcome,patients\ndrug,better,71\ndrug,worse,29\nplacebo,better,48\nplacebo,worse,52\n"
)


def media(result):
    pages = str(result), result.to_html(), result._repr_html_()
    return [" ".join(html.unescape(page).split()) for page in pages]


def test_a_clear_sign_is_used_and_told_and_the_settings_repeat_it():
    a, b = schools(6)
    result = compare(a, b, **QUICK)
    assert (result.design, result.decided) == ({"cluster": "school"}, True)
    assert result.left_out == {"school": "it names the clusters"}
    assert result.pvalue == compare(a, b, cluster="school", **QUICK).pvalue
    assert result.pvalue == compare(a, b, **result.settings).pvalue
    for text in media(result):
        assert "12 whole clusters" in text and "lies in one table" in text
        assert "independent=True" in text
    free = compare(a, b, independent=True, **QUICK)
    assert (free.design, free.settings["independent"], free.differs) == ({}, True, True)
    with pytest.raises(InputError, match="cannot be combined"):
        compare(a, b, independent=True, cluster="school")


def test_a_doubt_that_matters_gives_no_verdict_but_one_question(tmp_path):
    table = pd.read_csv(io.StringIO(PATIENTS))
    with pytest.warns(NoVerdictWarning):
        result = compare(table, group="arm", **QUICK)
        assert compare(table, group="arm", **result.settings).to_dict() == result.to_dict()
    assert (result.decided, result.differs, result.to_dict()["decided"]) == (False, False, False)
    assert str(result).startswith("No verdict") and 0 < result.pvalue <= 1
    for text in media(result):
        assert "Does 'patients' count the cases" in text and "count='patients'" in text
    assert "52% against 29%" in str(result)
    assert compare(table, group="arm", count="patients", **QUICK).differs
    (tmp_path / "t.csv").write_text(PATIENTS)
    gate = "compare", tmp_path / "t.csv", "--group", "arm", "--seed", 1, "--fail-on-difference"
    assert lstt_command(*gate).exit_code == 2
    assert lstt_command(*gate, "--count", "patients").exit_code == 3


def test_a_doubt_that_does_not_matter_reports_the_larger_p():
    level = remembering(0.5, 600)
    a, b = (pd.DataFrame({"level": half - half.mean()}) for half in np.split(level, 2))
    b += 0.4
    result = compare(a, b, **QUICK)
    both = [compare(a, b, **said, **QUICK) for said in ({"independent": True}, {"time": True})]
    assert result.differs and both[0].pvalue < both[1].pvalue == result.pvalue
    assert "the same either way" in " ".join(result.notes)


def test_a_trend_is_a_change_and_a_slow_wander_is_not():
    table = real("ggplot2/economics")
    result = compare(table[table["date"] < "1990"], table[table["date"] >= "1990"], **QUICK)
    assert result.differs and "throughout" in result.verdict()
    assert set(result.columns.index[result.columns["differs"]]) == {"pop", "pce"}
    assert "cannot be trusted" not in str(result)
    walk = pd.DataFrame({"level": remembering(1.0)})
    with pytest.warns(NoVerdictWarning):
        result = compare(walk[:200], walk[200:], time=True, **QUICK)
    assert not (result.decided or result.columns["differs"].any())


def test_a_memory_too_long_for_blocks_is_judged_by_its_model():
    table = pd.DataFrame(SERIES["0.8 at lag 7"](np.random.default_rng(0), 360), columns=[*"xyz"])
    a, b = table[:180], table[180:]
    result = compare(a, b.assign(y=b["y"] + 3), time=True, **QUICK)
    assert result.differs and "simulated" in result.verdict() and "trusted" not in str(result)
    found = result.columns.iloc[0]
    assert found.name == "y" and found["differs"] and 1 < found["low"] < found["high"] < 5
    assert compare(a, b.assign(y=b["y"] + 3), **result.settings).to_dict() == result.to_dict()
    assert all("simulated" in text for text in media(result))


def test_the_verdict_says_what_it_covers_and_offers_to_match_two_names():
    a, b = measurements(1), measurements(2)
    b = b.assign(weight=b["weight"] + 30).rename(columns={"weight": "weight_kg"})
    result = compare(a, b, **QUICK)
    assert f"in {a.shape[1] - 1} of {a.shape[1] + 1} columns" in str(result).splitlines()[0]
    assert all("rename={'weight_kg': 'weight'}" in text for text in media(result))
    matched = compare(a, b, rename={"weight_kg": "weight"}, **QUICK)
    exec(python_code(matched), scope := {"a": a, "b": b})
    assert matched.differs and scope["result"].pvalue == matched.pvalue


def test_groups_read_their_design_too():
    result = compare_groups(real("datasets/ChickWeight"), "Diet", reference=1, rng=1)
    assert result.design == {"cluster": "Chick"} and "lies in one table" in media(result)[0]
    assert set(result.comparisons["column"]) <= {"weight", "Time"}
    table = pd.read_csv(io.StringIO(PATIENTS + "none,better,20\nnone,worse,80\n"))
    with pytest.warns(NoVerdictWarning):
        result = compare_groups(table, "arm", rng=1)
    assert not result.decided and "--count patients" in str(result)
    assert compare_groups(table, "arm", count="patients", rng=1).comparisons["differs"].all()
