import numpy as np
import pandas as pd
import pytest

from lstt_core import InputError
from tests.reading.helpers import measurements, noted, plan, pvalue

A, B = measurements(1), measurements(2)
SMALLEST = 1 / 40


def column(planned, name):
    return next(column for column in planned.columns if column.name == name)


def used(planned):
    return [column.name for column in planned.used]


@pytest.fixture(scope="module")
def plain_p():
    p = pvalue(plan(A, B))
    assert p > 0.05
    return p


def test_columns_are_matched_by_name(plain_p):
    other = B[["y", "x"]].rename(columns={"y": " Y ", "x": "X"})
    assert pvalue(plan(A, other)) == plain_p
    assert used(plan({"body mass": A.x}, {"body_mass": B.x})) == ["body mass"]


def test_names_that_differ_only_in_case_within_a_table_stay_apart():
    planned = plan({"x": A.x, "X": A.y}, {"X": B.y, "x": B.x})
    assert column(planned, "X").values.tolist() == [*A.y, *B.y]


def test_a_column_on_one_side_is_set_aside(plain_p):
    planned = plan(A, B.assign(z=B.x))
    assert noted(planned, "'z'", "only in B")
    assert pvalue(planned) == plain_p
    with pytest.raises(InputError, match="only in B"):
        plan(A, B.assign(z=B.x), include=["z"])


def test_no_shared_column_lists_both_sides():
    with pytest.raises(InputError, match="A has 'x' and 'y'; B has 'u' and 'v'"):
        plan(A, B.set_axis(["u", "v"], axis=1))


@pytest.mark.parametrize("value", [0.1, "north", None, True, pd.Timestamp("2024-01-01")])
def test_a_constant_is_set_aside(value, plain_p):
    planned = plan(A.assign(c=value), B.assign(c=value), include=["c"])
    assert column(planned, "c").kind == "constant"
    assert pvalue(planned) == plain_p


def test_one_value_on_each_side_is_a_difference():
    planned = plan(A.assign(site="north"), B.assign(site="south"))
    assert noted(planned, "'south' is new in B", "'north' is only in A")
    assert pvalue(planned) == SMALLEST


def test_one_blank_cell_raises_no_alarm():
    other = A.copy()
    other.loc[3, "x"] = np.nan
    planned = plan(A, other)
    assert noted(planned, "1 cell (0 in A and 1 in B)", "No row is dropped")
    assert pvalue(planned) > 0.5


def test_blanks_in_every_second_row_are_a_difference():
    planned = plan(A, B.assign(x=B.x.where(B.index % 2 == 0)))
    assert (planned.n, column(planned, "x").missing) == (50, (0, 0.5))
    assert pvalue(planned, "aggregated") == SMALLEST


def test_a_column_blank_on_one_side_is_reported_and_the_others_are_tested():
    planned = plan(A.assign(x=None), B)
    assert noted(planned, "'x' is blank throughout A")
    assert used(planned) == ["x", "y"]
    assert pvalue(planned) == SMALLEST


def test_levels_are_pooled_and_new_ones_named():
    planned = plan({"drink": ["tea", "coffee"] * 9}, {"drink": ["Tea ", "coffee", "juice"] * 6})
    assert list(column(planned, "drink").values.cat.categories) == ["coffee", "juice", "tea"]
    assert noted(planned, "'juice' is new in B")


def test_case_keeps_its_meaning_in_short_codes():
    genes = {"gene": ["AA", "Aa", "aa"] * 5}
    assert list(column(plan(genes, genes), "gene").values.cat.categories) == ["AA", "Aa", "aa"]


def test_yes_and_no_may_be_written_differently_on_each_side():
    for other in ([True, False] * 5, [1, 0] * 5, ["Y", "n"] * 5):
        answers = column(plan({"ok": ["yes", "no"] * 5}, {"ok": other}), "ok")
        assert (answers.kind, answers.values.tolist()) == ("yes/no", ["yes", "no"] * 10)


def test_an_id_is_left_out_visibly_and_reversibly():
    a, b = A.assign(row_id=range(1, 51)), A.assign(row_id=range(51, 101))
    planned = plan(a, b)
    assert used(planned) == ["x", "y"]
    assert noted(planned, "'row_id'", "an ID")
    assert not noted(planned, "independent")
    assert pvalue(planned) > 0.5
    assert pvalue(plan(a, b, include=["ROW_ID"])) == SMALLEST


RNG = np.random.default_rng(0)
DISTINCT = RNG.choice(np.arange(2500, 6500), 100, replace=False)


@pytest.mark.parametrize(
    ("name", "cells", "kind", "is_used"),
    [
        ("mass", DISTINCT, "number", True),
        ("mass", np.sort(DISTINCT), "number", True),
        ("cell number", DISTINCT, "number", True),
        ("paid", DISTINCT, "number", True),
        ("reaction time", DISTINCT * 8, "number", True),
        ("rating", RNG.integers(1, 6, 100), "number", True),
        ("flag", RNG.integers(0, 2, 100), "yes/no", True),
        ("store_id", RNG.integers(1, 4, 100), "category", True),
        ("children", RNG.choice(["0", "1", "2", "3+"], 100), "category", True),
        ("PassengerId", DISTINCT, "id", False),
        ("n", np.arange(100), "id", False),
        ("n", RNG.permutation(100), "id", False),
        ("who", [f"P{i:03}" for i in range(100)], "id", False),
        ("who", [f"{i:05}" for i in DISTINCT], "id", False),
        ("said", [f"the bird number {i % 30} was seen" for i in range(100)], "text", False),
        ("when", pd.date_range("2024-01-01", periods=100, tz="UTC"), "date", False),
        ("when", pd.date_range("2024-01-01", periods=100).strftime("%d/%m/%Y"), "date", False),
        ("when", [f"{i % 24}:{i % 60:02}" for i in range(100)], "date", False),
        ("date", 45_000 + DISTINCT // 10, "date", False),
        ("timestamp", 1_700_000_000 + DISTINCT, "date", False),
        ("wait", pd.to_timedelta(DISTINCT, "s"), "number", True),
        ("x2", pd.array([*DISTINCT[1:], None], "Int64"), "number", True),
        ("x2", pd.array([*DISTINCT[1:], None], "int64[pyarrow]"), "number", True),
        ("tags", [[i % 3] for i in range(100)], "category", True),
    ],
)
def test_kinds(name, cells, kind, is_used):
    frame = measurements(0, 100).assign(**{name: cells})
    found = column(plan(frame[:50], frame[50:]), name)
    assert (found.kind, found.used, bool(found.reason)) == (kind, is_used, not is_used)


def test_a_lone_counting_column_is_compared():
    assert used(plan({"x": range(20)}, {"x": range(20, 40)})) == ["x"]


def test_a_date_can_be_included():
    days = pd.date_range("2024-01-01", periods=100)
    a, b = A.assign(day=days[:50]), B.assign(day=days[50:].strftime("%d %b %Y"))
    planned = plan(a, b, include=["day"])
    assert column(planned, "day").values.tolist() == days.tolist()
    assert pvalue(planned) == SMALLEST


def test_cells_that_are_not_numbers_are_counted_and_named():
    other = B.astype(object)
    other.loc[[1, 2, 3, 4], "x"] = ["n/a", "lost", "lost", np.inf]
    planned = plan(A, other)
    assert (column(planned, "x").kind, column(planned, "x").missing) == ("number", (0, 0.08))
    assert noted(planned, "4 cells", "'lost' (2)", "'n/a' (1)", "'inf' (1)")


def test_single_and_double_precision_give_the_same_numbers():
    values = column(plan({"x": np.float32([0.1, 0.2])}, {"x": [0.1, 0.2]}), "x").values
    assert values.tolist() == [0.1, 0.2, 0.1, 0.2]


def test_a_likely_code_for_missing_is_pointed_out():
    assert noted(plan(A, B.assign(x=B.x.mask(B.index < 3, -999))), "-999", "3 cells")


def test_the_users_choices_and_the_settings_that_repeat_them():
    a, b = (t.assign(grade=np.arange(50) % 4, lap="1:30", z=t.x) for t in (A, B))
    b["lap"] = "2:00"
    planned = plan(a, b, exclude=["y"], kinds={"grade": "category", "lap": "number", "z": "id"})
    assert planned.settings["kinds"] == {"x": "number", "grade": "category", "lap": "number"}
    assert set(column(planned, "lap").values) == {5400, 7200}
    assert plan(a, b, **planned.settings).settings == planned.settings
    assert plan(a, b).fingerprint != planned.fingerprint


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"columns": ["z"]}, "no column 'z'.*'x'"),
        ({"kinds": {"x": "colour"}}, "kind must be one of"),
        ({"kinds": {"site": "number"}}, "No cell of 'site' is a number"),
        ({"kinds": {"x": "yes/no"}}, "more than two values"),
        ({"exclude": ["x", "y", "site"]}, "No column is left"),
    ],
)
def test_impossible_choices(choices, message):
    with pytest.raises(InputError, match=message):
        pvalue(plan(A.assign(site="north"), B.assign(site="south"), **choices))
