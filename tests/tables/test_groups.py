import pandas as pd
import pytest

from lstt_core import InputError, read_table
from lstt_core.tables.from_files import split_table, two_tables_of
from lstt_core.tables.groups import group_candidates, group_sizes, split_by_group
from tests.reading.helpers import noted

FRAME = pd.DataFrame(
    {
        "x": range(8),
        "year": [2009, 2009, 2007, 2007, 2008, 2008, None, 2007],
        "arm": ["drug", "Placebo", "placebo ", "drug", "placebo", "drug", "drug", "drug"],
        "site": "north",
        "day": pd.to_datetime(["2024-01-01", "2024-01-02"] * 4),
    }
)


def test_two_values_need_no_choice():
    tables = split_by_group(FRAME, " ARM")
    assert tables.names == ("drug", "placebo")
    assert tables.b["x"].tolist() == [1, 2, 4]
    assert "arm" not in tables.a
    assert tables.group == "arm"


@pytest.mark.parametrize("values", [("2009", "2007"), (2009, 2007.0)])
def test_chosen_values_keep_their_order_and_other_rows_are_counted(values):
    tables = split_by_group(FRAME, "year", values)
    assert (tables.names, tables.a["x"].tolist()) == (("2009", "2007"), [0, 1])
    assert noted(tables, "1 row with no value")
    assert noted(tables, "2 rows of other groups", "2008")


@pytest.mark.parametrize(
    ("column", "values", "message"),
    [
        ("year", None, r"which two to compare: '2007' \(3 rows\), '2008'"),
        ("site", None, "only one value.*which two groups"),
        ("year", ("2007", "2010"), "no value '2010'"),
        ("year", ("2007", "2007"), "two different"),
        ("x", ("1", "2"), "1 row"),
        ("colour", None, "no column 'colour'"),
    ],
)
def test_refusals(column, values, message):
    with pytest.raises(InputError, match=message):
        split_by_group(FRAME, column, values)


def test_what_the_app_offers():
    assert group_sizes(FRAME, "year") == {"2007": 3, "2008": 2, "2009": 2}
    assert group_candidates(FRAME) == ["arm", "day", "year"]


@pytest.mark.parametrize(
    "group", [None, ("arm", None), ("year", ("2009", "2007")), ("day", None)], ids=str
)
def test_the_printed_code_gives_the_pair_again(group, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("it's.csv", index=False)
    table = read_table("it's.csv", missing=["0"])
    tables = split_table(table, *group) if group else two_tables_of(table, table)
    scope = {"read_table": read_table}
    exec("\n".join(tables.origin.code()), scope)
    pd.testing.assert_frame_equal(scope["a"], tables.a)
    pd.testing.assert_frame_equal(scope["b"], tables.b)


@pytest.mark.parametrize("rows", [9999, 10_000, 60_000])
def test_groups_that_take_turns_are_offered(rows):
    frame = pd.DataFrame({"x": range(rows)})
    assert group_candidates(frame.assign(side=frame["x"] % 2)) == ["side"]
