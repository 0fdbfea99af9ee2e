"""One sheet of an Excel or ODS workbook, as a grid of cells."""

import datetime
import io
from typing import Any

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from lstt_core.base.arrays import BoolArray
from lstt_core.base.errors import InputError
from lstt_core.base.wording import match_key, names, quoted
from lstt_core.reading import limits
from lstt_core.reading.grid import Grid, tidy
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.trace import Trace

_COVER_ROWS = 40


def read_sheet(data: bytes, options: ReadOptions, found: Trace) -> Grid:
    try:
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet = _choose_sheet(book, options.sheet, found)
            return _grid(sheet, options, found)
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    # A panic in the library's Rust arrives as a BaseException.
    except BaseException as error:
        raise InputError(_failure(error, data)) from None


def _failure(error: BaseException, data: bytes) -> str:
    if isinstance(error, calamine.PasswordError) or "EncryptedPackage".encode("utf-16-le") in data:
        return "The workbook is protected by a password. Save a copy without one."
    if "limit" in str(error).lower():
        return (
            f"The sheet spans more than the limit of {limits.MAX_SHEET_CELLS:,} cells. "
            "Delete stray cells far from the table, or save it as CSV."
        )
    return "The workbook is broken, or is not an Excel or ODS file. Save it again, or as CSV."


def _choose_sheet(
    book: calamine.CalamineWorkbook, wanted: str | int | None, found: Trace
) -> calamine.CalamineSheet:
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    found.sheets = tuple(sheet.name for sheet in sheets)
    if wanted is not None:
        candidates = [_sheet_name(wanted, found.sheets)]
    else:
        candidates = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    chosen = None
    for name in candidates:
        sheet = book.get_sheet_by_name(name)
        if sheet.start is None:
            continue
        limits.check_shape(sheet.height, sheet.width, sheet=True)
        if not _is_cover(sheet):
            chosen = sheet
            break
        chosen = chosen or sheet
    if chosen is None:
        what = "The workbook" if wanted is None else f"Sheet {quoted(candidates[0])}"
        raise InputError(f"{what} is empty.")
    found.options["sheet"] = chosen.name
    if wanted is None and len(candidates) > 1:
        found.notes.append(
            f"Sheet {quoted(chosen.name)} was read. The workbook has {names(found.sheets)}; "
            "set the sheet to read another."
        )
    return chosen


def _is_cover(sheet: calamine.CalamineSheet) -> bool:
    """A few lines of text with hardly a number, such as a title page or a read-me."""
    if sheet.height > _COVER_ROWS:
        return False
    rows = sheet.to_python()
    with_numbers = sum(any(type(cell) in (int, float) for cell in row) for row in rows)
    with_three_cells = sum(len(row) - row.count("") >= 3 for row in rows)
    return with_numbers < 2 and with_three_cells < 3


def _sheet_name(wanted: str | int, sheets: tuple[str, ...]) -> str:
    if isinstance(wanted, str):
        for name in sorted(sheets, key=lambda name: name != wanted):
            if match_key(name) == match_key(wanted):
                return name
    for position, name in enumerate(sheets, 1):
        if str(wanted) == str(position):
            return name
    raise InputError(
        f"There is no sheet {quoted(wanted)}. Choose from {names(sheets, 20)}, "
        "by name or by number from 1."
    )


def _grid(sheet: calamine.CalamineSheet, options: ReadOptions, found: Trace) -> Grid:
    top, left = sheet.start or (0, 0)
    rows = sheet.to_python()
    _repeat_merged(rows, sheet.merged_cell_ranges or [], top, left, found)
    start = max((options.skip_rows or 0) - top, 0)
    rows = rows[start : max(len(rows) - (options.skip_footer or 0), 0)]
    if not rows:
        raise InputError("No rows are left after skipping.")
    columns, numbers = zip(
        *(_column([row[j] for row in rows]) for j in range(sheet.width)), strict=True
    )
    return Grid(columns, np.arange(len(rows)) + top + start + 1, stored_numbers=numbers)


def _repeat_merged(
    rows: list[list[Any]], ranges: list[Any], top: int, left: int, found: Trace
) -> None:
    """A cell merged downward shows on all its rows, but is stored on the first alone."""
    repeated = False
    for (first, column), (last, last_column) in ranges:
        first, j = first - top, column - left
        if column == last_column and 0 <= first < len(rows) and 0 <= j < len(rows[0]):
            for row in rows[first + 1 : last - top + 1]:
                row[j], repeated = rows[first][j], True
    if repeated:
        found.notes.append("A cell merged over several rows counts for each of them.")


def _column(cells: list[Any]) -> tuple[pa.Array, BoolArray]:
    numbers = np.array([type(cell) in (int, float) for cell in cells])
    return tidy(pa.array([_text(cell) for cell in cells], pa.string())), numbers


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell)
