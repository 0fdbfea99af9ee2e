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


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MAX_FILE_BYTES // MEGABYTE:,} MB. "
            "Save fewer columns or a random sample of the rows."
        )


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE:,} MB. "
            "Save only the table that you need, or a random sample of its rows."
        )


def check_shape(rows: int, columns: int, *, sheet: bool = False) -> None:
    for size, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_SHEET_CELLS if sheet else MAX_CELLS, "cells"),
    ):
        if size > limit:
            remedy = (
                "Delete stray cells far from the table, or save it as CSV."
                if sheet
                else "Save fewer columns or a random sample of the rows."
            )
            raise InputError(f"The table spans {size:,} {what}; the limit is {limit:,}. {remedy}")
