"""One sheet of an Excel or ODS workbook, as a grid of cells."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.errors import InputError
from lstt_core.base.wording import names, quoted
from lstt_core.reading import limits
from lstt_core.reading.grid import Grid, tidy
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.stored.apart import parse_apart
from lstt_core.reading.trace import Trace


def read_sheet(data: bytes, options: ReadOptions, found: Trace) -> Grid:
    book = parse_apart("workbook", data, found.size, options.sheet, limits.MAX_SHEET_CELLS)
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
    return Grid(columns, lines, stored_numbers=numbers)
