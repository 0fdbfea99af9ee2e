"""In a long file the parser converts the numbers, which must not show."""

import pandas as pd
import pytest

from lstt_core import InputError, read_table
from lstt_core.reading import delimited

ROWS = [f"{i % 7}.5,{i},{'ab'[i % 2]},2024-01-{i % 28 + 1:02}" for i in range(900)]


def file(middle=(), header="x,n,kind,day", last=()):
    return "\n".join([header, *ROWS[:500], *middle, *ROWS[500:], *last, ""]).encode()


def outcome(data):
    try:
        table = read_table(data)
    except InputError as error:
        return pd.DataFrame(), str(error)
    return table.frame, table.notes


@pytest.mark.parametrize(
    "data",
    [
        file(),
        b"\xef\xbb\xbf" + file().replace(b"\n", b"\r\n"),
        b"Title\n" + file(),
        *(file(header=header) for header in (",n,kind,day", "NA,1,a,", "1.5,2,a,")),
        *(file([row]) for row in ("", ",,,", ",,a,", "x,n,kind,day", "NA,1,a,", "1,2", "# a,,,")),
        *(file(last=[row]) for row in ("3144,404550,,", "Source: here", "3144,404550,Total,")),
    ],
    ids=lambda data: "",
)
def test_a_long_file_is_read_like_a_short_one(data, monkeypatch):
    expected, expected_notes = outcome(data)
    monkeypatch.setattr(delimited, "LONG_LINES", 100)
    frame, notes = outcome(data)
    pd.testing.assert_frame_equal(frame, expected, check_exact=True)
    assert notes == expected_notes


def test_the_frame_can_be_edited(monkeypatch):
    monkeypatch.setattr(delimited, "LONG_LINES", 100)
    frame = read_table(file()).frame
    frame.iloc[0] = frame.iloc[1]
    assert frame.iloc[0].tolist() == frame.iloc[1].tolist()
