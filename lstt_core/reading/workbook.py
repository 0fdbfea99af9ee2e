"""One sheet of an Excel or ODS workbook, as a grid of cells."""

import datetime
import io
from typing import Any

import numpy as np
import pyarrow as pa
import python_calamine as calamine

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
            return _grid(_choose_sheet(book, options.sheet, found), options, found)
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # which is how a panic in the library's Rust arrives
        if "limit" in str(error).lower():
            raise InputError(f"The sheet spans too many cells. {limits.SHEET_REMEDY}") from None
        raise InputError(
            "The workbook is broken, protected by a password, or not an Excel or ODS file. "
            "Save it again without a password, or as CSV."
        ) from None


def _choose_sheet(
    book: calamine.CalamineWorkbook, wanted: str | int | None, found: Trace
) -> calamine.CalamineSheet:
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    found.sheets = tuple(sheet.name for sheet in sheets)
    visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    chosen = None
    for name in visible if wanted is None else [_sheet_name(wanted, found.sheets)]:
        sheet = book.get_sheet_by_name(name)
        limits.check_shape(sheet.height, sheet.width, sheet=True)
        if not _is_cover(sheet):
            chosen = sheet
            break
        chosen = chosen or (sheet if sheet.start else None)
    if chosen is None:
        raise InputError(f"{'The workbook' if wanted is None else 'That sheet'} is empty.")
    found.options["sheet"] = chosen.name
    if wanted is None and len(visible) > 1:
        found.notes.append(
            f"Sheet {quoted(chosen.name)} was read. The workbook has {names(found.sheets)}; "
            "set the sheet to read another."
        )
    return chosen


def _is_cover(sheet: calamine.CalamineSheet) -> bool:
    """A few lines of text with hardly a number, such as a title page or a read-me."""
    rows = sheet.to_python(nrows=_COVER_ROWS) if sheet.start else []
    with_numbers = sum(any(type(cell) in (int, float) for cell in row) for row in rows)
    with_three_cells = sum(len(row) - row.count("") >= 3 for row in rows)
    return sheet.height <= _COVER_ROWS and with_numbers < 2 and with_three_cells < 3


def _sheet_name(wanted: str | int, sheets: tuple[str, ...]) -> str:
    keys = {str(position): name for position, name in enumerate(sheets, 1)}
    keys |= {match_key(name): name for name in sheets if isinstance(wanted, str)}
    if wanted in sheets or match_key(str(wanted)) in keys:
        return str(wanted) if wanted in sheets else keys[match_key(str(wanted))]
    raise InputError(
        f"There is no sheet {quoted(wanted)}. Choose from {names(sheets, 20)}, "
        "by name or by number from 1."
    )


def _grid(sheet: calamine.CalamineSheet, options: ReadOptions, found: Trace) -> Grid:
    top, left = sheet.start or (0, 0)
    rows = sheet.to_python()
    # A cell merged downward shows on all its rows, but is stored on the first alone.
    merged = [(a, b, j - left) for (a, j), (b, k) in sheet.merged_cell_ranges or [] if j == k]
    for first, last, j in merged:
        for row in rows[first - top + 1 : last - top + 1] if first >= top else []:
            if 0 <= j < len(row):
                row[j] = rows[first - top][j]
    if merged:
        found.notes.append("A cell merged over several rows counts for each of them.")
    start = max((options.skip_rows or 0) - top, 0)
    if not (rows := rows[start : max(len(rows) - (options.skip_footer or 0), 0)]):
        raise InputError("No rows are left after skipping.")
    columns = [tidy(pa.array([_text(r[j]) for r in rows], pa.string())) for j in range(sheet.width)]
    numbers = [np.array([type(r[j]) in (int, float) for r in rows]) for j in range(sheet.width)]
    return Grid(columns, np.arange(len(rows)) + top + start + 1, stored_numbers=numbers)


def _text(cell: Any) -> str | None:
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) or None
