"""Formats that store the types of their cells: workbooks, Parquet, JSON, Stata and so on."""

import io
import math
import os
import pickle
import re
import subprocess
import sys
from tokenize import TokenError
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.errors import InputError
from lstt_core.base.notes import Note
from lstt_core.base.wording import names, printable, quoted
from lstt_core.reading import limits, parsers
from lstt_core.reading.grid import Grid, tidy
from lstt_core.reading.options import ReadOptions, Trace
from lstt_core.reading.source import FORMAT_NAMES

# Arrow's own allocator and OpenBLAS reserve far more address space than they use.
_FRUGAL = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
_BASE_SECONDS, _BYTES_A_SECOND = 120, 50_000
# How the parsers say it. A message can also quote a column, so no single word will do.
_NO_MEMORY = re.compile(
    r"(?i)(out of|not enough|allocate) memory|memory allocation|bad_alloc|capacity overflow"
    r"|limit exceeded|exceeded size limit"
).search
_JSON_RULES = {
    "jsonl": "Each line must be one object, and each key must keep its type.",
    "json": "It must hold one list of records, or one list for each column.",
}


def read_sheet(data: bytes, options: ReadOptions, found: Trace) -> Grid:
    """One sheet of an Excel or ODS workbook."""
    book = _parse_apart("workbook", data, found.size, options.sheet, limits.MAX_SHEET_CELLS)
    if "error" in book:
        raise InputError(
            "The workbook is broken, protected by a password, or not an Excel or ODS file. "
            "Save it again without a password, or as CSV."
        )
    found.sheets = tuple(book["sheets"])
    if options.sheet is not None and not book["choices"]:
        raise InputError(
            f"There is no sheet {quoted(options.sheet)}. Choose from {names(found.sheets, 20)}, "
            "by name or by number from 1."
        )
    if "name" not in book:
        raise InputError(f"{'The workbook' if options.sheet is None else 'That sheet'} is empty.")
    found.options["sheet"], (height, width) = book["name"], book["shape"]
    limits.check_shape(height, width, found.size, sheet=True)
    limits.check_bytes(sum(map(len, book["texts"])), found.size)
    if book["choices"] > 1:
        found.notes.append(
            f"Sheet {quoted(book['name'])} was read. The workbook has {names(found.sheets)}; "
            "set the sheet to read another."
        )
    if book["merged"]:
        found.notes.append("A cell merged over several rows counts for each of them.")
    start = max((options.skip_rows or 0) - book["top"], 0)
    rows = slice(start, max(height - (options.skip_footer or 0), 0))
    if not len(lines := np.arange(height)[rows] + book["top"] + 1):
        raise InputError("No rows are left after skipping.")
    texts = (pc.split_pattern(pa.array([text], pa.string()), "\0").values for text in book["texts"])
    columns = [tidy(pc.if_else(pc.equal(cells, ""), None, cells)[rows]) for cells in texts]
    numbers = [np.frombuffer(flags, bool)[rows] for flags in book["numbers"]]
    hidden = np.zeros(book["top"] + height + 1, bool)
    for first, length in book["hidden"]:
        hidden[first : first + length] = True
    return Grid(columns, lines, stored_numbers=numbers, hidden=hidden[lines])


def read_arrow(data: bytes, found: Trace) -> pd.DataFrame:
    """Any format whose parser gives an Arrow table."""
    file = _parse_apart(found.format, data, found.size, limits.room(found.size), limits.MAX_ROWS)
    what = FORMAT_NAMES[found.format]
    broken = InputError(f"The {what} file is broken or cut short. Save it again.")
    if "error" in file and found.format == "parquet":
        raise broken
    if "error" in file:
        rule = _JSON_RULES.get(found.format, "It may be broken or cut short. Save it again.")
        raise InputError(
            f"The {what} file cannot be read ({printable(file['error'], 120)}). {rule}"
        )
    limits.check_shape(file["shape"][0], file["shape"][1], found.size)
    limits.check_bytes(file["bytes"], found.size)
    try:
        frame = file["table"].to_pandas(date_as_object=False)
    except (pa.ArrowException, ValueError, LookupError, TypeError, AttributeError):
        raise broken from None
    for name, cells in zip(file["table"].column_names, file["table"].columns, strict=True):
        # Beside a blank, whole numbers have become floats, which round the longest.
        whole = pa.types.is_integer(cells.type) and cells.null_count and name in frame
        if whole and (frame[name].abs() >= 2**53).any(axis=None):
            frame[name] = pd.array(cells.to_pylist())
    if file["nested"]:
        skipped = f"Skipped {names(file['nested'])}, whose cells hold records or tables."
        found.notes.append(Note(skipped, "caution"))
    # A named index is a column that its author cared about.
    named = all(name is not None and name not in frame for name in frame.index.names)
    return frame.reset_index() if named else frame


def read_npy(data: bytes) -> pd.DataFrame:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, TypeError, SyntaxError, MemoryError, TokenError) as error:
        if "pickle" in str(error):
            raise InputError("The array holds pickled objects. Save numbers or text.") from None
        raise InputError("The .npy file is broken or cut short. Save it again.") from None
    dtype = array.dtype
    fields = [dtype[name] for name in dtype.names or ()] or [dtype]
    if array.ndim not in ((1,) if dtype.names else (1, 2)) or any(f.kind in "cV" for f in fields):
        raise InputError(
            f"The array holds {dtype} in the shape {array.shape}. "
            "Save real numbers or text, in the shape (rows,) or (rows, columns)."
        )
    limits.check_shape(len(array), len(fields) * math.prod(array.shape[1:]), len(data))
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    frame = pd.DataFrame(array)
    frame = frame if dtype.names else frame.rename(columns=lambda j: f"column {j + 1}")
    for name in frame.columns[[kind.kind in "SO" and kind != "str" for kind in frame.dtypes]]:
        frame[name] = [cell.decode(errors="replace") for cell in frame[name]]
    return frame


def _parse_apart(parser: str, data: bytes, file_size: int, *arguments: Any) -> dict[str, Any]:
    """What `parsers` returns for that format, or {"error": why} for a damaged file.

    It runs in a process of its own, so that no file can end this one.
    """
    memory = limits.parser_memory(file_size)
    try:
        child = subprocess.run(
            [sys.executable, "-P", parsers.__file__],
            input=pickle.dumps((sys.path, parser, (data, memory, *arguments))),
            capture_output=True,
            env=os.environ | _FRUGAL,
            timeout=_BASE_SECONDS + len(data) / _BYTES_A_SECOND,
            check=True,
        )
        answer: dict[str, Any] = pickle.loads(child.stdout)
    except subprocess.TimeoutExpired:
        raise InputError(f"The file takes too long to read. {limits.REMEDY}") from None
    except subprocess.CalledProcessError as error:
        answer = {"error": "out of memory" if error.returncode == -9 else repr(error.stderr[:500])}
    if _NO_MEMORY(answer.get("error", "")):
        remedy = limits.SHEET_REMEDY if parser == "workbook" else limits.REMEDY
        raise InputError(
            f"The file unpacks to more than its limit of {memory // limits.MEGABYTE:,} MB of "
            f"memory. {remedy}"
        )
    return answer
