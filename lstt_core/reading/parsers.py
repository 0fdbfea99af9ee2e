"""The native parsers, as a script that runs in a process of its own.

A small file can make them ask for gigabytes, and they abort when they get none. The script imports
nothing of this package, so that it starts quickly.
"""

import contextlib
import datetime
import io
import pickle
import sys
from pathlib import Path
from typing import Any

_COVER_ROWS = 40


def cap_memory(extra: int) -> None:
    """Only Linux holds a process to this."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError, ValueError):  # a lower cap is there already
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            pages = int(Path("/proc/self/statm").read_text().split()[0])
            cap = pages * resource.getpagesize() + extra
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


def workbook(data: bytes, memory: int, wanted: str | int | None, most_cells: int) -> dict[str, Any]:
    """The sheets' names, and as far as it gets: the chosen one's name, shape and cells."""
    import python_calamine as calamine

    cap_memory(memory)
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    choices = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    if wanted is not None:
        words = str(wanted).casefold().split() if isinstance(wanted, str) else None
        choices = [name for name in names if name.casefold().split() == words]
        choices += [name for number, name in enumerate(names, 1) if str(number) == str(wanted)]
        choices = choices[:1]
    result: dict[str, Any] = {"sheets": names, "choices": len(choices)}
    chosen = None
    for sheet in map(book.get_sheet_by_name, choices):
        if sheet.start and (sheet.height * sheet.width > most_cells or not _is_cover(sheet)):
            chosen = sheet
            break
        chosen = chosen or (sheet if sheet.start else None)
    if chosen:
        result |= {"name": chosen.name, "shape": (chosen.height, chosen.width)}
    return result | (
        _cells(chosen) if chosen and chosen.height * chosen.width <= most_cells else {}
    )


def _is_cover(sheet: Any) -> bool:
    """A few lines of text with hardly a number, such as a title page or a read-me."""
    rows = sheet.to_python(nrows=_COVER_ROWS)
    with_numbers = sum(any(type(cell) in (int, float) for cell in row) for row in rows)
    with_three_cells = sum(len(row) - row.count("") >= 3 for row in rows)
    return sheet.height <= _COVER_ROWS and with_numbers < 2 and with_three_cells < 3


def _cells(sheet: Any) -> dict[str, Any]:
    """For each column its texts, parted by NUL, and a byte for each cell that is a number."""
    (top, left), rows = sheet.start, sheet.to_python()
    # A cell merged downward shows on all its rows, but is stored on the first alone.
    merged = [(a, b, j - left) for (a, j), (b, k) in sheet.merged_cell_ranges or [] if j == k]
    for first, last, j in merged:
        if first >= top and 0 <= j < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[j] = rows[first - top][j]
    columns = range(sheet.width)
    texts = ["\0".join(_text(row[j]) for row in rows).encode() for j in columns]
    numbers = [bytes(type(row[j]) in (int, float) for row in rows) for j in columns]
    return {"top": top, "merged": bool(merged), "texts": texts, "numbers": numbers}


def _text(cell: Any) -> str:
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        sign = "-" if cell.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).replace("\0", "")


def parquet(data: bytes, memory: int, most_bytes: int, most_rows: int) -> dict[str, Any]:
    """The shape, the nested columns' names and, within the limits, a table of the others."""
    import pyarrow as pa
    import pyarrow.parquet

    cap_memory(memory)
    # In nanoseconds, which is the default, dates after 2262 wrap round.
    file = pyarrow.parquet.ParquetFile(
        pa.BufferReader(data), coerce_int96_timestamp_unit="us", pre_buffer=False
    )
    nested = [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]
    flat = [name for name in file.schema_arrow.names if name not in nested]
    shape = (file.metadata.num_rows, len(flat))
    result: dict[str, Any] = {"shape": shape, "nested": nested, "bytes": 0}
    if file.metadata.num_rows > most_rows:
        return result
    # Repeated text is stored once, so the file's own sizes say little about its full size.
    batches = []
    for batch in file.iter_batches(4096, columns=flat if nested else None, use_threads=False):
        batch.validate(full=True)
        batches.append(batch)
        result["bytes"] += batch.nbytes
        if result["bytes"] > most_bytes:
            return result
    return result | {"table": pa.Table.from_batches(batches) if batches else pa.table({})}


def jsonl(data: bytes, memory: int, most_bytes: int, most_rows: int) -> dict[str, Any]:
    """As `parquet`."""
    import pyarrow as pa
    import pyarrow.json

    cap_memory(memory)
    options = pyarrow.json.ReadOptions(use_threads=False, block_size=2**24)
    table = pyarrow.json.read_json(pa.BufferReader(data), options)
    nested = [field.name for field in table.schema if pa.types.is_nested(field.type)]
    table = table.drop_columns(nested)
    result = {"shape": table.shape, "nested": nested, "bytes": table.nbytes}
    return result | (
        {"table": table} if table.nbytes <= most_bytes and len(table) <= most_rows else {}
    )


if __name__ == "__main__":
    sys.path[:], parser, arguments = pickle.load(sys.stdin.buffer)
    try:
        answer = globals()[parser](*arguments)
    except BaseException as error:  # which is how a panic in Rust arrives
        answer = {"error": "memory" if isinstance(error, MemoryError) else str(error)}
    pickle.dump(answer, sys.stdout.buffer, protocol=5)
