import click
import pytest
from click.testing import CliRunner

from lstt_core.cli.flags import group_flags, load_tables, plan_flags, reading_flags
from lstt_core.tables.plan import plan_columns
from tests.reading.helpers import workbook


@click.command()
@click.argument("paths", nargs=-1)
@group_flags
@plan_flags
@reading_flags
def planner(paths, group, values, planning, reading):
    return plan_columns(load_tables(paths, reading, group, values), **planning)


def plan(*arguments):
    return planner.main(list(arguments), standalone_mode=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheets = {"old": [["x"], [1.5], [2.5]], "new": [["x"], [3.5], [4.5]]}
    (tmp_path / "book.xlsx").write_bytes(workbook(**sheets))
    (tmp_path / "t.csv").write_text('g,x,"y, z",k\n' + "a,1.5,2,1\nb,2.5,3,2\nc,3.5,4,3\n" * 2)
    (tmp_path / "unsure.csv").write_text("x;g\n1.234;a\n2.500;b\n")
    (tmp_path / "sure.csv").write_text("x;g\n1.234,5;a\n2.500;b\n")


def test_a_flag_given_twice_is_for_a_then_b():
    planned = plan("book.xlsx", "book.xlsx", "--sheet", "old", "--sheet", "new")
    assert planned.tables.names == ("old", "new")
    assert planned.used[0].values.tolist() == [1.5, 2.5, 3.5, 4.5]


def test_two_files_are_read_with_one_decimal_mark():
    assert plan("unsure.csv", "sure.csv").used[0].values.tolist() == [1234, 2500, 1234.5, 2500]


def test_groups_and_columns():
    flags = ["--columns", 'k, "y, z"', "--kind", "k=category"]
    planned = plan("t.csv", "--group", "g", "--values", "c", "a", *flags)
    assert planned.tables.names == ("c", "a")
    assert planned.settings["kinds"] == {"y, z": "number", "k": "category"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("t.csv", "two files, or one"),
        ("t.csv t.csv --group g", "two files, or one"),
        ("t.csv t.csv --values a b", "needs --group"),
        ("t.csv t.csv --kind k", "with an equals sign"),
        ("t.csv --group g --sheet a --sheet b", "--sheet once"),
    ],
)
def test_wrong_usage(arguments, message):
    result = CliRunner().invoke(planner, arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
