"""What surveys, loggers, statistics offices and instruments export."""

import datetime
import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from lstt_core import InputError, read_table
from lstt_core.reading.values.dates import parse_times
from tests.reading.helpers import FILES, columns, noted, read, workbook
from tests.reading.test_cells import table_of
from tests.reading.test_layout import HEADER, ROWS, TABLE

ANSWERS = [
    f"{'Yes' if i % 3 else 'No'},{'Red' if i % 2 else 'Blue'},{'abc'[i % 3]}" for i in range(12)
]


@pytest.mark.parametrize("name", ["survey-second-header.csv", "survey-grid.csv"])
def test_a_surveys_second_header_row_is_no_data(name):
    table = read_table(FILES / name)
    assert len(table.frame) == 24
    assert set(table.frame["Team"]) == {"Red", "Blue"}
    assert table.frame.columns[0] == "RespondentID"
    assert noted(table, "2")


def test_a_grid_of_questions_is_named_from_both_rows():
    assert "Rate each canteen South" in read_table(FILES / "survey-grid.csv").frame


@pytest.mark.parametrize(
    ("extra", "rest"),
    [
        ([",Response,Response,Open-Ended Response"], "{i},{row}"),
        ([",Response,Response,Response"], "R_{i}x,{row}"),
        (["Response ID,Do you cycle?,Your team,Your lunch"], "R_{i}x,{row}"),
        (["Response ID,Do you cycle?,Your team,Your lunch"], "{i},{row}"),
        (["Number,Cycle?,Team?,Lunch?", "{id},{QID1},{QID2},{QID3}"], "{i},{row}"),
        (["int,string,string,string"], "{i},{row}"),
    ],
)
@pytest.mark.parametrize("sheet", [False, True])
def test_further_header_rows_above_words(extra, rest, sheet):
    lines = ["id,Q1,Q2,Q3", *extra, *(rest.format(i=i, row=row) for i, row in enumerate(ANSWERS))]
    data = workbook(x=[line.split(",") for line in lines]) if sheet else "\n".join(lines).encode()
    frame = read_table(data).frame
    assert list(frame) == ["id", "Q1", "Q2", "Q3"]
    assert len(frame) == 12


@pytest.mark.parametrize("first", ["0,Maybe,Green,d", ",Yes,Green,d", "0,,,"])
def test_a_first_row_of_rare_answers_is_kept(first):
    lines = ["id,Q1,Q2,Q3", first, *(f"{i},{row}" for i, row in enumerate(ANSWERS, 1))]
    assert len(read("\n".join(lines)).frame) == 13


def test_a_logger_that_writes_the_year_first():
    table = read_table(FILES / "logger-year-first.csv")
    days = table.frame["Date Time"]
    assert (days.min(), days.max()) == (
        pd.Timestamp("2023-04-20 12:00"),
        pd.Timestamp("2023-05-09 12:00"),
    )
    assert noted(table, "year first")
    forced = read_table(FILES / "logger-year-first.csv", date_order="dmy")
    assert forced.frame["Date Time"].dt.year.max() == 2030


@pytest.mark.parametrize(
    "spelling",
    [
        "%y/%m/%d",
        "%y-%m-%d",
        "%y.%m.%d",
        "%d/%m/%y",
        "%m/%d/%y",
        "%d.%m.%y",
        "%d-%b-%y",
        "%y-%b-%d",
    ],
)
@pytest.mark.parametrize(
    ("start", "periods", "step"),
    [("2023-04-20", 5, "D"), ("2019-11-15", 900, "D"), ("1998-01-20", 60, "W")],
)
def test_the_order_of_two_digit_dates_follows_from_the_column(spelling, start, periods, step):
    days = pd.date_range(start, periods=periods, freq=step)
    assert table_of(days.strftime(spelling)).frame["value"].tolist() == days.tolist()


def test_year_ends_are_not_taken_for_days_in_a_row_but_the_doubt_is_noted():
    cells = [f"31.12.{year}" for year in range(10, 24)]
    assert table_of(cells).frame["value"].dt.year.tolist() == list(range(2010, 2024))
    assert noted(table_of(cells), "day first", "date order")


def test_year_first_on_request():
    table = table_of(["01/02/03", "2024-05-06"], date_order="ymd")
    assert table.frame["value"].tolist() == [pd.Timestamp("2001-02-03"), pd.Timestamp("2024-05-06")]


def test_flagged_values():
    table = read_table(FILES / "flagged-values.tsv")
    assert len(table.frame) == 24
    assert table.frame.iloc[:, 1:].mean().tolist() == pytest.approx(
        [19.6727, 19.2545, 20.4545], abs=5e-5
    )
    assert noted(table, "flags", "'u'")


@pytest.mark.parametrize(
    "flag", ["*", " **", "#", "†", " p", " bu", "e", " E", " (p)", "[1]", "ᵃ", "¹"]
)
@pytest.mark.parametrize("row", [0, 1, 3])
def test_a_flag_is_taken_off_its_number(flag, row):
    cells = ["1,5", "2,5", "3,5", "4,5"]
    cells[row] += flag
    table = table_of(cells)
    assert columns(table)["value"] == [1.5, 2.5, 3.5, 4.5]
    assert noted(table, "flags", flag.strip())


@pytest.mark.parametrize("cell", ["5 K", "5 lb", "5 g", "12a", "3 (0.5)", "12 CR"])
def test_what_may_change_a_numbers_meaning_is_no_flag(cell):
    assert columns(table_of(["300", cell, "200", "100"]))["value"] == ["300", cell, "200", "100"]


def test_flagged_years_are_names():
    assert list(read("land,2020,2021 (p),2022*\na,1.5,2.5,3.5\nb,2,3,4\n").frame)[2] == "2021 (p)"


def test_a_weather_station():
    table = read_table(FILES / "weather-station.txt")
    assert list(table.frame) == ["yyyy", "mm", "tmax", "rain", "sun"]
    assert len(table.frame) == 24
    assert table.frame["tmax"].mean() == pytest.approx(14.2458, abs=5e-5)
    assert noted(table, "Provisional")


def test_a_name_that_blanks_cut_in_two_is_no_remark():
    with pytest.raises(InputError, match="line 3 has 4 cells"):
        read("city x y\nRome 1 2\nNew York 3 4\nOslo 5 6\nBern 7 8\n", separator="whitespace")


NOTES = [
    "Weighed by Ann, Bo, Cy, Di, Ed, and Flo",
    "Weighed by Ann, Bo, and Cy",
    "Weighed in spring, by hand.",
    "# size, mass, kind, and more, in cm, kg",
    "// made by a script; do not edit; version 2",
    "Station: 12, 51.5, -0.1, 25 m, active",
    "Smith, 2020, p. 3, table 2",
    "Copyright (c) 2024",
    "Sizes are in cm\tmasses in kg\tkinds by eye\tall checked",
    'The "kind" was judged by eye | see the protocol',
    "\n".join(
        f"Remark {i}: this line, like the others, says little, if anything" for i in range(30)
    ),
]


@pytest.mark.parametrize("note", NOTES, ids=range(len(NOTES)))
@pytest.mark.parametrize("mark", [",", ";", "\t", " "])
@pytest.mark.parametrize("form", ["{0}\n{1}", "{0}\n\n{1}", "{1}{0}\n", "{0}\n{1}\n{0}\n"])
def test_notes_of_any_width_are_skipped(note, mark, form):
    table = read(form.format(note, (HEADER + ROWS).replace(",", mark)))
    assert columns(table) == TABLE
    assert noted(table, "Skipped line")


def test_the_blocks_of_a_plate_are_two_tables():
    with pytest.raises(InputError, match=r"second table .* line 7.*skip 5 rows.*skip 6"):
        read_table(FILES / "plate-blocks.csv")
    assert read_table(FILES / "plate-blocks.csv", skip_rows=6).frame.shape == (4, 5)
    assert read_table(FILES / "plate-blocks.csv", skip_footer=5).frame.shape == (4, 5)


PLATE = "A,0.27,0.80,0.59,0.10\nB,0.32,0.02,0.65,0.01\nC,0.88,0.69,0.97,0.73\n"


@pytest.mark.parametrize(
    "text",
    [
        f"OD450,1,2,3,4\n{PLATE}\nOD600,1,2,3,4\n{PLATE}",
        f"OD,1,2,3,4\n{PLATE}\nPlate 2,,,,\nOD,1,2,3,4\n{PLATE}",
        f"OD,1,2,3,4\n{PLATE}\nStrain,1,2,3,4\n" + "A,wt,wt,mut,wt\n" * 3,
        f"{HEADER}{ROWS}\nAfter,,\n{HEADER}{ROWS}",
        f"{HEADER}{ROWS}\nname,town,job\n" + "Al,Rome,cook\nBo,Oslo,vet\n" * 6,
        f"{HEADER}{ROWS}\na,b,c,d,e\n{PLATE * 4}",
    ],
    ids=range(6),
)
def test_other_second_tables(text):
    with pytest.raises(InputError, match="second table"):
        read(text)


def test_one_column_for_each_group():
    assert read_table(FILES / "one-column-per-group.csv").frame.count().to_dict() == {
        "Control": 12,
        "Treated": 9,
    }


@pytest.mark.parametrize("sizes", [(12, 9), (9, 12), (40, 4), (4, 40), (5, 30, 8), (12, 11)])
@pytest.mark.parametrize("mark", [",", "\t"])
@pytest.mark.parametrize("offset", [0, 0.5])
def test_columns_of_unequal_length(sizes, mark, offset):
    cells = {
        f"arm {j}": pd.Series([10 + offset + i * 7 % 11 for i in range(n)], dtype=object)
        for j, n in enumerate(sizes)
    }
    frame = read(pd.DataFrame(cells).to_csv(sep=mark, index=False)).frame
    assert {name: column.dropna().tolist() for name, column in frame.items()} == {
        name: column.tolist() for name, column in cells.items()
    }


def test_json_lines():
    frame = read_table(FILES / "records.jsonl").frame
    assert frame.shape == (20, 2)
    assert frame.iloc[0].tolist() == ["A", 5.42]
    table = read('\ufeff{"a": 1, "t": [[1]]}\r\n\r\n{"b": "é", "a": 2.5}\r\n')
    assert columns(table) == {"a": [1, 2.5], "b": [None, "é"]}
    assert noted(table, "'t'", "records")
    with pytest.raises(InputError, match=r"JSON Lines.*from number to string"):
        read('{"a": 1}\n{"a": "x"}\n')
    with pytest.raises(InputError, match="JSON Lines"):
        read('// exported today\n{"a": 1, "b": 2}\n{"a": 2, "b": 3}\n')


def test_a_row_of_dashes_under_the_header_is_no_data():
    table = read(f"{HEADER}-,-,\n{ROWS}")
    assert columns(table) == TABLE and noted(table, "line 2", "units")


def test_arff_is_refused_by_name():
    with pytest.raises(InputError, match="ARFF"):
        read_table(FILES / "flowers.arff")


@pytest.mark.parametrize(
    ("cells", "spelling"),
    [
        (["1.5", "-999.0", "2"], "-999"),
        (["1.5", "-999", "2"], "-999.00"),
        (["1,5", "-999,0", "2"], -999),
        (["1,5", "-99,90", "2"], "-99.9"),
        (["$1.50", "-$999.00", "$2"], "-999"),
        (["1.5", "-9.99E+02", "2"], "-999"),
    ],
)
def test_a_numeric_spelling_of_missing_matches_by_value(cells, spelling):
    table = table_of(cells, missing=[spelling, "not asked"])
    assert columns(table)["value"] == [1.5, None, 2]
    assert noted(table, "Read as missing", cells[1])


def test_parquets_old_timestamps_reach_beyond_2262():
    days, stream = [datetime.datetime(9999, 12, 31), datetime.datetime(1, 1, 1, 12)], io.BytesIO()
    pyarrow.parquet.write_table(
        pa.table({"until": days}), stream, use_deprecated_int96_timestamps=True, store_schema=False
    )
    assert columns(read_table(stream.getvalue())) == {"until": days}


def test_durations_in_a_workbook_keep_their_sign_and_length():
    seconds = [-5400, 5400, -30, 0, 1200 * 3600, -90_000]
    rows = [["lead", "n"], *([datetime.timedelta(seconds=s), 1] for s in seconds)]
    cells = read_table(workbook(x=rows)).frame["lead"]
    assert parse_times(pa.array(cells)).tolist() == seconds
