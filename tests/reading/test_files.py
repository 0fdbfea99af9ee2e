"""Whole files: the ordinary ways to save one table, and files from the wild."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import pandas as pd
import pytest

from lstt_core import read_table
from lstt_core.tables.from_files import split_table
from lstt_core.tables.plan import plan_columns
from tests.reading.helpers import FILES, noted, pvalue

CLEAN = pd.read_csv(FILES / "clean.csv")
TEXT = (FILES / "clean.csv").read_text(encoding="utf-8")


def saved(method, **options):
    stream = io.BytesIO()
    getattr(CLEAN, method)(stream, index=False, **options)
    return stream.getvalue()


def zipped(data):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("table.csv", data)
    return stream.getvalue()


WAYS = {
    **{
        name: (FILES / name).read_bytes
        for name in ("excel-fr.csv", "titled.csv", "trailing-separator.csv")
    },
    **{
        encoding: lambda encoding=encoding: TEXT.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-32", "cp1252")
    },
    "tabs": lambda: saved("to_csv", sep="\t"),
    "pipes": lambda: saved("to_csv", sep="|"),
    "blanks": lambda: saved("to_csv", sep=" "),
    "aligned": lambda: CLEAN.to_string().encode(),
    "padded": lambda: TEXT.replace(",", " , ").encode(),
    "quoted": lambda: saved("to_csv", quoting=1, decimal=","),
    "row names": lambda: CLEAN.to_csv().encode(),
    "CRLF": lambda: TEXT.replace("\n", "\r\n").encode(),
    "CR": lambda: TEXT.replace("\n", "\r").encode(),
    "empty rows": lambda: TEXT.replace("\n", "\n\n").encode(),
    "xlsx": lambda: saved("to_excel", startrow=2, startcol=1),
    "ods": lambda: saved("to_excel", engine="odf"),
    "parquet": lambda: saved("to_parquet"),
    "gzip": lambda: gzip.compress(TEXT.encode()),
    "bzip2": lambda: bz2.compress(TEXT.encode()),
    "xz": lambda: lzma.compress(TEXT.encode()),
    "zip": lambda: zipped(TEXT),
}


def group_pvalue(table):
    return pvalue(plan_columns(split_table(table, "group", None)))


@pytest.fixture(scope="module")
def clean_pvalue():
    return group_pvalue(read_table(FILES / "clean.csv"))


@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_save_gives_the_same_table_and_p(way, clean_pvalue):
    table = read_table(WAYS[way]())
    pd.testing.assert_frame_equal(table.frame, CLEAN, check_exact=True)
    assert group_pvalue(table) == clean_pvalue


def test_letter_case_does_not_change_p(clean_pvalue):
    assert group_pvalue(read_table(TEXT.upper().encode())) == clean_pvalue


def test_a_clean_file_has_no_notes():
    assert read_table(FILES / "clean.csv").notes == ()


def test_a_lone_column_of_decimal_commas_is_not_two_columns():
    table = read_table(FILES / "one-column.txt")
    assert table.frame.to_numpy().tolist() == CLEAN[["durée"]].to_numpy().tolist()
    assert noted(table, "164,8", "separator")
    assert read_table(FILES / "one-column.txt", separator=",").frame.shape == (24, 2)


def test_paths_bytes_and_open_files_are_sources():
    path = FILES / "clean.csv"
    with path.open("rb") as binary, path.open(encoding="utf-8") as text:
        for source in (path, str(path), path.read_bytes(), binary, text, io.StringIO(TEXT)):
            pd.testing.assert_frame_equal(read_table(source).frame, CLEAN)


@pytest.mark.parametrize(
    "name",
    [
        "storms-2019-2021.csv",
        "brain_size.csv",
        "GLB.Ts+dSST.csv",
        "genesys150_utf16.csv",
        "Auto.data",
        "deaths.xlsx",
    ],
)
def test_files_from_the_wild(name, shared_data):
    expected = json.loads((shared_data / "wild" / "expected.json").read_text())[name]
    frame = read_table(shared_data / "wild" / name).frame
    assert len(frame) == expected["rows"]
    assert list(frame.select_dtypes("number")) == expected["numeric_columns"]
    values = frame[expected["mean"]["column"]]
    assert values.count() == expected["mean"]["non_missing"]
    assert values.mean() == pytest.approx(expected["mean"]["value"], abs=1e-7)
