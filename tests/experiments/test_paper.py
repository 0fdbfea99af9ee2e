"""The stored results of the paper's experiment."""

import pytest
from click.testing import CliRunner

from benchmarks.paper import ETAS, METHODS, SEED, SHUFFLES, TRIALS, arguments
from lstt_core.cli.main import main
from lstt_core.experiments import paper
from lstt_core.experiments.samplers import DIFFERENT, SAME, share_of
from lstt_core.experiments.study_file import read_study
from tests.binomial import at_most

each_set = pytest.mark.parametrize("data_set", paper.DATA_SETS)


@each_set
def test_the_results_are_complete_and_from_the_stated_command(data_set):
    saved = paper.stored_results()[data_set]
    table, settings = saved.table, saved.settings
    assert (settings["seed"], settings["n_resamples"]) == (SEED, SHUFFLES)
    assert set(zip(table["truth"], table["eta"], table["method"], strict=True)) == {
        (truth, eta, method)
        for truth in (SAME, DIFFERENT)
        for eta in ETAS[data_set]
        for method in METHODS
    }
    assert (table["trials"] == TRIALS).all()
    for row in table.itertuples():
        assert [row.m, row.n] == [share_of(rows, row.eta) for rows in settings["group_sizes"]]


@each_set
def test_the_level_holds(data_set):
    table = paper.stored_results()[data_set].table
    for _, curve in table[table["truth"] == SAME].groupby("method"):
        assert curve["rejections"].sum() <= at_most(curve["trials"].sum(), 0.05)


@each_set
def test_every_curve_is_seen_falling_toward_zero(data_set):
    table = paper.stored_results()[data_set].table
    for _, curve in table[table["truth"] == DIFFERENT].groupby("method"):
        accepted = 1 - curve.sort_values("eta")["rejection_rate"].to_numpy()
        assert accepted[0] > 0.5
        assert accepted[-1] < 0.1


def test_the_command_still_gives_a_stored_point(shared_data, tmp_path):
    eta, out = ETAS["heart"][1], tmp_path / "heart.csv"
    result = CliRunner().invoke(main, arguments(shared_data / "benchmarks" / out.name, (eta,), out))
    assert result.exit_code == 0, result.output
    stored = paper.stored_results()["heart"].table
    expected = stored[stored["eta"] == eta]
    assert list(read_study(out).table["rejections"]) == list(expected["rejections"])
