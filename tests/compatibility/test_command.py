import json
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from lstt_core import __version__
from tests.compatibility.internals import lstt_command
from tests.compatibility.release import STORED, assert_choices_hold, assert_same_question, stored

STUDIES = stored("studies")
CELL = ["data", "method", "truth", "m", "n", "eta", "effect", "level"]
# What the flags of each stored command ask of the column plan, by its method.
CHOICES = {
    "classic": {"columns": ["height", "weight"]},
    "mmd": {"include": ["visit date"], "exclude": ["smoker"], "kinds": {"ward": "category"}},
}
FILE_FLAGS = """--columns --date-order --decimal --encoding --exclude --group --header --include
    --kind --level --method --missing --no-header --no-pad-rows --no-row-names --pad-rows
    --permutations --quote --row-names --seed --separator --sheet --skip-footer --skip-rows
    --workers"""
COMPARISON_FLAGS = """--cluster --count --fail-on-difference --json --paired --paired-rows --report
    --time --time-rows --within"""
FLAGS = {
    "compare": f"{COMPARISON_FLAGS} --details --fail-above --summary --values --weights",
    "groups": f"{COMPARISON_FLAGS} --every --reference",
    "power": """--dimension --effects --eta --out --pvalues --scenario --scheduler --size-ratio
        --sizes --target-power --trials --values""",
}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_is_still_offered(command):
    offered = re.findall(r"--[a-z-]+", lstt_command(command, "--help").stdout)
    assert set(offered) >= {*FILE_FLAGS.split(), *FLAGS[command].split()}


@pytest.mark.parametrize(
    "case", stored("comparisons")["command"], ids=lambda case: case["result"]["method"]
)
def test_compare_asks_the_same(case):
    fresh, old = json.loads(lstt_command(*case["arguments"]).stdout), case["result"]
    assert_same_question(fresh, old)
    assert_choices_hold(fresh, **CHOICES.get(old["method"], {}))
    assert fresh["source"].items() >= old["source"].items()


def test_compare_writes_files_and_gates():
    gate = ["--method", "mmd", "--permutations", "59", "--seed", "3", "--fail-on-difference"]
    files = ["--report", "r.html", "--weights", "w.csv"]
    assert (
        lstt_command("compare", "arms.csv", "--group", "drink", "--values", "tea", "tea").exit_code
        == 2
    )
    assert lstt_command("compare", "before.csv", "before.csv", *gate).exit_code == 0
    assert (
        lstt_command(
            "compare", "before.csv", "after.csv", *gate, *files, "--level", "0.5"
        ).exit_code
        == 3
    )
    weights = pd.read_csv("w.csv")
    assert (len(weights), list(weights.columns[:2])) == (89, ["table", "row"])
    assert weights.dtypes.iloc[2:4].tolist() == [float, float]
    with open("r.html", encoding="utf-8") as report:  # noqa: PTH123
        assert "<html" in report.read(1000)


@pytest.mark.parametrize("name", ["scenario", "table"])
def test_a_study_keeps_its_finished_cells_and_starts_a_begun_one_again(name):
    path = f"study-{name}-half.csv"
    old = pd.read_csv(path)
    finished = old["trials"] == old["trials"].max()
    assert finished.tolist() == [True] * (len(old) - 1) + [False]
    # A count that these trials did not give, so that going on from it would show.
    old.loc[~finished, "rejections"] += 1
    old.to_csv(path, index=False, encoding="utf-8-sig")
    assert lstt_command(*STUDIES[name], "--workers", 1, "--out", path).exit_code == 0
    assert lstt_command(*STUDIES[name], "--workers", 1, "--out", "new.csv").exit_code == 0
    resumed, new = pd.read_csv(path), pd.read_csv("new.csv")
    counts, kept = [*CELL, "trials", "rejections", "lstt_version"], finished.sum()
    pd.testing.assert_frame_equal(resumed[counts][:kept], old[counts][:kept])
    pd.testing.assert_frame_equal(resumed[counts][kept:], new[counts][kept:])
    assert set(new["lstt_version"]) == {__version__}


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_from_its_start_has_the_same_form(name, tmp_path):
    assert lstt_command(*STUDIES[name], "--out", tmp_path / "new.csv").exit_code == 0
    new, old = pd.read_csv(tmp_path / "new.csv"), pd.read_csv(f"study-{name}.csv")
    assert set(new) >= set(old)
    assert (tmp_path / "new.html").is_file()
    # Which sizes a search for the rows needed visits depends on its counts.
    cells = slice(1 if name == "rows" else None)
    pd.testing.assert_frame_equal(new[[*CELL, "trials"]][cells], old[[*CELL, "trials"]][cells])


def test_a_finished_study_needs_no_scheduler():
    scheduler = ["--scheduler", "tcp://127.0.0.1:8786"]
    assert lstt_command(*STUDIES["table"], *scheduler, "--out", "study-table.csv").exit_code == 0


def test_the_flags_of_app_through_the_module():
    flags = ["--port", "8600", "--address", "127.0.0.1", "--no-browser", "--help"]
    command = [sys.executable, "-m", "lstt_core.cli", "app", *flags]
    assert subprocess.run(command, capture_output=True, cwd=STORED.parents[2]).returncode == 0
