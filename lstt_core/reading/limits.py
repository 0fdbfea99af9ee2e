"""How large a table may be. Each limit is checked before the memory for it is taken."""

import math
import os

from lstt_core.base.errors import InputError

MEGABYTE = 2**20
_mistyped: list[str] = []


def _setting(name: str, default: int) -> int:
    """A limit that a host can set in the environment."""
    text = os.environ.get(name, "").strip() or str(default)
    if text.isdecimal() and int(text) > 0:
        return int(text)
    _mistyped.append(f"{name} must be a whole number above 0; not {text!r}.")
    return default


MAX_FILE_BYTES = _setting("LSTT_MAX_FILE_MB", 1024) * MEGABYTE
MAX_UNPACKED_BYTES = _setting("LSTT_MAX_UNPACKED_MB", 1024) * MEGABYTE
MAX_ROWS = _setting("LSTT_MAX_ROWS", 10_000_000)
MAX_COLUMNS = _setting("LSTT_MAX_COLUMNS", 10_000)
MAX_CELLS = _setting("LSTT_MAX_CELLS", 110_000_000)
# A sheet's cells pass through Python objects, which take several times the memory.
MAX_SHEET_CELLS = _setting("LSTT_MAX_SHEET_CELLS", 30_000_000)
# Of both tables together, after categories have become one column for each level.
MAX_ENCODED_CELLS = _setting("LSTT_MAX_ENCODED_CELLS", 400_000_000)
# A small file must not ask for much memory: it may grow to a base and so many times its size.
MAX_GROWTH = _setting("LSTT_MAX_GROWTH", 100)
GROWTH_BASE = 128 * MEGABYTE
_CELL_BYTES = 12  # a number, and the place of its text

SHEET_REMEDY = "Delete stray cells far from the table and very long texts, or save it as CSV."
REMEDY = "Save fewer columns or a random sample of the rows."


def room(file_size: int) -> int:
    """How many bytes a file of this size may unpack to."""
    return min(MAX_UNPACKED_BYTES, GROWTH_BASE + MAX_GROWTH * file_size)


def parser_memory(file_size: int) -> int:
    """What the parser of a stored format may take, which is more than its result."""
    return min(8 * MAX_UNPACKED_BYTES, 3 * GROWTH_BASE + MAX_GROWTH * file_size)


def check_bytes(size: int, packed: int | None = None) -> None:
    """Of a file, or of what a file of `packed` bytes unpacks to."""
    if _mistyped:
        raise InputError(_mistyped[0])
    if size > (limit := MAX_FILE_BYTES if packed is None else room(packed)):
        what = "is larger" if packed is None else "unpacks to more"
        raise InputError(f"The file {what} than its limit of {limit // MEGABYTE:,} MB. {REMEDY}")


def check_shape(rows: int, columns: int, file_size: float = math.inf, sheet: bool = False) -> None:
    in_proportion = (GROWTH_BASE + MAX_GROWTH * file_size) / _CELL_BYTES
    for size, limit, what in (
        (rows, MAX_ROWS, "rows; the limit"),
        (columns, MAX_COLUMNS, "columns; the limit"),
        (rows * columns, MAX_SHEET_CELLS if sheet else MAX_CELLS, "cells; the limit"),
        (rows * columns, in_proportion, "cells; the limit for so small a file"),
    ):
        if size > limit:
            remedy = SHEET_REMEDY if sheet else REMEDY
            raise InputError(f"The table spans {size:,} {what} is {limit:,.0f}. {remedy}")
