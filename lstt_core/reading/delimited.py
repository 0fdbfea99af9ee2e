"""Text with separators, as a grid of cells."""

import csv
import dataclasses
import io
import itertools
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lstt_core.base.errors import InputError
from lstt_core.reading import limits
from lstt_core.reading.decoding import to_utf8
from lstt_core.reading.dialect import Dialect, detect_dialect
from lstt_core.reading.grid import Grid, tidy
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.cells import is_value

SAMPLE_LINES = 400
SAMPLE_BYTES = 2**20
MAX_LINE_BYTES = 16 * 2**20
_CHUNK_CELLS = 500_000


def read_delimited(data: bytes, options: ReadOptions, found: Trace) -> Grid:
    data = to_utf8(data, options.encoding, found)
    skipped = options.skip_rows or 0
    stream = io.BytesIO(data)
    for _ in itertools.islice(stream, skipped):
        pass
    # Excel's own way to name the separator.
    if hint := re.compile(rb'"?sep=([^\w\n"])"?[,;]*\n').match(data, stream.tell()):
        options = dataclasses.replace(
            options, separator=options.separator or hint[1].decode("latin-1")
        )
        stream.seek(hint.end())
        skipped += 1
    data = _without_footer(data[stream.tell() :], options.skip_footer or 0)
    if not data or data.isspace():
        raise InputError(
            "No lines are left after skipping."
            if skipped or options.skip_footer
            else "The file is empty."
        )

    lines = data.count(b"\n") + (not data.endswith(b"\n"))
    limits.check_shape(lines - 1, 1)
    _check_line_lengths(data)
    sample = [line.decode() for line in io.BytesIO(data).readlines(SAMPLE_BYTES)[:SAMPLE_LINES]]
    dialect = detect_dialect(sample, options, found)
    found.options |= {"separator": dialect.separator, "quote": dialect.quote}
    if dialect.separator == "none":
        # In one column, this is how a program tells a missing value from an empty line.
        data = re.sub(rb'(?m)^""$', b'""""""', data) if b'""' in data else data
    widths = [len(row) for row in dialect.rows(sample)]
    limits.check_shape(lines - 1, max(widths, default=1))
    if len(set(widths)) == 1 and (columns := _rectangle(data, dialect, lines, widths[0])):
        return Grid(columns, np.arange(lines) + skipped + 1, np.full(lines, widths[0]))
    return _any_rows(data, dialect, skipped, lines, found)


def split_packed_rows(grid: Grid, options: ReadOptions, found: Trace) -> Grid:
    """A CSV file that a spreadsheet opened with the wrong separator has each row in one cell."""
    if len(grid.columns) > 1 or options.separator:
        return grid
    head = [cell for cell in grid.columns[0][:20].to_pylist() if cell]
    marks = [mark for mark in ",;\t" if all(mark in cell for cell in head)]
    if len(head) < 3 or not marks or any(map(is_value, head)):
        return grid
    if not any(is_value(part.strip()) for part in head[-1].split(marks[-1])):
        return grid
    found.notes.append(
        "Each row stood in a single cell, and was split. To keep them whole, set the separator "
        "to none."
    )
    text = "\n".join(cell or "" for cell in grid.columns[0].to_pylist())
    return read_delimited(text.encode(), ReadOptions(encoding="utf-8"), found)


def _without_footer(data: bytes, lines: int) -> bytes:
    if not lines:
        return data
    kept, *footer = data.rstrip().rsplit(b"\n", lines)
    return kept if len(footer) == lines else b""


def _check_line_lengths(data: bytes) -> None:
    for start in range(0, len(data) - MAX_LINE_BYTES, MAX_LINE_BYTES):
        if data.find(b"\n", start, start + MAX_LINE_BYTES) < 0:
            raise InputError(
                f"A line is longer than the limit of {MAX_LINE_BYTES // limits.MEGABYTE} MB. "
                "A table has one row on each line."
            )


def _rectangle(data: bytes, dialect: Dialect, lines: int, width: int) -> list[pa.Array] | None:
    """The quick way, when each line is one row and all are equally wide."""
    separator = dialect.separator
    if len(separator.encode()) > 1 or dialect.escape or not width:
        return None
    quote = dialect.quote.encode()
    # Arrow takes a quote after a blank for part of the cell.
    if quote in data and (separator.encode() + b" " + quote) in data:
        return None
    names = [str(j) for j in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, block_size=4 * limits.MEGABYTE),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char=dialect.quote != "none" and dialect.quote,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=True,
                column_types=dict.fromkeys(names, pa.string()),
            ),
        )
    except pa.ArrowInvalid:
        return None
    return [trimmed(column) for column in table.columns] if len(table) == lines else None


def trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """`tidy` for a column whose empty cells are null already. Most such columns need nothing."""
    # As signed bytes, everything outside ASCII is negative, and so below the blank.
    texts = (np.frombuffer(chunk.buffers()[2] or b"", np.int8) for chunk in column.chunks)
    return tidy(column) if any(text.min(initial=127) <= ord(" ") for text in texts) else column


def _any_rows(data: bytes, dialect: Dialect, skipped: int, total: int, found: Trace) -> Grid:
    chunks: list[list[pa.Array]] = []
    lines: list[int] = []
    widths: list[int] = []
    pending: list[list[str]] = []
    widest = 1

    def store() -> None:
        cells = itertools.zip_longest(*pending, fillvalue="")
        chunks.append([tidy(pa.array(column, pa.string())) for column in cells])
        pending.clear()

    for line, row in _records(data, dialect, skipped, found):
        if len(row) > widest:
            widest = len(row)
            limits.check_shape(total - 1, widest)
        lines.append(line)
        widths.append(len(row))
        pending.append(row or [""])
        if len(pending) * widest >= _CHUNK_CELLS:
            store()
    if pending:
        store()
    columns = [
        pa.chunked_array(
            chunk[j] if j < len(chunk) else pa.nulls(len(chunk[0]), pa.string()) for chunk in chunks
        )
        for j in range(widest)
    ]
    return Grid(columns, np.array(lines), np.array(widths))


def _records(
    data: bytes, dialect: Dialect, skipped: int, found: Trace
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it begins."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.BytesIO(data):
            taken.append(line.decode())
            yield taken[-1]

    reader = dialect.reader(lines(), strict=True)
    number, warned = skipped + 1, False
    while True:
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            row = _loosely(taken, dialect, number, error)
        # Two stray quotes join the rows between them into one cell.
        if len(taken) > 1 and len(row) > 1 and not warned:
            warned = all(line.count(dialect.separator) == len(row) - 1 for line in taken)
            if warned:
                found.notes.append(
                    f"Quotes join lines {number}–{number + len(taken) - 1} into one row. "
                    "If they are separate rows, set the quote to none."
                )
        yield number, row
        number += len(taken)
        taken.clear()


def _loosely(lines: list[str], dialect: Dialect, number: int, error: csv.Error) -> list[str]:
    """Text after a closing quote is harmless. A quote that swallows further lines is not."""
    if len(lines) == 1 and "expected after" in str(error):
        for row in dialect.rows(lines):
            return row
    if len(lines) == 1 and "field limit" in str(error):
        raise InputError(
            f"Line {number:,} has a cell of over {csv.field_size_limit():,} characters. "
            "Set the separator, or remove that column."
        )
    raise InputError(
        f"Line {number:,} opens a quote that is not closed. Close it, or set the quote to none."
    )
