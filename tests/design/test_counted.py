import itertools

import numpy as np
import pandas as pd
import pytest

from lstt_core import compare
from lstt_core.design import counted
from lstt_core.design.counted import standing_in
from lstt_core.findings.size import boosting
from lstt_core.stats.methods import start_run
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables
from tests.level import SHUFFLES, assert_level

KINDS = pd.DataFrame(itertools.product(["u", "v", None], [1.0, 2.0, 9.0]), columns=["c", "x"])
KINDS.loc[8, "c"] = "rare"
SHARES = np.array([30, 20, 10, 15, 10, 5, 6, 3.999, 0.001]) / 100


@pytest.fixture(autouse=True)
def few_rows(monkeypatch):
    for name, value in (("MOST_WRITTEN", 1000), ("FEWEST_ROWS", 50), ("ROWS_A_COUNT", 8)):
        monkeypatch.setattr(counted, name, value)
    monkeypatch.setattr(boosting, "FEWEST_ROWS", np.inf)


def tables(a, b):
    return KINDS.assign(n=a), KINDS.assign(n=b)


def test_the_rows_stand_for_every_case():
    counts = np.array([10**6, 0, 1, 333_333, 7, 20])
    place, cases = standing_in(counts, 4)
    np.testing.assert_array_equal(np.bincount(place, cases), counts)
    assert len(place) < 100 and (cases[place >= 4] == 1).all()


def test_the_figures_are_those_of_a_row_for_each_case(monkeypatch):
    given = tables(np.rint(3000 * SHARES), np.rint(2000 * SHARES[::-1]))
    options = {"count": "n", "n_resamples": 39, "rng": 1, "margin": 0.1}
    short = compare(*given, **options)
    monkeypatch.setattr(counted, "MOST_WRITTEN", 10**6)
    full = compare(*given, **options)
    assert short.plan.m < 100 < full.plan.m and short.test.sizes == full.test.sizes
    figures = ["differs", "distance", "mean_a", "mean_b", "low", "high", "level"]
    pd.testing.assert_frame_equal(*(one.columns[figures].sort_index() for one in (short, full)))
    assert short.plan.to_records() == full.plan.to_records()
    assert [n for n in short.notes if "Missing" in n] == [n for n in full.notes if "Missing" in n]
    assert short.equivalence.answer == full.equivalence.answer
    inside = short.in_region(0)[: len(KINDS)]
    assert short.regions["share_a"][0] == pytest.approx(given[0]["n"][inside].sum() / 3000)


def test_another_test_gets_a_row_for_each_case(monkeypatch):
    given = tables(np.rint(600 * SHARES), np.rint(600 * SHARES[::-1]))
    short = compare(*given, count="n", method="energy", n_resamples=19, rng=1)
    monkeypatch.setattr(counted, "MOST_WRITTEN", 10**6)
    full = compare(*given, count="n", method="energy", n_resamples=19, rng=1)
    np.testing.assert_array_equal(short.test.null_distribution, full.test.null_distribution)


def test_a_change_far_below_one_row_is_found_and_told_the_right_way_round():
    a = np.rint(4e6 * SHARES)
    result = compare(*tables(a, a + np.r_[[0] * 8, 150]), count="n", n_resamples=99, rng=1)
    assert result.differs and "'rare' is more common in B" in result.columns["description"]["c"]
    b = a + np.array([-5000, 0, 5000, *[0] * 6])
    found = compare(*tables(a, b), count="n", n_resamples=99, rng=1).columns.loc["x"]
    assert found["differs"] and found["description"].startswith("higher in B")
    assert found["difference"] == pytest.approx(0.01)


def test_the_level_holds(monkeypatch):
    monkeypatch.setattr(counted, "PILOTS", counted.PILOTS[:100])

    def pvalue(seed):
        given = tables(*np.random.default_rng(seed).multinomial([200_000, 30_000], SHARES))
        samples = plan_columns(TwoTables(*given), count="n").samples(counted=True)
        return start_run("tabular", samples, seed).result(SHUFFLES).pvalue

    assert_level([pvalue(seed) for seed in range(60)])
