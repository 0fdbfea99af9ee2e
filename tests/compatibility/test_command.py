import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from tests.compatibility.internals import lstt_command
from tests.compatibility.release import STORED, assert_same_comparison, stored

STUDIES = stored("studies")


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def study(path):
    return pd.read_csv(path).drop(columns="lstt_version")


@pytest.mark.parametrize(
    "case", stored("comparisons")["command"], ids=lambda case: case["result"]["method"]
)
def test_compare_prints_the_stored_json(case):
    assert_same_comparison(json.loads(lstt_command(*case["arguments"]).stdout), case["result"])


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
def test_a_half_finished_study_resumes_to_the_same_file(name):
    half, whole = f"study-{name}-half.csv", study(f"study-{name}.csv")
    assert 0 < study(half)["trials"].sum() < whole["trials"].sum()
    assert lstt_command(*STUDIES[name], "--workers", 1, "--out", half).exit_code == 0
    pd.testing.assert_frame_equal(study(half), whole)


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_from_its_start(name, tmp_path):
    assert lstt_command(*STUDIES[name], "--out", tmp_path / "new.csv").exit_code == 0
    pd.testing.assert_frame_equal(study(tmp_path / "new.csv"), study(f"study-{name}.csv"))
    assert (tmp_path / "new.html").is_file()


def test_a_finished_study_needs_no_scheduler():
    scheduler = ["--scheduler", "tcp://127.0.0.1:8786"]
    assert lstt_command(*STUDIES["table"], *scheduler, "--out", "study-table.csv").exit_code == 0


def test_the_flags_of_app_through_the_module():
    flags = ["--port", "8600", "--address", "127.0.0.1", "--no-browser", "--help"]
    command = [sys.executable, "-m", "lstt_core.cli", "app", *flags]
    assert subprocess.run(command, capture_output=True, cwd=STORED.parents[2]).returncode == 0
