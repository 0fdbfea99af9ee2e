"""Which lines are the table, and what its columns are called."""

import pytest

from lstt_core import InputError
from tests.reading.helpers import columns, noted, read

ROWS = "1.5,60,a\n2.5,71,b\n3.5,65,a\n4.5,80,b\n5.5,58,a\n6.5,77,b\n"
HEADER = "size,mass,kind\n"
TABLE = columns(read(HEADER + ROWS))


def test_the_reference_table():
    assert TABLE["mass"] == [60, 71, 65, 80, 58, 77]
    assert list(TABLE) == ["size", "mass", "kind"]


@pytest.mark.parametrize(
    "above",
    [
        "Survey\n",
        "Survey,,\n,,\n",
        "Survey of A, B, and C\n\n",
        "Report,2024-01-05\n\n",
        "Instrument,X200\nRun,12\nDate,2024-01-05\n",
        "# made on Monday; by hand\n# version 2\n",
        '"Two\nlines"\n',
    ],
)
def test_lines_above_the_header_are_skipped_with_a_note(above):
    table = read(above + HEADER + ROWS)
    assert columns(table) == TABLE
    assert noted(table, "above the table")


@pytest.mark.parametrize(
    "below",
    [
        "Source: field notes\n",
        "\n* estimated,,\n",
        "Data from Smith, Jones, and Lee\n",
        "\nRows,6\nChecked by,Bob\n",
        "(6 rows)\n",
        "24,411,Total\n",
        "24,411,\n",
        "24,411,Toplam\n",
        "24,411,Total: shown\n31,500,Total - account\n",
        "\n4,68.5,Mean\n1.9,9,SD\n",
    ],
)
def test_notes_and_totals_below_are_skipped_with_a_note(below):
    table = read(HEADER + ROWS + below)
    assert columns(table) == TABLE
    assert noted(table, "Skipped line")


@pytest.mark.parametrize(
    "between", ["cm,kg,\n", "(cm),[kg],-\n", "$,-,\n", "How tall?,How heavy?,Which kind?\n"]
)
def test_units_under_the_header_are_skipped_with_a_note(between):
    table = read(HEADER + between + ROWS)
    assert columns(table) == TABLE
    assert noted(table, "line 2", "units")


@pytest.mark.parametrize("inside", [HEADER, "# second day\n", "\n", ",,\n"])
def test_interruptions_are_skipped_with_a_note(inside):
    table = read(HEADER + ROWS + inside + ROWS)
    assert columns(table) == {name: 2 * cells for name, cells in TABLE.items()}
    assert noted(table, "line 8")


@pytest.mark.parametrize("row", ["Al,,", "Mary Ann,,", "Al,absent,absent", "Max,2,2", "Al,<1,<1"])
@pytest.mark.parametrize("first", [True, False])
def test_an_odd_row_of_data_at_either_end_is_kept(row, first):
    rows = ["Bo,3,4", "Cy,4,5", "Di,1,1"]
    rows.insert(0 if first else 3, row)
    frame = read("\n".join(["name,a,b", *rows])).frame
    assert frame["name"].tolist() == [row.split(",")[0] for row in rows]


@pytest.mark.parametrize(
    "text", [ROWS, "My data\n" + ROWS, "1,,\n" + ROWS[9:], "red,S,x\nblue,M,y\n" * 3]
)
def test_a_missing_header_costs_no_row(text):
    table = read(text)
    assert table.frame.shape == (6, 3)
    assert list(table.frame) == ["column 1", "column 2", "column 3"]
    assert noted(table, "set the header")


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("country,2019,2020", None),
        ("country,1/22/20,1/23/20", None),
        ("name,1h,24h", None),
        ("a,a,", ["a", "a (2)", "column 3"]),
        (",Before,After\nid,mass,mass", ["id", "Before mass", "After mass"]),
        ('"first\nname", b ,c', ["first name", "b", "c"]),
        ("# a,b,c", ["a", "b", "c"]),
    ],
)
def test_names(header, names):
    frame = read(f"{header}\nA,5.5,6.5\nB,5.1,6.2\nC,4,4\n").frame
    assert list(frame) == (names or header.split(","))
    assert len(frame) == 3


@pytest.mark.parametrize(
    "text",
    [
        "| a | b |\n|---|---|\n| 1 | 2.5 |\n| 3 | 4.5 |\n",
        " a | b\n---+----\n 1 | 2.5\n 3 | 4.5\n(2 rows)\n",
        '"a" "b"\n"1" 1 2.5\n"2" 3 4.5\n',
        "# a b\n1.0e+00 2.5e+00\n3.0e+00 4.5e+00\n",
        "a b\n1 2,5\n3 4,5\n",
        "sep=;\na;b\n1;2,5\n3;4,5\n",
        '"a,b"\n"1,2.5"\n"3,4.5"\n',
        "a~b\n1~2.5\n3~4.5\n",
        ",,\n,a,b\n,1,2.5\n,3,4.5\n",
        "Instrument,X200\nOperator,Bob\nTemp,25\n\na,b\n1,2.5\n3,4.5\n",
        "a,b\n1,2.5\n3,4.5\n\x1a",
    ],
)
def test_what_other_programs_write(text):
    assert columns(read(text)) == {"a": [1, 3], "b": [2.5, 4.5]}


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ('a,b\n1,5" pipe\n2,z\n', '5" pipe'),
        ('a,b\n1,"x\ny"\n2,z\n', "x\ny"),
        ("a,b\n1,'x, y'\n2,'z'\n", "x, y"),
        ('a,b\n1,"x \\"q\\", y"\n2,"z"\n', 'x "q", y'),
        ("a,b\n1,x\\, y\n2,z\n", "x, y"),
        ('a,b\n1,"C:\\new\\"\n2,"z"\n', "C:\\new\\"),
        ("a,b\n1,C:\\new\n2,z\n", "C:\\new"),
        ("a,b\n1,'t Hooft\n2,z\n", "'t Hooft"),
        ('a, b\n1, "x, y"\n2, "z"\n', "x, y"),
        ("a,b\n1,x;y;z\n2,z\n", "x;y;z"),
        ("a  b\n1  New York\n2  z\n", "New York"),
    ],
)
def test_separators_and_quotes_inside_cells(text, cells):
    assert columns(read(text)) == {"a": [1, 2], "b": [cells, "z"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("body mass\n1.5\n2.5\n", {"body mass": [1.5, 2.5]}),
        ("Gewicht, kg\n70,5\n80,1\n", {"Gewicht, kg": [70.5, 80.1]}),
        ("height, wt\n170,65\n180,81\n", {"height": [170, 180], "wt": [65, 81]}),
        ("city\nNew York\nParis\n", {"city": ["New York", "Paris"]}),
        ('a\n1.5\n""\n2.5\n', {"a": [1.5, None, 2.5]}),
        ("Survey\n\na\n1.5\n2.5\n\nSource: x\n", {"a": [1.5, 2.5]}),
        ("1.5, 2.5, 3.5", {"column 1": [1.5, 2.5, 3.5]}),
    ],
)
def test_one_column_or_two(text, expected):
    assert columns(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\n1,2,3\n4,5\n7,8,9\n", "line 3 has 2 cells, but the header has 3"),
        ("a,b,c\n1,2,3\n4,5,6,7\n7,8,9\n", "line 3 has 4 cells"),
        ('a,b\n1,"x\ny"\n2,z\n3,z,z\n', "line 5 has 3 cells"),
        (HEADER + ROWS + "7.5", "line 8 has 1 cell"),
        ("a,b\n1,5,3,2\n2,5,4,1\n", "line 2 has 4 cells"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Line 2 opens a quote"),
        ("a,b\n1,2\n3,\x004\n", "Line 3 holds a NUL"),
        (HEADER + ROWS + "\nx,y,z\n1,2,3\n4,5,6\n", "second table .* line 9"),
        (f"# Old\n{HEADER}{ROWS}\n# New\nx,y,z\n{ROWS}", "second table .* line 11"),
        (f"{HEADER}{ROWS}# New\nx,y,z\n{ROWS}", "second table .* line 9"),
        (f"{HEADER}{ROWS}size,age,sort\n{ROWS}", "second table .* line 8"),
        (HEADER, "no rows"),
    ],
)
def test_damage_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_short_rows_are_padded_when_that_is_the_files_habit_or_the_users_wish():
    habit = read("a,b,c\n1,2\n3,4,hello\n5,6\n7,8\n")
    assert columns(habit)["c"] == [None, "hello", None, None]
    assert noted(habit, "3 short rows")
    assert columns(read("a,b\n1,2\n3\n5,6\n", pad_rows=True))["b"] == [2, None, 6]


def test_stray_quotes_that_join_rows_are_reported():
    text = 'a,b\n1,"x\n2,y"\n3,z\n'
    assert noted(read(text), "lines 2–3")
    assert len(read(text, quote="none").frame) == 3


def test_subtotals_are_kept_with_a_warning():
    table = read("who,n\nAl,1\nSubtotal,1\nBo,2\nCy,3\n")
    assert len(table.frame) == 4
    assert noted(table, "Subtotal", "kept")


def test_overrides_of_the_layout():
    assert len(read(HEADER + ROWS, header=False).frame) == 7
    assert list(read(ROWS, header=True).frame) == ["1.5", "60", "a"]
    assert len(read(HEADER + ROWS + "24,411,Total\n", skip_footer=0).frame) == 7
    assert columns(read("x,y,z\n1,2,3\n" + HEADER + ROWS * 2, skip_rows=2, skip_footer=6)) == TABLE
    assert list(read(HEADER + ROWS, row_names=True).frame) == ["mass", "kind"]
    assert list(read(",a\n0,5\n1,7\n", row_names=False).frame) == ["column 1", "a"]


def test_an_unnamed_first_column_of_measurements_is_not_taken_for_row_names():
    assert columns(read(",a\n0.5,5\n1.5,7\n"))["column 1"] == [0.5, 1.5]


@pytest.mark.parametrize(
    "options",
    [{"separator": "::"}, {"decimal": "x"}, {"header": 0}, {"skip_rows": -1}, {"encoding": "nope"}],
)
def test_a_bad_override_is_an_input_error(options):
    with pytest.raises(InputError, match=next(iter(options))):
        read(HEADER + ROWS, **options)


@pytest.mark.parametrize(
    ("about", "series"),
    [
        ([("Series", "010537946"), ("Last update", "05/03/2024 08:45"), ("Period", "")], 1),
        ([("Series", "010537946"), ("Last update", "05/03/2024 08:45"), ("Period", "")], 3),
        ([("Unit", "percent"), ("Decimals", "1")], 2),
    ],
)
def test_rows_about_a_series_under_its_header_are_no_data(about, series):
    rows = [("Label", "index"), *about, *((f"2023-{m:02}", f"{90 + m}.5") for m in range(1, 13))]
    frame = read("\n".join(";".join([label, *[cell] * series]) for label, cell in rows)).frame
    assert frame["Label"].dt.month.tolist() == list(range(1, 13))
    assert frame["index"].tolist() == [90.5 + m for m in range(1, 13)]


@pytest.mark.parametrize(
    "text",
    [
        "dose,y\ncontrol,5.3\n1,5.5\n2,6.5\n5,7.5\n",
        "dose,y\nmg,cm\ncontrol,5.3\n1,5.5\n2,6.5\n5,7.5\n",
        "name,views,likes\na,1.2K,3.4K\nb,950,2.1K\nc,1.1K,800\nd,15,7\ne,9,3\nf,8,2\n",
        "land,a,b,c,d\nPeru,1,2,3,4\nChad,2,3,4,5\nMali,5,6,7,8\nHoly See (Vatican City),1,,,\n",
        "colour\n#7F3B08\n#833D07\n#FDDCAF\n#E08214\n#1B7837\n#40004B\n",
        "film,n\nUp,3\nJaws,5\nTotal Recall,4\n",
        "who,goals\n" + "".join(f"p{i},{int(i in (2, 5))}\n" for i in range(12)) + "last,2\n",
    ],
)
def test_data_that_looks_like_a_label_or_a_total_is_kept(text):
    assert len(read(text).frame) == text.count("\n") - 1 - ("mg" in text)
