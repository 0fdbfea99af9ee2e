import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lstt_core.base.errors import InputError
from lstt_core.base.workers import Workers
from lstt_core.experiments.rows_needed import SCOUT_TRIALS
from lstt_core.experiments.run import StudyRun
from lstt_core.experiments.samplers import ScenarioSampler, TableSampler
from lstt_core.experiments.study import PVALUE_LEVELS, Study
from lstt_core.experiments.study_file import finish, read_study, resume, study_csv
from lstt_core.samples.samples import as_samples
from lstt_core.samples.variables import Feature
from lstt_core.version import __version__
from tests.experiments.studies import completed, resumed, small_study

HERE = Path(__file__).parent
TABLE = as_samples(np.arange(40) % 17, np.arange(60) % 23)
# Stopped halfway by version 1. These files are never to be rewritten.
FROZEN = {
    "scenario": Study(ScenarioSampler("shift", (10, 20)), ("classic", "mmd"), 16, 19, seed=1),
    "table": Study(TableSampler("table", TABLE, (0.2, 0.5)), ("energy",), 40, 19, (0.3,), seed=1),
}


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "study.csv"
    path.write_bytes(study_csv(completed(small_study())))
    return path


@pytest.mark.parametrize("name", FROZEN)
def test_a_version_1_file_resumes_to_the_table_of_an_unbroken_run(name, tmp_path):
    study, path = FROZEN[name], tmp_path / "study.csv"
    shutil.copy(HERE / f"version-1-{name}.csv", path)
    half = completed(replace(study, trials=study.trials // 2)).table()
    assert list(read_study(path).table["rejections"]) == list(half["rejections"])
    finish(resumed(study, path), path, Workers())
    assert path.read_bytes() == study_csv(completed(study))


def test_another_versions_finished_cells_stay_and_its_unfinished_ones_start_again(saved):
    study, fresh, told = small_study(), pd.read_csv(saved), []
    # No run gives these counts, so it shows which of them last.
    versions = ["0.8.0", "0.9.0", "0.9.0", __version__]
    mixed = fresh.assign(trials=[25, 25, 10, 10], rejections=[25, 24, 0, 0], lstt_version=versions)
    mixed.to_csv(saved, index=False)
    run = resume(study, saved, told.append)
    assert [count.trials for count in run.counts.values()] == [25, 25, 0, 10]
    assert "those of 0.8.0 and 0.9.0" in told[-1]
    assert "Keeping 2 finished cells from then, and starting 1 unfinished cell again." in told[-1]

    finish(run, saved, Workers())
    table = read_study(saved).table
    assert list(table["lstt_version"]) == ["0.8.0", "0.9.0", __version__, __version__]
    assert list(table["rejections"][:3]) == [25, 24, fresh["rejections"][2]]
    assert resumed(study, saved).finished


def test_a_size_that_a_search_has_passed_counts_as_finished(tmp_path):
    study, path = small_study((5, 10, 80), ("mmd",), target_power=0.9), tmp_path / "study.csv"
    path.write_bytes(study_csv(completed(study)))
    older = pd.read_csv(path).assign(trials=SCOUT_TRIALS, rejections=[1, 2, 18], lstt_version="0.9")
    older.to_csv(path, index=False)
    trials = [count.trials for count in resumed(study, path).counts.values()]
    assert trials == [SCOUT_TRIALS, SCOUT_TRIALS, 0]


@pytest.mark.parametrize(
    "study",
    [
        small_study(levels=PVALUE_LEVELS),
        small_study(target_power=0.5),
        Study(ScenarioSampler("shift", (5,), (0.1 + 0.2, 1e-7)), ("mmd",), 3, 19, seed=2**70),
        Study(TableSampler('=1+1,"\n', TABLE, (1 / 3, 1)), ("mmd",), 3, 19),
    ],
)
def test_any_unfinished_study_comes_back_as_it_was(study, tmp_path):
    run, path = StudyRun(study), tmp_path / "study.csv"
    for _ in range(3):
        run.extend_for(0, run.total)
    path.write_bytes(study_csv(run))
    assert resumed(study, path).counts == run.counts
    assert read_study(path).settings == study.settings
    assert not pd.read_csv(path)["data"][0].startswith("=")


def test_finished_cells_are_on_disk_at_once_and_the_rest_after_an_interruption(tmp_path):
    study, path = small_study(), tmp_path / "study.csv"

    def interrupt(done, total):
        if done == 25:
            assert resumed(study, path).done == 25
        if done == 35:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        finish(StudyRun(study), path, Workers(), interrupt)
    assert resumed(study, path).done == 35
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seed": 4}, "seed is 3 there and 4 here"),
        ({"trials": 50}, "trials is 25 there"),
        ({"n_resamples": 39}, "n_resamples"),
        ({"levels": (0.1,)}, "levels"),
        ({"methods": ("mmd",)}, "methods"),
        ({"sampler": ScenarioSampler("shift", (10, 30), dimension=3)}, "dimension"),
        ({"sampler": ScenarioSampler("shift", (10, 40))}, "sizes"),
        ({"sampler": FROZEN["table"].sampler}, "it is of a scenario"),
    ],
)
def test_other_settings_are_refused(saved, changes, cause):
    with pytest.raises(InputError, match=cause):
        resumed(replace(small_study(), **changes), saved)


@pytest.mark.parametrize(
    "change", [{"pooled": TABLE.pooled + np.eye(100, 1)}, {"encoding": (Feature("x1", scale=2.0),)}]
)
def test_one_changed_cell_or_weight_makes_another_table(change):
    sampler = TableSampler("table", replace(TABLE, **change), (0.2, 0.5))
    with pytest.raises(InputError, match="its table, groups or columns differ"):
        resumed(replace(FROZEN["table"], sampler=sampler), HERE / "version-1-table.csv")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda rows: rows.assign(format_version=2), "format version 2"),
        (lambda rows: rows.assign(rejections=26), "damaged"),
        (lambda rows: rows.assign(trials=26), "damaged"),
        (lambda rows: rows.assign(trials="many"), "damaged"),
        (lambda rows: rows.assign(rejections=0.5), "damaged"),
        (lambda rows: rows.assign(m=11), "damaged"),
        (lambda rows: pd.concat([rows, rows.tail(1)]), "damaged"),
        (lambda rows: pd.concat([rows, rows]), "damaged"),
        (lambda rows: rows.assign(settings=["3", None, None, None]), "damaged"),
        (lambda rows: rows[["m", "n"]], "not a study file"),
    ],
)
def test_a_damaged_file_is_refused(saved, damage, cause):
    damage(pd.read_csv(saved)).to_csv(saved, index=False)
    with pytest.raises(InputError, match=cause):
        resumed(small_study(), saved)


def test_random_bytes_are_refused(saved):
    for seed in range(20):
        saved.write_bytes(np.random.default_rng(seed).bytes(1 + seed**2))
        with pytest.raises(InputError, match="not a study file"):
            resumed(small_study(), saved)


def test_a_file_sorted_in_a_spreadsheet_still_opens(saved):
    pd.read_csv(saved)[::-1].to_csv(saved, index=False)
    assert resumed(small_study(), saved).finished
