import json
from unittest.mock import Mock

import pandas as pd
import pytest
from click.testing import CliRunner

from lstt_core import compare, read_table
from lstt_core.cli.main import main
from tests.frames import measurements


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables = {"a": measurements(1), "b": measurements(2), "c": measurements(3) + 9}
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    everything = pd.concat(table.assign(batch=name, site="x") for name, table in tables.items())
    everything.to_csv("all.csv", index=False)


def run(words):
    return CliRunner().invoke(main, ["compare", "--permutations", "99", *words.split()])


def test_text_and_json_are_the_librarys():
    expected = compare(read_table("a.csv"), read_table("c.csv"), n_resamples=99, rng=7)
    assert run("a.csv c.csv --seed 7").stdout == f"{expected}\n"
    printed = json.loads(run("a.csv c.csv --seed 7 --json").stdout)
    assert printed == expected.to_dict()
    assert (printed["format_version"], printed["method"]) == (1, "tabular")


def test_one_table_with_groups_equals_two_files():
    flags = "--seed 3 --json --method energy --level 0.1 --exclude weight"
    split = json.loads(run(f"all.csv --group batch --values a b {flags}").stdout)
    apart = json.loads(run(f"a.csv b.csv {flags}").stdout)
    assert (split["statistic"], split["settings"]) == (apart["statistic"], apart["settings"])
    assert (split["level"], split["settings"]["columns"]) == (0.1, ["height"])


def test_a_difference_fails_only_on_request():
    assert run("a.csv c.csv --seed 1").exit_code == 0
    assert run("a.csv c.csv --seed 1 --fail-on-difference").exit_code == 3
    assert run("a.csv a.csv --seed 1 --fail-on-difference").exit_code == 0


def test_the_size_gate_goes_by_the_lower_end():
    effect = json.loads(run("a.csv c.csv --seed 1 --json").stdout)["effect"]
    assert run(f"a.csv c.csv --seed 1 --fail-above {effect['low'] - 0.001}").exit_code == 3
    assert run(f"a.csv c.csv --seed 1 --fail-above {effect['low'] + 0.001}").exit_code == 0
    assert run("a.csv b.csv --seed 1 --fail-above 0").exit_code == 0


def test_a_size_gate_that_could_never_fail_is_refused():
    measurements(1, 8).to_csv("few.csv", index=False)
    done = run("a.csv few.csv --fail-above 0.1")
    assert done.exit_code == 2 and "at least 10 rows" in done.stderr


def test_files_are_written_even_on_a_failing_exit_and_json_stays_clean(tmp_path):
    done = run("a.csv c.csv --seed 1 --json --report r.html --weights w.csv --fail-on-difference")
    assert done.exit_code == 3
    assert json.loads(done.stdout)["differs"]
    assert "a.csv and c.csv differ" in (tmp_path / "r.html").read_text("utf-8")
    assert len(pd.read_csv("w.csv")) == 120


def test_a_second_run_replaces_its_own_files():
    for _ in range(2):
        assert run("a.csv c.csv --report r.txt --weights w.csv --summary s.csv").exit_code == 0
    assert pd.read_csv("s.csv")["column"].tolist() == ["height", "weight"]


def test_a_closed_pipe_loses_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr("lstt_core.cli.compare.say", Mock(side_effect=BrokenPipeError))
    run("a.csv c.csv --report r.html")
    assert "</html>" in (tmp_path / "r.html").read_text("utf-8")


def test_a_write_that_fails_keeps_the_old_file(tmp_path, monkeypatch):
    (tmp_path / "r.html").write_text(old := '<meta name="generator" content="LSTT 1.0.0">')
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(28, "No space left on device")))
    assert "No space left" in run("a.csv c.csv --report r.html").stderr
    assert (tmp_path / "r.html").read_text() == old


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("all.csv", "two files"),
        ("a.csv nowhere.csv", "nowhere.csv"),
        ("all.csv --group batch", "which two"),
        ("all.csv --group site", "only one value"),
        ("a.csv b.csv --level 5", "between 0 and 1"),
        ("a.csv b.csv --level nan", "between 0 and 1"),
        ("a.csv b.csv --fail-above 5", "from 0 to below 1"),
        ("a.csv b.csv --fail-above nan", "from 0 to below 1"),
        ("a.csv b.csv --summary c.csv", "would replace"),
        ("a.csv b.csv --workers 0", "workers"),
        ("a.csv b.csv --level 0.001 --fail-on-difference", "can never reach"),
        ("a.csv b.csv --report missing/r.html", "cannot be written"),
        ("a.csv b.csv --weights ./b.csv", "is an input"),
        ("a.csv b.csv --report c.csv", "would replace"),
        ("a.csv b.csv --weights c.csv", "would replace"),
        ("a.csv b.csv --weights out --report out", "would replace"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(words, message):
    done = run(words)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
