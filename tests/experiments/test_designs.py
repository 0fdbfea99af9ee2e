"""A study of a table whose rows belong together, and study files of earlier releases."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from lstt_core.base.errors import InputError
from lstt_core.cli.main import main
from lstt_core.experiments.samplers import SAME, TableSampler
from lstt_core.experiments.study import CONTENDERS, Study
from lstt_core.experiments.study_file import read_study
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables
from tests.binomial import at_most

HERE = Path(__file__).parent
QUICK = "--group arm --eta 0.5 --method mmd --permutations 19 --level 0.1 --out out.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def power(table, flags):
    return CliRunner().invoke(main, ["power", str(table), *f"{QUICK} {flags}".split()])


def sampler_of(etas, **design):
    """x is the row's number. Each table has 12 classes of 3 rows, and four of them are in both."""
    rows = np.arange(72)
    classes = np.r_[np.arange(12), np.arange(8, 20)].repeat(3)
    table = pd.DataFrame({"x": rows + 0.5, "class": classes, "pupil": rows % 36, "ward": rows % 18})
    plan = plan_columns(TwoTables(table[:36], table[36:]), ["x"], **design)
    return table, TableSampler.of("t", plan, etas)


@pytest.mark.parametrize("design", [{"cluster": "class"}, {"paired": "pupil"}])
def test_whole_units_are_drawn_and_mixed(design):
    table, sampler = sampler_of((0.5,), **design)
    (unit,) = design.values()
    for point in sampler.points:
        drawn = sampler.draw(point, seed=1)
        rows = drawn.pooled[:, 0].astype(int)
        assert (drawn.m, drawn.n) == (point.m, point.n) == (18, 18)
        assert sorted(rows) == list(np.flatnonzero(table[unit].isin(table[unit][rows])))
        assert (rows[:18].max() >= 36) == (point.truth == SAME)
        parts = 2 * table[unit][rows] + (rows >= 36)
        for shuffle in (drawn.design.rows(1, index) for index in range(3)):
            assert set(parts.iloc[shuffle.a]).isdisjoint(parts.iloc[shuffle.b])


@pytest.mark.parametrize(
    ("design", "eta"), [({"cluster": "class"}, 0.17), ({"within": "ward"}, 0.06)]
)
def test_every_test_runs_on_the_least_share(design, eta):
    study = Study(sampler_of((eta,), **design)[1], tuple(CONTENDERS), n_resamples=19)
    assert {len(study.trial(cell, index)) for cell in study.cells for index in range(2)} == {1}
    with pytest.raises(InputError, match="use a larger η"):
        sampler_of((eta - 0.01,), **design)


def test_the_command_reads_the_design_and_free_rows_raise_false_alarms():
    rng, school = np.random.default_rng(0), np.arange(20).repeat(40)
    score = rng.normal(rng.normal(size=20)[school], 0.1)
    table = pd.DataFrame({"arm": school % 2, "school": [f"S{i}" for i in school], "score": score})
    table.to_csv("large.csv", index=False)

    def alarms(flags):
        Path("out.csv").unlink(missing_ok=True)
        result = power("large.csv", f"--trials 20 {flags}")
        assert result.exit_code == 0, result.output
        return read_study(Path("out.csv"))

    read, named, free = alarms(""), alarms("--cluster school"), alarms("--independent")
    assert read.settings == named.settings and read.settings["design"] == {"cluster": "school"}
    assert read.table["rejections"].max() <= at_most(20, 0.1) < free.table["rejections"][0]
    refusal = power("large.csv", "--trials 20").stderr
    assert 'design is {} there and {"cluster": "school"} here' in refusal


@pytest.mark.parametrize(
    ("change", "flags", "resumes"),
    [
        ({}, "", True),
        ({}, "--independent", True),
        ({}, "--cluster school", False),
        ({}, "--exclude score", False),
        ({}, "--include remark", False),
        ({"score": lambda table: table["score"] + 1}, "", False),
    ],
)
def test_a_file_of_a_release_goes_on_with_its_columns_and_free_rows(change, flags, resumes):
    pd.read_csv(HERE / "schools.csv").assign(**change).to_csv("schools.csv", index=False)
    shutil.copy(HERE / "version-1-schools.csv", "out.csv")
    old = read_study(Path("out.csv"))
    for _ in range(2):
        result = power("schools.csv", f"--trials 10 {flags}")
        assert result.exit_code == (0 if resumes else 2), result.output
    new = read_study(Path("out.csv"))
    assert new.settings == old.settings and len(new.table) == 1 + resumes
    pd.testing.assert_frame_equal(new.table[:1], old.table)


def test_a_code_that_now_counts_as_missing_does_not_stop_a_study():
    table = pd.read_csv(HERE / "schools.csv")
    table.loc[::9, "score"], table.loc[1, "score"] = -999, np.nan
    table.to_csv("schools.csv", index=False)
    old = (HERE / "version-1-schools.csv").read_text("utf-8")
    Path("out.csv").write_text(
        old.replace('e"", ""dr', 'e"", ""score is missing"", ""dr', 1), "utf-8"
    )
    assert "can only check" in power("schools.csv", "--trials 10").stderr


def test_a_column_that_is_now_encoded_otherwise_does_not_stop_a_study():
    old = (HERE / "version-1-schools.csv").read_text("utf-8")
    changed = old.replace('""score"", ', '""score"", ""score is missing"", ').replace(
        "080c", "0000"
    )
    Path("out.csv").write_text(changed, "utf-8")
    assert "can only check" in power(HERE / "schools.csv", "--trials 10").stderr
    assert list(read_study(Path("out.csv")).table["lstt_version"] == "1.1.0") == [True, False]
