"""Workbooks, Parquet and .npy, files that are no tables, and the limits."""

import datetime
import gzip
import io
import pickle

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lstt_core import InputError, read_table
from lstt_core.reading import limits
from tests.reading.helpers import columns, noted, workbook

FIRST, SECOND = [["a"], [1], [2]], [["b"], [3], [4]]


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def test_the_first_sheet_with_a_table_is_read_and_the_others_are_named():
    table = read_table(workbook(empty=[], cover=[["Read me"], ["Made by hand"]], x=FIRST, y=SECOND))
    assert columns(table) == {"a": [1, 2]}
    assert noted(table, "Sheet 'x'", "'y'")


@pytest.mark.parametrize("sheet", ["y", " Y", 2, "2"])
def test_choosing_a_sheet(sheet):
    assert columns(read_table(workbook(x=FIRST, y=SECOND), sheet=sheet)) == {"b": [3, 4]}


def test_an_unknown_sheet_lists_the_others():
    with pytest.raises(InputError, match=r"no sheet 'z'.*'x' and 'y'"):
        read_table(workbook(x=FIRST, y=SECOND), sheet="z")


def test_stored_numbers_are_not_read_again_under_the_text_cells_decimal_comma():
    table = read_table(workbook(x=[["a", "b"], [1.234, 1.234], ["2,5", 2.125], [3, 3]]))
    assert columns(table) == {"a": [1.234, 2.5, 3], "b": [1.234, 2.125, 3]}


def test_merged_cells_dates_and_flags():
    day = datetime.datetime(2024, 1, 31, 12)
    rows = [["group", "day", "ok"], ["a", day, True], [None, day, False], ["b", day, True]]
    assert columns(read_table(workbook(x=rows, merge="A2:A3"))) == {
        "group": ["a", "a", "b"],
        "day": [day] * 3,
        "ok": [True, False, True],
    }


def test_arrays():
    assert columns(read_table(npy(np.array([1.5, 2.5], ">f8")))) == {"column 1": [1.5, 2.5]}
    assert read_table(npy(np.ones((4, 3)))).frame.shape == (4, 3)
    records = np.array([(1, b"x"), (2, b"y")], dtype=[("n", "i4"), ("s", "S1")])
    assert columns(read_table(npy(records))) == {"n": [1, 2], "s": ["x", "y"]}


def test_parquet_keeps_a_named_index_and_lists_and_skips_records():
    cells = {"k": ["p", "q"], "x": [1.5, -999], "v": [[1, 2], [3, 4]], "tags": [{"a": 1}] * 2}
    table = read_table(pd.DataFrame(cells).set_index("k").to_parquet(), missing=["-999"])
    assert table.frame.pop("v").map(list).tolist() == cells["v"]
    assert columns(table) == {"k": ["p", "q"], "x": [1.5, None]}
    assert noted(table, "tags")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b" \r\n\r\n", "empty"),
        (lambda: b"\xef\xbb\xbf", "empty"),
        (lambda: b",,\n,,\n", "empty"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(100), "picture"),
        (lambda: b"\xff\xd8\xff\xe0" + bytes(100), "picture"),
        (lambda: b"%PDF-1.7", "PDF"),
        (lambda: b'[{"a": 1}, {', "JSON file cannot be read.*line 1"),
        (lambda: b'// saved today\n[\n{\n"a": 1\n}\n]', "JSON file cannot be read.*line 1"),
        (lambda: b"<!DOCTYPE html><table>", "web page"),
        (lambda: bytes(range(256)) * 4, "not text"),
        (lambda: workbook(x=FIRST)[:-200], "broken"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "broken"),
        (lambda: workbook(x=[]), "empty"),
        (lambda: pd.DataFrame({"a": [1]}).to_parquet()[:-20], "broken"),
        (lambda: pickle.dumps([1, 2]), "pickle"),
        (lambda: npy(np.array([{}], dtype=object)), "pickled"),
        (lambda: npy(np.ones((2, 2, 2))), "shape"),
        (lambda: npy(np.ones(2, complex)), "complex"),
        (lambda: npy(np.ones(100))[:200], "cut short"),
    ],
)
def test_the_message_names_the_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_table(make())


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.csv: .*No such file"):
        read_table(tmp_path / "nowhere.csv")
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    ("limit", "make", "word"),
    [
        ("MAX_FILE_BYTES", lambda: b"a,b\n" + b"1,2\n" * 100, "larger"),
        ("MAX_FILE_BYTES", lambda: io.BytesIO(b"a,b\n" + b"1,2\n" * 100), "larger"),
        ("MAX_UNPACKED_BYTES", lambda: gzip.compress(b"1,2\n" * 100), "unpacks"),
        ("MAX_UNPACKED_BYTES", lambda: workbook(x=FIRST), "unpacks"),
        ("MAX_UNPACKED_BYTES", lambda: pd.DataFrame({"a": ["x" * 60] * 2}).to_parquet(), "unpacks"),
        ("MAX_ROWS", lambda: b"a,b\n" + b"1,2\n" * 51, "51 rows"),
        ("MAX_ROWS", lambda: npy(np.ones(51)), "51 rows"),
        ("MAX_ROWS", lambda: pd.DataFrame({"a": range(51)}).to_parquet(), "51 rows"),
        ("MAX_COLUMNS", lambda: (b"1," * 50 + b"1\n") * 2, "51 columns"),
        ("MAX_CELLS", lambda: b"a,b\n" + b"1,2\n" * 26, "52 cells"),
        ("MAX_SHEET_CELLS", lambda: workbook(x=[[1, 2]] * 26), "52 cells"),
    ],
)
def test_limits(limit, make, word, monkeypatch):
    monkeypatch.setattr(limits, limit, 50)
    with pytest.raises(InputError, match=f"{word}.*limit"):
        read_table(make())


def test_a_stray_cell_in_a_sheets_far_corner_is_refused():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(stream)
    with pytest.raises(InputError, match="stray cells"):
        read_table(stream.getvalue())


def test_a_million_rows_pass():
    frame = read_table(b"a,b\n" + b"1.5,x\n2.5,y\n" * 500_000).frame
    assert len(frame) == 1_000_000
    assert frame["a"].mean() == 2
