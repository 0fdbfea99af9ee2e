"""The one way from a file to a table."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from lstt_core.base.display import Displayed
from lstt_core.base.errors import InputError
from lstt_core.base.wording import count, printable
from lstt_core.reading import limits
from lstt_core.reading.delimited import read_delimited
from lstt_core.reading.frames import distinct_names, grid_to_frame
from lstt_core.reading.grid import Grid
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.source import Source, detect_format, raw_bytes, source_name, unpack
from lstt_core.reading.stored.columns import read_arrow, read_npy
from lstt_core.reading.stored.workbook import read_sheet
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.cells import is_value, missing_numbers


@dataclass(frozen=True, eq=False, repr=False)
class Table(Displayed):
    """A file's table. `notes` say what was skipped, and how anything ambiguous was read."""

    frame: pd.DataFrame
    notes: tuple[str, ...]
    name: str  # of the file; blank for bytes
    trace: Trace = field(default_factory=Trace)  # for the app and the command; not public
    path: str = ""  # as the caller gave it; blank for bytes and open files
    # Where a convention decided an option: reads the file again with the options given to it.
    reread: "Callable[[dict[str, Any]], Table] | None" = None

    def __repr__(self) -> str:
        rows, columns = self.frame.shape
        return f"Table({count(rows, 'row')}, {count(columns, 'column')}, notes={self.notes!r})"


def read_table(
    source: Source,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    quote: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    header: bool | None = None,
    row_names: bool | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    pad_rows: bool | None = None,
    missing: Sequence[str] = (),
) -> Table:
    """Read delimited text, an Excel or ODS sheet, Parquet, JSON Lines or .npy.

    Whatever is left at None is worked out from the file. The result has the DataFrame as `.frame`,
    and `.notes` on what was skipped or ambiguous. A file that cannot be read raises `InputError`.

    Args:
        source: A path, bytes or an open file.
        sheet: A sheet's name, or its number from 1.
        encoding: Such as "utf-8" or "cp1252".
        separator: One character, or "whitespace", "aligned" (two or more blanks) or "none".
        quote: '"', "'" or "none".
        decimal: "." or ",". The other is then the thousands mark.
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/03.
        header: Whether the table's first row holds the columns' names.
        row_names: Whether the first column holds the rows' names, which become the index.
        skip_rows: How many lines stand above the table.
        skip_footer: How many lines stand below it.
        pad_rows: Whether rows with too few cells are filled up with missing values.
        missing: Further spellings of a missing value, such as "-999". A number matches by value.

    >>> read_table(b"height;weight\\n164,8;83,3\\n168,6;n/a\\n").frame
       height  weight
    0   164.8    83.3
    1   168.6     NaN
    """
    keywords = {name: value for name, value in locals().items() if name != "source"}
    return read_named(source, source_name(source), ReadOptions(**keywords))


def read_named(
    source: Source, name: str, options: ReadOptions, found: Trace | None = None
) -> Table:
    """`read_table`, with the name that errors begin with. `found` outlasts an error."""
    found = found or Trace()
    found.given = options.given()
    try:
        found.size = len(data := raw_bytes(source))
        frame = _read(unpack(data), options, found)
    except (InputError, MemoryError) as error:
        short = f"There is not enough memory for this table. {limits.REMEDY}"
        cause = short if isinstance(error, MemoryError) else str(error)
        raise InputError(f"{printable(name)}: {cause}" if name else cause) from None
    path = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    reread = partial(_reread, data, name, path, options) if found.guessed else None
    return Table(frame, tuple(found.notes), name, found, path, reread)


def _reread(data: bytes, name: str, path: str, old: ReadOptions, new: dict[str, Any]) -> Table:
    return replace(read_named(data, name, replace(old, **new)), path=path)


def _read(data: bytes, options: ReadOptions, found: Trace) -> pd.DataFrame:
    found.format = detect_format(data)
    if found.format in ("text", "workbook"):
        grid = (read_delimited if found.format == "text" else read_sheet)(data, options, found)
        return grid_to_frame(_split_packed_rows(grid, options, found), options, found)
    frame = read_npy(data) if found.format == "npy" else read_arrow(data, found)
    if frame.empty:
        raise InputError("The table is empty.")
    frame.columns = distinct_names(frame.columns, found.notes)
    numbers = missing_numbers(options.missing, ".")
    return frame.mask(frame.isin([*options.missing, *numbers])) if options.missing else frame


def _split_packed_rows(grid: Grid, options: ReadOptions, found: Trace) -> Grid:
    """A CSV file that a spreadsheet opened with the wrong separator has each row in one cell."""
    head = [cell for cell in grid.columns[0][:20].to_pylist() if cell]
    if len(grid.columns) > 1 or options.separator or len(head) < 3 or any(map(is_value, head)):
        return grid
    marks = [mark for mark in ",;\t" if all(mark in cell for cell in head)]
    if not marks or not any(is_value(part.strip()) for part in head[-1].split(marks[-1])):
        return grid
    found.notes.append("Rows in single cells were split. To keep them, set the separator to none.")
    text = "\n".join(cell or "" for cell in grid.columns[0].to_pylist())
    return read_delimited(text.encode(), ReadOptions(encoding="utf-8"), found)
