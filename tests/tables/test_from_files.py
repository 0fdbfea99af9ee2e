"""A column for each group, and the Python that finds its files again."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from lstt_core import InputError, compare, read_table
from lstt_core.base.notes import of_kind
from lstt_core.cli.main import main
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.read import read_named
from lstt_core.tables.from_files import split_columns
from tests.frames import measurements, python_code, quick

FILES = Path(__file__).parent / "files"
WIDE = FILES / "one-column-per-group.csv"
FRAME = pd.read_csv(WIDE)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "files"))


def uploaded(name, frame):
    return read_named(frame.to_csv(index=False).encode(), name, ReadOptions())


def repeats(result):
    scope = {}
    exec(python_code(result), scope)
    return scope["result"].test.statistic == result.test.statistic


@pytest.mark.parametrize(
    "given",
    [
        lambda: [read_table(WIDE)],
        lambda: [FRAME],
        lambda: [FRAME["Control"], FRAME["Treated"]],
        lambda: [uploaded(f"pasted-{name}.txt", FRAME[[name]].dropna()) for name in FRAME],
    ],
)
def test_a_column_for_each_group(given):
    result = quick(*given())
    assert (result.names, result.test.sizes) == (("Control", "Treated"), (12, 9))
    assert (
        result.pvalue == quick(FRAME["Control"].to_numpy(), FRAME["Treated"].to_numpy()[:9]).pvalue
    )
    assert not of_kind(result.notes, "caution")


def test_the_command_takes_a_column_for_each_group():
    done = CliRunner().invoke(
        main, ["compare", str(WIDE), "--json", "--values", "treated", "Control"]
    )
    assert json.loads(done.stdout)["sizes"] == [9, 12]
    assert "Control and Treated differ" in CliRunner().invoke(main, ["compare", str(WIDE)]).stdout


def test_a_cross_table_keeps_its_labels():
    tables = split_columns(read_table(b"answer,north,south\nyes,120,80\nno,60,95\nunsure,20,25\n"))
    assert tables.names == ("north", "south")
    assert tables.b.to_dict("list") == {"answer": ["yes", "no", "unsure"], "value": [80, 95, 25]}
    with pytest.raises(InputError, match="which column holds the groups"):
        split_columns(read_table(b"arm,age,mass\na,30,80\nb,60,95\na,20,75\n"))


@pytest.mark.parametrize("other", [["a", "b"] * 6, [1, 2] * 6, range(12)])
def test_a_value_beside_its_group_or_id_is_not_two_groups(other):
    with pytest.raises(InputError, match="which column holds the groups"):
        compare(FRAME.assign(Treated=other))


def test_the_python_repeats_settled_files_and_single_columns():
    assert repeats(quick(read_table("thousands-a.csv"), read_table("thousands-b.csv")))
    assert repeats(quick(read_table(WIDE.name)))
    for name in FRAME:
        FRAME[[name]].to_csv(name, index=False)
    assert repeats(quick(read_table("Control"), read_table("Treated")))


@pytest.mark.parametrize("folders", [("jan", "feb"), ("A", "B")], ids=["paths", "uploads"])
def test_the_python_tells_files_of_one_name_apart(folders):
    frames, paths = [measurements(1), measurements(2)], [f"{f}/export.csv" for f in folders]
    for frame, path in zip(frames, paths, strict=True):
        Path(path).parent.mkdir()
        frame.to_csv(path, index=False)
    uploads = (uploaded("export.csv", frame) for frame in frames)
    result = quick(*(uploads if folders[0] == "A" else map(read_table, paths)))
    assert f"first table as {paths[0]!r}, and the second as {paths[1]!r}" in python_code(result)
    assert repeats(result)


def test_the_report_says_where_piped_input_goes():
    words = ["compare", "-", "thousands-b.csv", "--permutations", "19", "--report", "r.html"]
    CliRunner().invoke(main, words, input=Path("thousands-a.csv").read_bytes())
    report = Path("r.html").read_text("utf-8").replace("&#39;", "'")
    assert "holds the first table as 'stdin'" in report
    assert "read_table('thousands-b.csv', decimal=',')" in report


@pytest.mark.parametrize(
    ("form", "units", "differ"),
    [
        ("age,Mass\n1,70.5 {0}\n2,80.5 {0}\n3,75.5 {0}\n", ("kg", "lb"), True),
        ("age,Mass\n1,70.5 {0}\n2,80.5 {0}\n3,75.5 {0}\n", ("lbs", "lb"), False),
        ("age,Mass\n1,{0}70.5\n2,{0}80.5\n3,{0}75.5\n", ("$", "€"), True),
        ("age,Mass\nyears,({0})\n1,70.5\n2,80.5\n3,75.5\n", ("kg", "lb"), True),
    ],
)
def test_the_verdict_says_that_the_units_differ(form, units, differ):
    result = quick(
        *(read_table(form.format(unit).encode()) for unit in units), independent=True, level=0.2
    )
    said = f"The units of 'Mass' differ: '{units[0]}' in A, and '{units[1]}' in B"
    assert any(said in doubt.text for doubt in result._report().doubts) == differ
