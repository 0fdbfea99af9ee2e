"""The one way from a file to a table."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.wording import count, printable
from lstt_core.reading import limits
from lstt_core.reading.delimited import read_delimited
from lstt_core.reading.frames import distinct_names, grid_to_frame
from lstt_core.reading.grid import Grid
from lstt_core.reading.options import ReadOptions, Trace
from lstt_core.reading.source import Source, detect_format, raw_bytes, unpack
from lstt_core.reading.stored import read_arrow, read_npy, read_sheet
from lstt_core.reading.values.cells import is_value, missing_numbers


@dataclass(frozen=True, eq=False, repr=False)
class Table:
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
