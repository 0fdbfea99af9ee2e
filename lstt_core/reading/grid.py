"""A file's cells as text, before anything is known about titles, headers or types."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.arrays import BoolArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.base.notes import Note
from lstt_core.base.wording import listing, quoted
from lstt_core.reading.options import Trace
from lstt_core.reading.values.strings import Strings, mask, pick, raw


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells are trimmed, and blank ones are null. Short rows are filled up with blanks."""

    columns: Sequence[Strings]
    lines: IntArray  # where each row begins in the file, from 1
    # Text only: how many cells each row really had.
    widths: IntArray | None = None
    # Workbooks only: for each column, the cells that are stored as numbers, not as text.
    stored_numbers: Sequence[BoolArray] | None = None
    # If the parser has converted columns to numbers: the text of the first row, which names them.
    first: Sequence[str] = ()
    hidden: BoolArray | None = None  # workbooks only: the rows that the sheet does not show

    @cached_property
    def filled(self) -> IntArray:
        """How many cells of each row are not blank."""
        filled = np.full(len(self.lines), len(self.columns), dtype=np.intp)
        for column in self.columns:
            if column.null_count:
                filled -= mask(column.is_null())
        return filled

    def row(self, index: int) -> list[str]:
        cells = (column[int(index)].cast(pa.string()).as_py() or "" for column in self.columns)
        return list(self.first if self.first and index == 0 else cells)

    def text(self, column: int, rows: IntArray) -> Strings:
        return pick(self.columns[column], rows).cast(pa.string())

    def cells(self, column: int, rows: IntArray) -> list[str]:
        return [cell or "" for cell in self.text(column, rows).to_pylist()]

    def holding(self, column: int, rows: IntArray) -> IntArray:
        """Those of `rows` that are not blank in the column."""
        cells = self.columns[column]
        return rows[mask(cells.is_valid())[rows]] if cells.null_count else rows

    def place(self, rows: IntArray | list[int]) -> str:
        """Such as "line 7" or "rows 1–3 and 9"."""
        lines = self.lines[rows]
        runs = np.split(lines, np.flatnonzero(np.diff(lines) != 1) + 1)
        spans = (f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
        noun = "row" if self.widths is None else "line"
        return f"{noun}{'s' if len(lines) > 1 else ''} {listing(spans, 5)}"

    def cite(self, rows: IntArray | list[int]) -> str:
        return f"{self.place(rows)} ({self.quote(rows)})"

    def quote(self, rows: IntArray | list[int]) -> str:
        return quoted(" ".join(filter(None, self.row(rows[0]))))

    def note_skipped(self, rows: IntArray, why: str, found: Trace, remedy: str = "") -> None:
        if len(rows):
            text = f"Skipped {self.cite(rows)}, {why}.{remedy}"
            found.notes.append(Note(text, cells=self.quote(rows)))


def tidy(cells: Strings) -> Strings:
    """Trimmed, and null where blank. Most columns need nothing, and their raw bytes show it."""
    # As signed bytes, everything outside ASCII is negative, and so below the blank.
    lowest = (np.frombuffer(text, np.int8).min(initial=127) for text in raw(cells))
    if all(byte > ord(" ") for byte in lowest):
        return cells
    trimmed = pc.utf8_trim_whitespace(cells)
    blank = pc.equal(pc.binary_length(trimmed), 0)
    return pc.if_else(blank, None, trimmed) if pc.any(blank).as_py() else trimmed
