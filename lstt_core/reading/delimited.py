"""Text with separators, as a grid of cells."""

import csv
import io
import itertools
import re
from array import array
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lstt_core.base.errors import InputError
from lstt_core.reading import limits
from lstt_core.reading.dialect import Dialect, detect_dialect, to_utf8
from lstt_core.reading.grid import Grid, tidy
from lstt_core.reading.options import ReadOptions, Trace
from lstt_core.reading.values.cells import shape

SAMPLE_LINES, SAMPLE_BYTES = 400, 2**17
# From here on numbers take most of the time, and Arrow converts them fastest as it parses.
LONG_LINES = 20_000
_FLOAT = re.compile(r"-?(0\.\d+|\d*\.(\d\d?|\d{4,}))").fullmatch
_WHOLE = re.compile(r"-?[1-9]\d{0,14}|0").fullmatch
MAX_LINE_BYTES = 4 * limits.MEGABYTE
_CHUNK_CELLS = 200_000


def read_delimited(data: bytes, options: ReadOptions, found: Trace) -> Grid:
    skipped = options.skip_rows or 0
    data = to_utf8(data, options.encoding, found)
    data = b"".join(data.split(b"\n", skipped)[skipped:])
    if options.skip_footer:
        data = b"".join(data.rstrip().rsplit(b"\n", options.skip_footer)[: -options.skip_footer])
    if not data or data.isspace():
        raise InputError("The file is empty, or no lines are left after skipping.")

    lines = _count_lines(data)
    limits.check_shape(lines - 1, 1, found.size)
    stream = itertools.islice(io.BytesIO(data[: 16 * SAMPLE_BYTES]), SAMPLE_LINES)
    sample = [line.decode(errors="ignore") for line in stream]
    dialect = detect_dialect(sample, options, found)
    found.options |= {"separator": dialect.separator, "quote": dialect.quote}
    if dialect.separator == "none" and b'""' in data:
        # In one column, this is how a program tells a missing value from an empty line.
        data = re.sub(rb'(?m)^""$', b'""""""', data)
    first = next(_records(data, dialect, skipped, Trace()))[1]
    limits.check_shape(lines - 1, len(first), found.size)
    plain = _plain_columns(sample, dialect) if lines > LONG_LINES and not found.given else {}
    for typed in [plain, {}] if plain else [plain]:
        if columns := _rectangle(data, dialect, lines, first, typed):
            numbers, widths = np.arange(lines) + skipped + 1, np.full(lines, len(first))
            return Grid(columns, numbers, widths, first=[cell.strip() for cell in first if typed])
    return _any_rows(_records(data, dialect, skipped, found), lines, found.size)


def _count_lines(data: bytes) -> int:
    text = np.frombuffer(data, np.uint8, len(data) - 1)
    pieces = np.split(text, range(MAX_LINE_BYTES, len(text), MAX_LINE_BYTES))
    ends = [int(np.count_nonzero(piece == ord("\n"))) for piece in pieces]
    if 0 in ends[:-1]:
        raise InputError("A line is longer than the limit of 4 MB. A table has a row on each line.")
    return 1 + sum(ends)


def _plain_columns(sample: list[str], dialect: Dialect) -> dict[int, str]:
    """Under a header of words, the types of the columns whose numbers leave no doubt."""
    names, *rows = dialect.rows(line[: SAMPLE_BYTES // 2] for line in sample[:100])
    if any(shape(name.strip()) not in ("text", "blank") for name in names):
        return {}
    columns = enumerate(zip(names, *rows[:-1], strict=False))
    return {
        j: "float64" if "." in "".join(cells) else "int64"
        for j, (name, *cells) in columns
        if name.strip() and (any(map(_FLOAT, cells)) or (cells and all(map(_WHOLE, cells))))
    }


def _rectangle(
    data: bytes, dialect: Dialect, lines: int, first: list[str], typed: dict[int, str]
) -> list[pa.Array] | None:
    """The quick way, when each line is one row and all are equally wide."""
    mark, quote = dialect.separator, dialect.quote != "none" and dialect.quote
    # Arrow takes a quote after a blank for part of the cell.
    padded = quote and quote.encode() in data and f"{mark} {quote}".encode() in data
    if len(mark.encode()) > 1 or dialect.escape or padded or not first:
        return None
    types = {str(j): typed.get(j, "string") for j in range(len(first))}
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                column_names=list(types), skip_rows=1, block_size=MAX_LINE_BYTES
            ),
            pyarrow.csv.ParseOptions(delimiter=mark, quote_char=quote, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, null_values=[""], strings_can_be_null=True, column_types=types
            ),
        )
    except pa.ArrowInvalid:
        return None
    top = [[0 if j in typed else cell or None] for j, cell in enumerate(first)]
    table = pa.concat_tables([pa.table(top, schema=table.schema), table])
    return [tidy(column) for column in table.columns] if len(table) == lines else None


def _any_rows(records: Iterator[tuple[int, list[str]]], total: int, file_size: int) -> Grid:
    chunks: list[pa.Table] = []
    batch: list[list[str | None]] = []
    lines, widths, widest = array("q"), array("q"), 1

    def store() -> None:
        cells = enumerate(itertools.zip_longest(*batch))
        chunks.append(pa.table({str(j): pa.array(column, pa.string()) for j, column in cells}))
        batch.clear()

    for line, row in records:
        if len(row) > widest:
            limits.check_shape(total - 1, widest := len(row), file_size)
        lines.append(line)
        widths.append(len(row))
        batch.append([cell or None for cell in row or [""]])
        if len(batch) * widest > _CHUNK_CELLS:
            store()
    store()
    table = pa.concat_tables(chunks, promote_options="default")
    return Grid([tidy(column) for column in table.columns], np.array(lines), np.array(widths))


def _records(
    data: bytes, dialect: Dialect, skipped: int, found: Trace
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it begins."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.BytesIO(data):
            taken.append(line.decode())
            yield taken[-1]

    reader, number, warned = dialect.rows(lines(), strict=True), skipped + 1, False
    while True:
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Text after a closing quote is harmless. A quote that swallows further lines is not.
            if len(taken) > 1 or "expected after" not in str(error):
                long = len(taken) == 1 and "field limit" in str(error)
                fault = "has an overlong cell" if long else "opens a quote that is not closed"
                remedy = "Mend it, or set the separator or the quote."
                raise InputError(f"Line {number:,} {fault}. {remedy}") from None
            row = next(dialect.rows(taken))
        # Two stray quotes join the rows between them into one cell.
        joined = len(taken) > 1 and len(row) > 1 and not warned
        if joined and (warned := all(t.count(dialect.separator) == len(row) - 1 for t in taken)):
            found.notes.append(
                f"Quotes join lines {number}–{number + len(taken) - 1} into one row. "
                "If they are separate rows, set the quote to none."
            )
        yield number, row
        number += len(taken)
        taken.clear()
