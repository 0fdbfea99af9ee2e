"""JSON, the files of statistics programs, and a workbook's hidden rows."""

import datetime
import io
import json

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from odf import opendocument, table, text

from lstt_core import InputError, compare, read_table
from lstt_core.base.notes import of_kind
from lstt_core.reading import limits, parsers
from tests.reading.helpers import columns, read

CELLS = {"arm": ["a", "b", "a"], "mass": [1.5, None, 3.5]}
FRAME = pd.DataFrame(CELLS)
RECORDS = json.loads(FRAME.to_json(orient="records"))


@pytest.mark.parametrize(
    "document",
    [
        *(json.loads(FRAME.to_json(orient=way)) for way in ("columns", "index", "split")),
        json.loads(FRAME.to_json(orient="table", index=False)),
        CELLS,
        {"ok": True, "result": {"count": 3, "tags": ["x"], "rows": RECORDS}},
        {"result": {"rows": RECORDS}},
        [list(CELLS), *map(list, zip(*CELLS.values(), strict=True))],
    ],
)
def test_the_shapes_of_json(document):
    assert parsers._json_columns(document) == CELLS


def test_json_records_with_gaps_and_mixed_types():
    records = [{"arm": "é", "n": 1}, {"n": "n/a", "mass": 2.5, "tags": {"x": 1}}]
    found = read_table(json.dumps(records, indent=1).encode("utf-16"))
    assert columns(found) == {"arm": ["é", None], "n": ["1", "n/a"], "mass": [None, 2.5]}
    assert "'tags'" in of_kind(found.notes, "caution")[0]


def test_long_whole_numbers_beside_a_blank_keep_their_digits():
    cells = [2**60, None, 2**60 + 20]
    assert columns(read(json.dumps({"n": cells}))) == {"n": cells}


def test_json_with_two_tables_names_them():
    with pytest.raises(InputError, match="2 lists of records: old, new"):
        read(json.dumps({"old": RECORDS, "new": RECORDS}))


def test_an_error_that_quotes_a_column_is_no_lack_of_memory():
    with pytest.raises(InputError, match=r"credit_limit.*from number to string"):
        read('{"memory_alloc_credit_limit": 1}\n{"memory_alloc_credit_limit": "x"}\n')


DAY = datetime.date(2024, 1, 31)
SURVEY = pd.DataFrame(
    {
        "mood": [3, 1, 2, None, 4],
        "age": [30, 41, 999, 52, 63],
        "pain": [1, 2, 3, 5, 6],
        "town": ["Köln", "", "Rome", "Oslo", "Bern"],
        "day": [DAY] * 5,
    }
)
LABELS = {"mood": {1: "low", 2: "fair", 3: "high"}, "age": {999: "Refused"}, "pain": {1: "none"}}


@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_value_labels(kind, tmp_path):
    getattr(pyreadstat, f"write_{kind}")(SURVEY, tmp_path / "a", variable_value_labels=LABELS)
    found = read_table(tmp_path / "a")
    assert columns(found) == {
        "mood": ["high", "low", "fair", None, "4"],
        "age": ["30", "41", "Refused", "52", "63"],
        "pain": [1, 2, 3, 5, 6],
        "town": ["Köln", None, "Rome", "Oslo", "Bern"],
        "day": [pd.Timestamp(DAY)] * 5,
    }
    assert list(found.frame["mood"].cat.categories) == ["low", "fair", "high", "4"]


@pytest.mark.parametrize(
    "write",
    [
        pyreadstat.write_xport,
        pyreadstat.write_sas7bdat,
        pyreadstat.write_por,
        lambda frame, path: frame.to_stata(path, version=114, write_index=False),
    ],
    ids=["xport", "sas7bdat", "por", "old Stata"],
)
def test_other_files_of_statistics_programs(write, tmp_path):
    write(FRAME.rename(columns=str.upper), tmp_path / "a")
    assert list(columns(read_table(tmp_path / "a")).values()) == list(CELLS.values())


def test_they_have_the_same_limits_and_errors(tmp_path, monkeypatch):
    pyreadstat.write_sav(SURVEY, tmp_path / "a")
    with pytest.raises(InputError, match="SPSS file cannot be read"):
        read_table((tmp_path / "a").read_bytes()[:-30])
    monkeypatch.setattr(limits, "MAX_ROWS", 4)
    with pytest.raises(InputError, match="5 rows; the limit is 4"):
        read_table(tmp_path / "a")


def xlsx(rows, hidden, stream):
    book = openpyxl.Workbook()
    book.active.row_dimensions[5].hidden = True
    sheet = book.create_sheet("data")
    for number, row in enumerate(rows, 1):
        sheet.append(row)
        sheet.row_dimensions[number].hidden = number in hidden
    book.save(stream)


def ods(rows, hidden, stream):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="data")
    for number, row in enumerate(rows, 1):
        sheet.addElement(line := table.TableRow(visibility=["visible", "filter"][number in hidden]))
        for value in row:
            line.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.save(stream)


@pytest.mark.parametrize("save", [xlsx, ods])
def test_the_hidden_rows_of_the_table_are_counted(save):
    save([["Title"], ["a", "b"], *([i, 7] for i in range(6))], {1, 3, 8}, stream := io.BytesIO())
    found = read_table(stream.getvalue())
    assert found.frame["a"].tolist() == list(range(6))
    verdict = str(compare(found, found.frame + 0.5, n_resamples=19, rng=1)).split("\n\n")[0]
    assert "2 hidden rows among its 6" in " ".join(verdict.split())
