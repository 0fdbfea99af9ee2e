"""What a typical row of a grid holds, so that titles, headers and footers stand out against it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.reading.grid import Grid
from lstt_core.reading.values.cells import Shape, is_bound, shape
from lstt_core.reading.values.strings import spread

SAMPLE_ROWS = 200
SAMPLE_CELLS = 10_000


@dataclass(frozen=True)
class Row:
    """One row, held against the columns that have numbers, dates or yes/no."""

    index: int
    cells: list[str]
    fits: int  # cells of the column's own type
    clashes: int  # cells of another type

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Body:
    def __init__(self, grid: Grid, rows: IntArray) -> None:
        self.grid = grid
        filled = np.sort(grid.filled[rows[spread(len(rows), 5000)]])
        # The median by cells, not by rows, so that a long preamble of short lines does not count.
        self.typical_fill = int(filled[np.searchsorted(filled.cumsum(), filled.sum() / 2)])
        full = rows[2 * grid.filled[rows] > self.typical_fill]
        full = full[1:] if len(full) > 1 else full
        size = int(np.clip(SAMPLE_CELLS // len(grid.columns), 8, SAMPLE_ROWS))
        self._sampled = full[spread(len(full), size)]
        self._cells = [grid.cells(j, self._sampled) for j in range(len(grid.columns))]
        shapes = {j: _usual_shape(cells) for j, cells in enumerate(self._cells)}
        self.typed = {j: usual for j, usual in shapes.items() if usual not in ("text", "blank")}
        self.words = [j for j, usual in shapes.items() if usual == "text"]

    def row(self, index: int) -> Row:
        cells = self.grid.row(index)
        fits = clashes = 0
        for j, usual in self.typed.items():
            found = shape(cells[j])
            fits += found == usual
            clashes += found not in (usual, "blank", "missing") and not is_bound(cells[j])
        return Row(int(index), cells, fits, clashes)

    def is_full(self, row: Row) -> bool:
        return 2 * len(row.filled) > self.typical_fill

    def is_data(self, row: Row) -> bool:
        return self.is_full(row) and (row.fits > row.clashes or not self.typed)

    def is_heading(self, row: Row) -> bool:
        return self.is_full(row) and row.clashes > 0 and row.fits == 0

    def is_plain_heading(self, row: Row) -> bool:
        """Different words above several typed columns: no row of data looks like that."""
        distinct = len(set(row.filled)) == len(row.filled)
        return self.is_heading(row) and row.clashes > 1 and distinct and not self.recurring(row)

    def others(self, column: int, row: Row) -> list[str]:
        """The column's sampled cells, without this row's."""
        cells = zip(self._sampled, self._cells[column], strict=True)
        return [cell for index, cell in cells if cell and index != row.index]

    def recurring(self, row: Row) -> int:
        """How many of the row's words also stand further down their column."""
        return sum(row.cells[j] in self.others(j, row) for j in self.words)


def _usual_shape(cells: list[str]) -> Shape:
    shapes = Counter(shape(cell) for cell in cells if not is_bound(cell))
    del shapes["blank"], shapes["missing"]
    words = shapes.pop("text", 0)
    if not shapes:
        return "text" if words else "blank"
    usual, count = shapes.most_common(1)[0]
    return usual if count >= words else "text"
