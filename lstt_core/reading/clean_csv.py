"""A short cut for large, clean files: judge both ends, then let Arrow convert all in one pass.

Anything unexpected gives the file back to the general reader, so both give the same table.
"""

import contextlib
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from lstt_core.base.errors import InputError
from lstt_core.reading import limits
from lstt_core.reading.delimited import read_delimited, trimmed
from lstt_core.reading.frames import assemble, make_drafts
from lstt_core.reading.grid import Grid
from lstt_core.reading.layout.footer import is_total
from lstt_core.reading.layout.locate import find_layout
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.source import Source, detect_format
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.draft import Draft
from lstt_core.reading.values.strings import holds, mask, sample, to_array

MIN_BYTES = 2 * limits.MEGABYTE
END_BYTES, END_LINES = 2**19, 60


def read_clean_csv(source: Source, found: Trace) -> pd.DataFrame | None:
    """None, with `found` untouched, unless the file is a header and rows and nothing else."""
    own = Trace(format="text")
    with contextlib.suppress(InputError, OSError, ValueError, pa.ArrowException):
        if isinstance(source, bytes):
            stream = pa.BufferReader(source)
        elif isinstance(source, str | os.PathLike) and Path(source).is_file():
            stream = pa.OSFile(os.fspath(source))
        else:
            return None
        with stream:
            frame = (
                _read(stream, own) if MIN_BYTES < stream.size() <= limits.MAX_FILE_BYTES else None
            )
        if frame is not None:
            vars(found).update(vars(own))
        return frame
    return None


def _read(stream: pa.NativeFile, found: Trace) -> pd.DataFrame | None:
    grid = _both_ends(stream, found)
    if grid is None:
        return None
    options = ReadOptions()
    layout = find_layout(grid, options, found)
    whole = len(layout.rows) == len(grid.lines) - 1 and len(layout.names) == len(grid.columns)
    if found.notes or not whole or not layout.has_header:
        return None
    drafts = make_drafts(grid, layout, found)
    if not sum(draft.try_plain(sample(draft.cells), options) for draft in drafts):
        return None

    # A comment, a label or a second header further down is no number, and ends the attempt.
    types = {
        draft.name: pa.string() if draft.plain is None else pa.from_numpy_dtype(draft.plain.dtype)
        for draft in drafts
    }
    stream.seek(0)
    table = pyarrow.csv.read_csv(
        stream,
        pyarrow.csv.ReadOptions(column_names=list(types), skip_rows=1),
        pyarrow.csv.ParseOptions(delimiter=found.options["separator"], ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True),
    )
    limits.check_shape(*table.shape)
    if all(column.null_count for column in table.columns) and _has_empty_row(table):
        return None
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        if not all(pool.map(_fill, drafts, table.columns)):
            return None
    return assemble(drafts, layout, options, found)


def _both_ends(stream: pa.NativeFile, found: Trace) -> Grid | None:
    first = stream.read_at(END_BYTES, 0).split(b"\n", END_LINES)
    last = stream.read_at(END_BYTES, stream.size() - END_BYTES).rsplit(b"\n", END_LINES)
    head, lines = b"\n".join(first[:-1]), len(first) - 1
    ends = b"\n".join([head, *last[1:]])
    odd_quotes = re.search(rb'\\|[,;\t|] +"', ends)
    if lines < END_LINES or odd_quotes or detect_format(head) != "text":
        return None
    grid = read_delimited(ends, ReadOptions(), found)
    # Near a limit, the general reader counts the lines before it takes any memory.
    limits.check_shape(int(1.5 * lines * stream.size() / len(head)), len(grid.columns))
    usual = (found.options["encoding"], found.options["quote"]) == ("utf-8", '"')
    one_line_header = grid.lines[:2].tolist() == [1, 2]
    return grid if usual and one_line_header and len(found.options["separator"]) == 1 else None


def _has_empty_row(table: pa.Table) -> bool:
    return bool(np.logical_and.reduce([mask(column.is_null()) for column in table.columns]).any())


def _fill(draft: Draft, column: pa.ChunkedArray) -> bool:
    """Put the whole column in place of its ends. False if the general reader must look at it."""
    if draft.plain is None:
        draft.cells = trimmed(column)
        draft.examine(ReadOptions())
        return not (holds(column, "\n") or holds(column, "\0"))
    draft.plain = values = to_array(column, np.float64 if column.null_count else draft.plain.dtype)
    spelled_nan = values.dtype.kind == "f" and np.isnan(values).sum() > column.null_count
    return not spelled_nan and not is_total(values)
