import shlex
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from lstt_core.cli.main import main
from lstt_core.experiments.study_file import read_study
from lstt_core.scenarios.examples import EXAMPLES

QUICK = "--method mmd --trials 10 --permutations 19 --out out.csv"
SHIFT = "--scenario shift --sizes 10"
PENGUINS = "penguins.csv --group species --values Adelie Gentoo"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    EXAMPLES["penguins"].load().to_csv("penguins.csv", index=False)


def power(line):
    return CliRunner().invoke(main, ["power", *shlex.split(f"{QUICK} {line}")])


def test_a_table_gives_a_tidy_file_and_a_figure():
    result = power(f"{PENGUINS} --eta 0.1,0.2 --exclude year")
    assert result.exit_code == 0, result.output
    assert "P is Adelie (152 rows), Q is Gentoo (124)" in result.stdout
    assert "Left out 'year'" in result.stdout
    table = pd.read_csv("out.csv")
    assert table[["truth", "eta", "m", "n"]].to_numpy().tolist() == [
        ["different", 0.1, 15, 12],
        ["different", 0.2, 30, 24],
        ["same", 0.1, 15, 12],
        ["same", 0.2, 30, 24],
    ]
    assert list(table["rejections"][:2]) == [10, 10]
    assert "Plotly.newPlot" in Path("out.html").read_text(encoding="utf-8")


def test_escape_codes_in_a_table_are_printed_as_text():
    title, clear = "\x1b]0;mine\x07", "\x9b2J"
    table = pd.DataFrame({"g": [f"a{title}", "b"] * 20, "x": range(40), f"k{clear}": 1})
    table.assign(x=table["x"] % 7).to_parquet("codes.parquet")
    for flags, shown in (("--eta 0.5", "P is a�]0;mine�"), (f"--eta 0.5 --out {clear}/x", "�2J")):
        output = power(f"codes.parquet --group g {flags}").output
        assert shown in output
        assert not set(output) & set("\x1b\x07\x9b")


def test_a_scenarios_flags_reach_the_file():
    flags = "--effects 0,1 --dimension 3 --size-ratio 2 --level 0.1 --seed 7 --method energy"
    assert power(f"{SHIFT} {flags}").exit_code == 0
    assert read_study(Path("out.csv")).settings == {
        "scenario": "shift",
        "sizes": [10],
        "effects": [0, 1],
        "dimension": 3,
        "size_ratio": 2,
        "methods": ["mmd", "energy"],
        "options": {"mmd": {}, "energy": {}},
        "trials": 10,
        "n_resamples": 19,
        "levels": [0.1],
        "seed": 7,
        "target_power": None,
    }


def test_rows_needed_and_the_distribution_of_p():
    assert "MMD: about " in power("--scenario shift --target-power 0.8").stdout
    assert power("--scenario none --sizes 10 --pvalues --out p.csv").exit_code == 0
    assert len(pd.read_csv("p.csv")) == 19


def test_resuming_tells_of_another_version_only():
    assert power(SHIFT).exit_code == 0
    assert power(SHIFT).stderr == "Found 10 finished trials in out.csv.\n"
    older = pd.read_csv("out.csv").assign(trials=5, rejections=1, lstt_version="0.9.0")
    older.to_csv("out.csv", index=False)
    assert "starting 1 unfinished cell again" in power(SHIFT).stderr


def test_no_other_file_is_overwritten():
    assert power(SHIFT).exit_code == 0
    Path("report.html").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for flags, cause in (
        ("--seed 1", "other settings"),
        ("--out penguins.csv", "not a study file"),
        ("--out report.csv", "would replace 'report.html'"),
    ):
        result = power(f"{SHIFT} {flags}")
        assert (result.exit_code, cause in result.stderr) == (2, True)
    for tables in (PENGUINS, "out.csv ./penguins.csv"):
        refusal = power(f"{tables} --eta 0.1 --out penguins.csv").stderr
        assert "'penguins.csv' is an input" in refusal
        assert "delete" not in refusal
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Give a table or --scenario"),
        (f"penguins.csv {SHIFT}", "not both"),
        ("--scenario shift", "Give --sizes"),
        (PENGUINS, "Give --eta"),
        (f"{SHIFT} --eta 0.1", "--eta does not go with --scenario"),
        (f"{PENGUINS} --eta 0.1 --sizes 5", "--sizes does not go with a table"),
        (f"{PENGUINS} --eta 0.001", "use a larger η"),
        ("penguins.csv --group species --eta 0.1", "Chinstrap"),
        (f"{SHIFT},many", "'many' is not a valid integer"),
        (f"{SHIFT} --method t", "'t' is not one of"),
        (f"{SHIFT} --workers 0", "workers"),
        (f"{SHIFT} --pvalues --level 0.1", "--level does not go with --pvalues"),
        (f"{SHIFT} --out nowhere/out.csv", "cannot be written"),
        (f"{SHIFT} --out out.html", "names the CSV file"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(line, cause):
    result = power(line)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not Path("out.csv").exists()
