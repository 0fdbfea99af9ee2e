"""What the rows of a table have in common, so that titles, headers and notes stand out."""

import functools
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.reading.grid import Grid
from lstt_core.reading.values.cells import Shape, is_bound, is_prose, shape
from lstt_core.reading.values.strings import spread

SAMPLE_ROWS, SAMPLE_CELLS = 200, 10_000
SEARCH_ROWS = 300  # from either end, for where the body begins and ends


@dataclass(frozen=True)
class Row:
    """One row, held against the body."""

    index: int
    cells: list[str]
    filled: list[str]
    wide: bool  # with cells to the right of where the body ends
    full: bool  # more than half as many cells as is usual
    fits: int  # numbers, dates or yes/no in columns of the same
    clashes: int  # anything else in such columns
    known: int  # words that other rows have in the same column
    new: int  # words that no other row has, in columns of a few repeated words

    @property
    def is_heading(self) -> bool:
        """Different words above several typed columns: no row of data looks like that."""
        distinct = len(set(self.filled)) == len(self.filled)
        return self.full and distinct and self.clashes > 1 and not (self.fits or self.known)


class Body:
    def __init__(self, grid: Grid, rows: IntArray) -> None:
        self.grid, rows = grid, _without_prose(grid, rows)
        filled = np.sort(grid.filled[rows[spread(len(rows), 5000)]])
        # The median by cells, not by rows, so that a long preamble of short lines does not count.
        self.fill = int(filled[np.searchsorted(filled.cumsum(), filled.sum() / 2)])
        full = rows[(grid.filled > self.fill // 2)[rows]]
        # Above the first gap, a few rows may be settings; otherwise the first may be a header.
        gaps = np.flatnonzero(np.diff(full[:20]) > 1) + 1
        full = full[gaps[0] :] if len(gaps) == 1 and 2 * gaps[0] <= len(full) else full
        full = full[1:] if len(full) > 1 else full
        size = int(np.clip(SAMPLE_CELLS // len(grid.columns), 8, SAMPLE_ROWS))
        self._sampled = full[spread(len(full), size)]
        self._counts = [Counter(grid.cells(j, self._sampled)) for j in range(len(grid.columns))]
        widths = None if grid.widths is None else np.sort(grid.widths[self._sampled])
        self.width = len(grid.columns) if widths is None else int(widths[len(widths) // 2])
        # What one overlong line holds beyond the others makes no column.
        reach = len(grid.columns) if widths is None else max(self.width, widths[-2:][0])
        self.shapes: list[Shape] = [*map(_usual_shape, self._counts[:reach])]
        self.shapes += ["blank"] * (len(grid.columns) - reach)
        self.typed = [j for j, usual in enumerate(self.shapes) if usual not in ("text", "blank")]
        self.words = [j for j, usual in enumerate(self.shapes) if usual == "text"]
        self.row = functools.lru_cache(SEARCH_ROWS)(self._row)
        self._levels = [j for j in self.words if 3 * len(self._counts[j]) <= len(self._sampled)]

    def _row(self, index: int) -> Row:
        cells = self.grid.row(index)
        filled = [cell for cell in cells if cell]
        said = [shape(cell) not in ("blank", "missing") and not is_bound(cell) for cell in cells]
        itself = int(index in self._sampled)
        fits = sum(self._fits(j, shape(cells[j]), itself) for j in self.typed)
        clashes = sum(said[j] for j in self.typed) - fits
        known = {j for j in self.words if cells[j] and self._counts[j][cells[j]] > itself}
        new = sum(said[j] and j not in known for j in self._levels)
        wide, full = any(cells[self.width + (cells[0] == "#") :]), 2 * len(filled) > self.fill
        return Row(int(index), cells, filled, wide, full, fits, clashes, len(known), new)

    def _fits(self, column: int, own: Shape, itself: int) -> bool:
        """1.2K is at home beside 950, if the column has more of its like."""
        if {own, self.shapes[column]} != {"number", "quantity"}:
            return own == self.shapes[column]
        return sum(n for cell, n in self._counts[column].items() if shape(cell) == own) > itself

    def others(self, column: int, row: Row) -> list[str]:
        """The column's sampled cells, without this row's."""
        itself = Counter([row.cells[column]] if row.index in self._sampled else [])
        return [cell for cell in (self._counts[column] - itself).elements() if cell]

    def follows_gap(self, index: int) -> bool:
        return index > 0 and not self.grid.filled[index - 1]


def _without_prose(grid: Grid, rows: IntArray) -> IntArray:
    """Sentences that are not as wide as the other rows can outnumber those of a short table."""
    if grid.widths is None or len(rows) * len(grid.columns) > SAMPLE_CELLS:
        return rows
    widths = grid.widths[rows]
    prose = np.array([np.ptp(widths) > 0 and is_prose(" ".join(grid.row(i)).strip()) for i in rows])
    if (~prose).sum() < 3:
        return rows
    return rows[~prose | (widths == np.bincount(widths[~prose]).argmax())]


def _usual_shape(counts: Counter[str]) -> Shape:
    shapes = Counter(shape(cell) for cell in counts.elements() if not is_bound(cell))
    del shapes["blank"], shapes["missing"]
    return max(shapes, key=lambda found: (shapes[found], found != "text"), default="blank")
