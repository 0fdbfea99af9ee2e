"""Small files that ask for gigabytes, each read in a process that may have only 1 GB more."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest

from lstt_core import InputError, read_table
from lstt_core.reading import parsers, read
from tests.reading.helpers import workbook

SCRIPT = """
import sys
from lstt_core import InputError, read_table
from lstt_core.reading.parsers import cap_memory
read_table(b"a,b\\n1,2\\n")
cap_memory(2**30)
for path in sys.argv[1:]:
    try:
        print(read_table(path))
    except InputError as error:
        print(error)
"""


def read_apart(*paths, **environment):
    command = [sys.executable, "-c", SCRIPT, *paths]
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    )
    return done.stdout.splitlines()


def sheet(rows, text=""):
    """A workbook with these rows of XML, and one shared text."""
    stream, main = io.BytesIO(), 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    with zipfile.ZipFile(io.BytesIO(workbook(x=[["a"]]))) as model:
        parts = {name: model.read(name) for name in model.namelist()}
    parts["xl/worksheets/sheet1.xml"] = (
        f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>"
    )
    parts["xl/sharedStrings.xml"] = f"<sst {main}><si><t>{text}</t></si></sst>"
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def stray_cell(place):
    return sheet(f'<row><c r="A1"><v>1</v></c></row><row><c r="{place}"><v>1</v></c></row>')


def parquet(value, rows):
    stream = io.BytesIO()
    column = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), [value])
    pyarrow.parquet.write_table(
        pa.table({"a": column}),
        stream,
        compression="zstd",
        store_schema=False,
        write_statistics=False,
    )
    return stream.getvalue()


BOMBS = {
    "long-text.xlsx": lambda: sheet('<row><c t="s"><v>0</v></c></row>' * 200_000, "x" * 32_000),
    "stray-cell.xlsx": lambda: stray_cell("CQ1048576"),
    "nearer-cell.xlsx": lambda: stray_cell("T1048576"),
    "long-text.parquet": lambda: parquet("x" * 2_000_000, 5000),
    "new-keys.jsonl": lambda: "".join(f'{{"{i}": 1}}\n' for i in range(30_000)).encode(),
    "new-keys.json": lambda: json.dumps([{i: 1} for i in range(30_000)]).encode(),
    "repeats.csv.gz": lambda: gzip.compress(b"1,2,3,4,5,6,7,8\n" * 2**20) * 60,
    "one-line.csv.gz": lambda: gzip.compress(b"," * 2**24) * 7,
    "one-wide-row.csv": lambda: b"a,b\n" * 10_000 + b"1," * 9000,
}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps a process's memory.")
def test_small_files_that_ask_for_gigabytes_are_refused(tmp_path):
    for name, make in BOMBS.items():
        (tmp_path / name).write_bytes(make())
    (tmp_path / "fine.xlsx").write_bytes(workbook(x=[["a"], [1], [2]]))
    *answers, fine = read_apart(*(tmp_path / name for name in [*BOMBS, "fine.xlsx"]))
    assert [a.partition(":")[0] for a in answers if "limit" in a] == list(BOMBS), answers
    assert fine.startswith("Table(2 rows")


def test_a_parser_that_crashes_gives_an_input_error(tmp_path, monkeypatch):
    (tmp_path / "crash.py").write_text("import os; os._exit(134)")
    monkeypatch.setattr(parsers, "__file__", str(tmp_path / "crash.py"))
    with pytest.raises(InputError, match="broken"):
        read_table(workbook(x=[["a"], [1]]))


def test_running_out_of_memory_gives_an_input_error(monkeypatch):
    monkeypatch.setattr(read, "unpack", lambda data: bytes(2**62))
    with pytest.raises(InputError, match="not enough memory"):
        read_table(b"a\n1\n")


@pytest.mark.parametrize(
    ("value", "message"), [("2", "3 rows; the limit is 2"), ("few", "LSTT_MAX_ROWS must be")]
)
def test_a_host_can_lower_a_limit(value, message, tmp_path):
    (tmp_path / "a.csv").write_text("a\n1\n2\n3\n")
    command = [sys.executable, "-m", "lstt_core.cli", "inspect", tmp_path / "a.csv"]
    done = subprocess.run(
        command,
        env=os.environ | {"LSTT_MAX_ROWS": value},
        capture_output=True,
        text=True,
        check=False,
    )
    assert message in done.stderr
    assert "Traceback" not in done.stderr
