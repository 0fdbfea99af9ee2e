"""IDs, and other columns that give away a row's table."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lstt_core import compare, read_table
from lstt_core.base.notes import of_kind
from lstt_core.tables.identifiers import Ids
from tests.binomial import at_most
from tests.reading.helpers import measurements, plan

FILES = Path(__file__).parent / "files"


def beside(first, second, name="v", **choices):
    a, b = measurements(1, len(first)), measurements(2, len(second))
    planned = plan(a.assign(**{name: first}), b.assign(**{name: second}), **choices)
    return planned, planned.columns[-1]


def issued(rows, second_start=15_000):
    rng = np.random.default_rng(0)
    return [start + rng.choice(5000, rows, replace=False) for start in (10_000, second_start)]


@pytest.mark.parametrize("name", ["CUSTID", "policy_number", "v"])
def test_close_whole_numbers_that_never_repeat_are_left_out(name):
    planned, column = beside(*issued(400), name)
    assert (column.kind, column.used, column.ids) == ("id", False, Ids(800, 0, 0))
    assert not planned.separating


@pytest.mark.parametrize("second_start", [15_000, 12_500])
def test_sparse_ones_are_questioned(second_start):
    planned, column = beside(*issued(40, second_start))
    assert column.used
    assert "Is 'v' an ID?" in of_kind(planned.notes, "caution")[0]


def test_measurements_are_seldom_taken_for_ids():
    rng, trials, doubted = np.random.default_rng(1), 100, 0
    for spread in np.geomspace(10, 1e5, trials):
        sides = rng.normal([[10 * spread], [10.5 * spread]], spread, (2, 150)).round()
        doubted += beside(*sides)[1].ids is not None
    assert doubted <= at_most(trials, 0.005)


def test_an_id_that_repeats_within_groups_is_not_the_finding():
    result = compare(
        read_table(FILES / "repeated-id.csv"), group="treatment", n_resamples=99, rng=0
    )
    assert (result.settings["columns"], result.differs) == (["yield"], False)
    assert result.plan.columns[0].ids == Ids(distinct=6, repeated=6, shared=0)


@pytest.mark.parametrize(
    ("name", "first", "second", "used"),
    [
        ("cage", ["W1", "W2", "W3"], ["D1", "D2", "D3"], False),
        ("store_id", [1, 3], [2, 4], False),
        ("store_id", [1, 2], [2, 3], True),
        ("bird", ["tit", "jay", "owl"], ["emu", "kea", "moa"], True),
    ],
)
def test_levels_that_lie_in_one_table(name, first, second, used):
    assert beside(first * 12, second * 12, name)[1].used == used


def test_the_plan_keeps_how_ids_repeat():
    assert beside([1, 2] * 20, [2, 3] * 20, "store_id")[1].ids == Ids(3, 3, 1)
    assert beside(range(30), range(10, 40), "subject")[1].ids == Ids(40, 0, 20)
    named = measurements(0, 9).set_axis(list("rstuvwxyz"))
    assert plan(named, named).design.settings == {"paired": True}
    assert "9 row names in common" in plan(named, named[::-1]).notes[0]


@pytest.mark.parametrize(
    ("first", "second", "separates"),
    [
        ([5] * 30, [6] * 30, True),
        (["May"] * 29 + [None], ["June"] * 30, True),
        (np.linspace(0.5, 1, 30), np.linspace(1.5, 2, 30), True),
        ([1, 3, 5] * 10, [2, 4, 6] * 10, True),
        ([None] * 30, np.linspace(0.5, 1, 30), True),
        ([5] * 29 + [6], [6] * 30, False),
        (np.linspace(0.1, 1, 30), np.linspace(0.11, 1.01, 30), False),
        ([1.5, 2.5, 3.5], [4.5, 5.5, 6.5], False),
    ],
)
def test_a_column_that_alone_tells_the_tables_apart_stays_and_is_named(first, second, separates):
    planned, column = beside(first, second, "month")
    assert column.used
    assert planned.separating == (("month",) if separates else ())
    assert ["'month'" in note for note in of_kind(planned.notes, "separation")] == [
        True
    ] * separates


def test_a_value_for_each_cluster_does_not_tell_the_tables_apart():
    a, b = (
        measurements(side, 30).assign(
            school=np.arange(30) // 5 + 10 * side, mean=lambda t: t.school % 10 + t.school / 100
        )
        for side in (0, 1)
    )
    assert "mean" in plan(a, b).separating
    assert not plan(a, b, cluster="school").separating


def test_nothing_is_offered_if_no_column_would_be_left():
    assert not plan(pd.DataFrame({"v": [5] * 30}), {"v": [6] * 30}).separating
