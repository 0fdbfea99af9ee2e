"""The short cut for large files must be invisible."""

import pandas as pd
import pytest

from lstt_core import InputError, read_table
from lstt_core.reading import clean_csv
from lstt_core.reading.trace import Trace

ROWS = [f"{i},{i % 7}.5,{'ab'[i % 2]},2024-01-{i % 28 + 1:02}" for i in range(400)]


@pytest.fixture(autouse=True)
def small_files_count_as_large(monkeypatch):
    monkeypatch.setattr(clean_csv, "END_BYTES", 2000)
    monkeypatch.setattr(clean_csv, "MIN_BYTES", 2000)


def file(middle=(), header="n,x,kind,day", last=()):
    return "\n".join([header, *ROWS[:200], *middle, *ROWS[200:], *last, ""]).encode()


def outcome(data):
    try:
        table = read_table(data)
    except InputError as error:
        return pd.DataFrame(), str(error)
    return table.frame, table.notes


@pytest.mark.parametrize(
    ("data", "takes_short_cut"),
    [
        (file(), True),
        (b"\xef\xbb\xbf" + file().replace(b"\n", b"\r\n"), True),
        (file(header=",x,kind,day"), True),
        (file([",,a,"]), True),
        (file(["1,2, é ,soon"]), True),
        (file(['1,2,"a, b",NA']), True),
        (file([""]), False),
        (file([",,,"]), False),
        (file(["n,x,kind,day"]), False),
        (file(["1,NA,a,2024-01-01"]), False),
        (file(["1,nan,a,2024-01-01"]), False),
        (file(["1.5,2,a,2024-01-01"]), False),
        (file(["1,2"]), False),
        (file(['1,2,"a,2024-01-01', '1,2,a",2024-01-01']), False),
        (file(["1,2,é,2024-01-01"]).decode().encode("cp1252"), False),
        (file(last=["79800,1397,,"]), False),
        (file(last=["Source: here"]), False),
        (b"Title\n" + file(), False),
    ],
    ids=lambda value: str(value) if isinstance(value, bool) else "",
)
def test_both_readers_agree(data, takes_short_cut, monkeypatch):
    assert (clean_csv.read_clean_csv(data, Trace()) is not None) == takes_short_cut
    frame, notes = outcome(data)
    monkeypatch.setattr(clean_csv, "MIN_BYTES", len(data))
    expected, expected_notes = outcome(data)
    pd.testing.assert_frame_equal(frame, expected, check_exact=True)
    assert notes == expected_notes


def test_the_frame_can_be_edited():
    frame = read_table(file()).frame
    frame.iloc[0] = frame.iloc[1]
    assert frame.iloc[0].tolist() == frame.iloc[1].tolist()
