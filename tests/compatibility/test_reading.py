"""Each keyword of `read_table` and its flag, on a file that it settles."""

import io
import json

import pandas as pd
import pytest

from lstt_core import InputError, read_table
from tests.compatibility.internals import lstt_command

PLAIN = {"a": [1, 3], "b": [2, 4]}
JANUARY, FEBRUARY = pd.Timestamp("2024-01-02"), pd.Timestamp("2024-02-01")
# A file, keywords, the same as flags, and the columns that result.
CASES = [
    (
        "é,b\n1,2\n3,4\n".encode("cp850"),
        {"encoding": "cp850"},
        "--encoding cp850",
        {"é": [1, 3], "b": [2, 4]},
    ),
    (b"a~b\n1~2\n3~4\n", {"separator": "~"}, "--separator ~", PLAIN),
    (b"a,b\n1,2\n3,4\n", {"separator": ","}, "--separator comma", PLAIN),
    (b"a;b\n1;2\n3;4\n", {"separator": ";"}, "--separator semicolon", PLAIN),
    (b"a\tb\n1\t2\n3\t4\n", {"separator": "\t"}, "--separator tab", PLAIN),
    (b"a|b\n1|2\n3|4\n", {"separator": "|"}, "--separator pipe", PLAIN),
    (b"a b\n1   2\n3 4\n", {"separator": "whitespace"}, "--separator whitespace", PLAIN),
    (
        b"a x  b\n1    2\n3    4\n",
        {"separator": "aligned"},
        "--separator aligned",
        {"a x": [1, 3], "b": [2, 4]},
    ),
    (b"a\n1,5\n2,5\n", {"separator": "none"}, "--separator none", {"a": [1.5, 2.5]}),
    (b'"a","b"\n1,2\n3,4\n', {"quote": '"'}, "--quote double", PLAIN),
    (b"'a','b'\n1,2\n3,4\n", {"quote": "'"}, "--quote single", PLAIN),
    (b'"a;b\n1;2\n3;4\n', {"quote": "none"}, "--quote none", {'"a': [1, 3], "b": [2, 4]}),
    (
        b"a\tb\n1,234\t2\n3,456\t4\n",
        {"decimal": ","},
        "--decimal comma",
        {"a": [1.234, 3.456], "b": [2, 4]},
    ),
    (
        b"a;b\n1,234;2\n3,456;4\n",
        {"decimal": "."},
        "--decimal point",
        {"a": [1234, 3456], "b": [2, 4]},
    ),
    (
        b"a,b\n01/02/2024,2\n02/01/2024,4\n",
        {"date_order": "dmy"},
        "--date-order dmy",
        {"a": [FEBRUARY, JANUARY], "b": [2, 4]},
    ),
    (
        b"a;b\n01/02/2024;2\n02/01/2024;4\n",
        {"date_order": "mdy"},
        "--date-order mdy",
        {"a": [JANUARY, FEBRUARY], "b": [2, 4]},
    ),
    (b"7;8\n1;2\n3;4\n", {"header": True}, "--header", {"7": [1, 3], "8": [2, 4]}),
    (
        b"a,b\nc,d\n",
        {"header": False},
        "--no-header",
        {"column 1": ["a", "c"], "column 2": ["b", "d"]},
    ),
    (b"n,a,b\nu,1,2\nv,3,4\n", {"row_names": True}, "--row-names", PLAIN),
    (b"n,b\n1,2\n3,4\n", {"row_names": False}, "--no-row-names", {"n": [1, 3], "b": [2, 4]}),
    (b"9,9\na,b\n1,2\n3,4\n", {"skip_rows": 1}, "--skip-rows 1", PLAIN),
    (b"a,b\n1,2\n3,4\n9,9\n", {"skip_footer": 1}, "--skip-footer 1", PLAIN),
    (b"a,b\n1,2\n3\n5,6\n", {"pad_rows": True}, "--pad-rows", {"a": [1, 3, 5], "b": [2, None, 6]}),
    (b"a,b\n1,2\n3,4\n", {"pad_rows": False}, "--no-pad-rows", PLAIN),
    (
        b"a,b\n1,2\n3,-999\n5,6\n",
        {"missing": ["-999"]},
        "--missing -999",
        {"a": [1, 3, 5], "b": [2, None, 6]},
    ),
]


@pytest.mark.parametrize(("data", "keywords", "flags", "columns"), CASES, ids=[c[2] for c in CASES])
def test_a_keyword_and_its_flag(data, keywords, flags, columns, tmp_path):
    frame = read_table(data, **keywords).frame
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == columns
    shown = lstt_command("inspect", "-", *flags.split(), stdin=data)
    assert shown.exit_code == 0
    assert all(name in shown.stdout for name in columns)


def test_sources_and_sheets(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        for year, rows in (("2023", 12), ("2024", 15)):
            pd.DataFrame({"x": [0.5 + i * 7 % 11 for i in range(rows)]}).to_excel(
                book, sheet_name=year, index=False
            )
    for source in (path, str(path), path.read_bytes(), io.BytesIO(path.read_bytes())):
        table = read_table(source, sheet="2024")
        assert len(table.frame) == 15
        assert all(isinstance(note, str) for note in table.notes)
    assert len(read_table(source=path, sheet=1).frame) == 12
    flags = "--sheet 2023 --sheet 2 --method mmd --json"
    assert json.loads(lstt_command("compare", path, path, *flags.split()).stdout)["sizes"] == [
        12,
        15,
    ]
    with pytest.raises(InputError):
        read_table(path, sheet="2025")
