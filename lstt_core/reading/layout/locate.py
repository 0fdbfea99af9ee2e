"""Which cells of a grid are the table. Every row that is left out is named in a note."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from lstt_core.base.arrays import BoolArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.wording import count, quoted
from lstt_core.reading.dialect import BLANKS, COMMENT
from lstt_core.reading.grid import Grid
from lstt_core.reading.layout.body import Body
from lstt_core.reading.layout.footer import without_footer
from lstt_core.reading.layout.header import Header, find_header
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.cells import is_value, shape
from lstt_core.reading.values.strings import mask, matches

_RULE = r"^[-=_+:|─━┼ ]*[-=_─━]{3}[-=_+:|─━┼ ]*$"


@dataclass(frozen=True, eq=False)
class Layout:
    rows: IntArray
    names: dict[int, str]  # by the grid's column; blank where the file gives none
    has_header: bool


def find_layout(grid: Grid, options: ReadOptions, found: Trace) -> Layout:
    rows = np.flatnonzero(grid.filled > 0)
    if rules := _rules(grid, rows):
        rows = np.setdiff1d(rows, rules, assume_unique=True)
    if not len(rows):
        raise InputError("The file is empty: all its cells are blank.")
    body = Body(grid, rows)
    header = find_header(body, rows, options, found)
    rows = rows[rows >= header.start]
    if not len(rows):
        raise InputError("The file has a header, but no rows under it.")
    if options.skip_footer is None:
        rows = without_footer(body, rows, found)
    rows = _without_interruptions(body, rows, header, found)
    if not len(rows):
        raise InputError("The file has a header, but no rows under it.")

    in_table = np.zeros(len(grid.lines), dtype=bool)
    in_table[rows] = True
    holds = [_valid(grid, j, in_table).any() for j in range(len(grid.columns))]
    names = _aligned_names(body, rows, header, options, found)
    if grid.widths is not None:
        _check_widths(body, rows, names, header, options, found)
    names += [""] * (len(holds) - len(names))
    kept = {j: name for j, name in enumerate(names) if name or holds[j]}
    return Layout(rows, kept, header.names is not None)


def _valid(grid: Grid, column: int, among: BoolArray) -> BoolArray:
    cells = grid.columns[column]
    return among & mask(cells.is_valid()) if cells.null_count else among


def _rules(grid: Grid, rows: IntArray) -> list[int]:
    """Lines drawn with dashes near the top or at the bottom, as in Markdown or a query's output."""
    edges = np.unique(np.r_[rows[:4], rows[-2:]])
    return [
        index
        for index in edges.tolist()
        if all(re.match(_RULE, cell) for cell in grid.row(index) if cell)
        and (len(grid.columns) > 1 or index in rows[:2])
    ]


def _without_interruptions(body: Body, rows: IntArray, header: Header, found: Trace) -> IntArray:
    """Take out comments and repeats of the header, and report empty rows."""
    grid = body.grid
    empty = np.flatnonzero(grid.filled[rows[0] : rows[-1]] == 0) + rows[0]
    if len(empty):
        remedy = " If they stand for missing values, write NA." if body.typical_fill == 1 else ""
        found.notes.append(
            f"Skipped {count(len(empty), 'empty row')} ({grid.place(empty)}).{remedy}"
        )

    comments = np.array([], dtype=np.intp)
    if 0 in body.typed or body.typical_fill > 1:
        suspects = rows[mask(pc.starts_with(grid.columns[0], "#"))[rows]]
        if 0 < len(suspects) < len(rows) / 2:
            suspects = suspects[matches(grid.columns[0].take(suspects), COMMENT)]
            comments = suspects[[_is_comment(body, index) for index in suspects]]
    repeats = np.array([], dtype=np.intp)
    if header.row is not None and (header.row.clashes or len(header.row.filled) > 1):
        repeats = rows
        for j, name in enumerate(header.row.cells):
            if name and len(repeats):
                repeats = repeats[mask(pc.equal(grid.columns[j], name))[repeats]]
    for skipped, why in ((comments, "as comments"), (repeats, "where the header is repeated")):
        if len(skipped):
            found.notes.append(f"Skipped {grid.place(skipped)}, {why}.")
            rows = np.setdiff1d(rows, skipped, assume_unique=True)
    _refuse_second_table(body, rows)
    return rows


def _is_comment(body: Body, index: int) -> bool:
    """A row may also begin with #N/A, or with a name such as #red."""
    row = body.row(index)
    return shape(row.cells[0]) == "text" and (0 in body.typed or len(row.filled) == 1)


def _refuse_second_table(body: Body, rows: IntArray) -> None:
    for gap in np.flatnonzero(body.grid.filled[rows[1:] - 1] == 0)[:20] + 1:
        for row in map(body.row, rows[gap : gap + 2]):
            if body.is_plain_heading(row):
                lines = body.grid.lines
                raise InputError(
                    f"A second table seems to begin at {body.grid.place([rows[gap]])} "
                    f"({quoted(' '.join(row.filled))}). To read the first, skip "
                    f"{count(lines[rows[-1]] - lines[rows[gap]] + 1, 'row')} at the bottom; "
                    f"to read the second, skip {lines[row.index] - 1:,} at the top."
                )


def _aligned_names(
    body: Body, rows: IntArray, header: Header, options: ReadOptions, found: Trace
) -> list[str]:
    """A name, perhaps blank, for each cell that a row may have."""
    grid = body.grid
    if grid.widths is None:
        return list(header.names or [""] * len(grid.columns))
    usual = int(np.bincount(grid.widths[rows]).argmax())
    if header.names is None or header.row is None:
        return [""] * usual
    names = header.names[: grid.widths[header.row.index]]
    # NumPy and gnuplot write the header as a comment.
    if names[0] == "#" and len(names) == usual + 1:
        return names[1:]
    names[0] = re.sub(r"^# (?!of )", "", names[0])
    if len(names) == usual - 1 and grid.columns[usual - 1].take(rows[:1000]).null_count < len(
        rows[:1000]
    ):
        # R writes no name above the row names. An unquoted decimal comma looks much the same.
        labels = grid.cells(0, rows[:1000])
        counting = (
            all(re.fullmatch("[0-9]{1,9}", label) for label in labels)
            and (np.diff([int(label) for label in labels]) > 0).all()
        )
        wordy = len(set(labels)) == len(labels) and not any(map(is_value, labels))
        if options.row_names or (options.row_names is None and (counting or wordy)):
            found.notes.append(
                "The header is one name short, so the names were set over the last columns."
            )
            return ["", *names]
    return names


def _check_widths(
    body: Body,
    rows: IntArray,
    names: list[str],
    header: Header,
    options: ReadOptions,
    found: Trace,
) -> None:
    grid = body.grid
    assert grid.widths is not None
    in_table = np.zeros(len(grid.lines), dtype=bool)
    in_table[rows] = True
    reference = "the header has" if header.names else "most rows have"

    def ragged(index: int, expected: int, remedy: str) -> InputError:
        assert grid.widths is not None
        return InputError(
            f"The rows differ in length: line {grid.lines[index]} has "
            f"{count(grid.widths[index], 'cell')}, but {reference} {expected}. {remedy}"
        )

    overlong = np.zeros_like(in_table)
    for j in range(len(names), len(grid.columns)):
        overlong |= _valid(grid, j, in_table)
    if overlong.any():
        remedy = "Put quotes around cells that hold the separator, or set another separator."
        raise ragged(int(overlong.argmax()), len(names), remedy)

    needed = len(names)
    while needed and not names[needed - 1] and not _valid(grid, needed - 1, in_table).any():
        needed -= 1
    short = rows[grid.widths[rows] < needed]
    if not len(short):
        return
    # Some programs leave out the empty cells at the end of every row. One short row is damage.
    habit = (
        len(short) >= max(3, len(rows) / 10)
        and found.options["separator"] not in BLANKS
        and not any(body.row(index).clashes for index in short[:50])
    )
    if not (habit if options.pad_rows is None else options.pad_rows):
        raise ragged(short[0], needed, "Mend the line, or pad short rows with missing values.")
    found.notes.append(
        f"The last cells of {count(len(short), 'short row')} ({grid.place(short)}) "
        "were read as missing."
    )
