"""How large a table may be. Each limit is checked before the memory for it is taken."""

from lstt_core.base.errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 1024 * MEGABYTE
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_ROWS = 10_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 110_000_000
# A sheet's cells pass through Python objects, which take several times the memory.
MAX_SHEET_CELLS = 30_000_000
# Of both tables together, after categories have become one column for each level.
MAX_ENCODED_CELLS = 400_000_000
SHEET_REMEDY = "Delete stray cells far from the table, or save it as CSV."
_REMEDY = "Save fewer columns or a random sample of the rows."


def check_bytes(size: int, *, unpacked: bool = False) -> None:
    if size > (limit := MAX_UNPACKED_BYTES if unpacked else MAX_FILE_BYTES):
        what = "unpacks to more" if unpacked else "is larger"
        raise InputError(f"The file {what} than the limit of {limit // MEGABYTE:,} MB. {_REMEDY}")


def check_shape(rows: int, columns: int, *, sheet: bool = False) -> None:
    for size, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_SHEET_CELLS if sheet else MAX_CELLS, "cells"),
    ):
        if size > limit:
            remedy = SHEET_REMEDY if sheet else _REMEDY
            raise InputError(f"The table spans {size:,} {what}; the limit is {limit:,}. {remedy}")
