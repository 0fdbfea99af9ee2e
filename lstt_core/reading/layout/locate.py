"""Which cells of a grid are the table. Every row that is left out is named in a note."""

import itertools
import re

import numpy as np
import pyarrow.compute as pc

from lstt_core.base.arrays import IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.notes import Note
from lstt_core.base.wording import count
from lstt_core.reading.grid import Grid
from lstt_core.reading.layout.body import Body, Row
from lstt_core.reading.layout.footer import without_footer
from lstt_core.reading.layout.header import find_header
from lstt_core.reading.options import BLANKS, ReadOptions, Trace
from lstt_core.reading.values.cells import COMMENT, is_value, shape
from lstt_core.reading.values.strings import mask, matches, raw

# A line drawn with dashes, as in Markdown or a query's output.
_RULE = re.compile(r"[-=_+:|─━┼ ]*[-=_─━]{3}[-=_+:|─━┼ ]*").fullmatch


def find_table(grid: Grid, options: ReadOptions, found: Trace) -> tuple[IntArray, dict[int, str]]:
    """The table's rows, and the names of its columns, which are blank where the file has none."""
    rows = np.flatnonzero(grid.filled)
    edges = np.r_[rows[:4], rows[-2:]] if len(grid.columns) > 1 else rows[:2]
    if rules := [i for i in edges if all(_RULE(cell[:200]) for cell in grid.row(i) if cell)]:
        rows = rows[~np.isin(rows, rules)]
    if not len(rows):
        raise InputError("The file is empty: all its cells are blank.")
    body = Body(grid, rows)
    filled, (header, names, rows) = rows, find_header(body, rows, options, found)
    if len(rows):
        _refuse_table_above(body, filled[filled < rows[0]], rows)
    if len(rows) and options.skip_footer is None:
        rows = without_footer(body, rows, found)
    if not len(rows) or not len(rows := _without_interruptions(body, rows, header, found)):
        raise InputError("The file has a header, but no rows under it.")

    used = [j for j in range(len(grid.columns)) if len(grid.holding(j, rows))]
    if grid.widths is not None:
        usual = int(np.bincount(grid.widths[rows]).argmax())
        names = names[: grid.widths[header.index]] if header else [""] * usual
        names = _aligned(names, usual, grid, rows, options, found)
        if found.options["separator"] in BLANKS:
            used = _without_remarks(body, rows, len(names), used, found)
        _check_widths(body, rows, names, used, options, found)
    names = names or [""] * len(grid.columns)
    return rows, {j: name for j, name in enumerate(names) if name or j in used}


def _without_interruptions(
    body: Body, rows: IntArray, header: Row | None, found: Trace
) -> IntArray:
    """Take out comments and repeats of the header, and report empty rows."""
    grid = body.grid
    if len(empty := np.flatnonzero(grid.filled[rows[0] : rows[-1]] == 0) + rows[0]):
        remedy = " If they stand for missing values, write NA." if body.fill == 1 else ""
        place = grid.place(empty)
        found.notes.append(f"Skipped {count(len(empty), 'empty row')} ({place}).{remedy}")
    marked = any(b"#" in bytes(text) for text in raw(grid.columns[0]))
    # A row may also begin with a name such as #red.
    comments = rows[matches(grid.columns[0], COMMENT)[rows]] if marked else rows[:0]
    comments = comments[(0 in body.typed) | ((grid.filled[comments] == 1) & (body.fill > 1))]
    grid.note_skipped(comments, "as comments", found)
    rows = np.setdiff1d(rows, comments, assume_unique=True) if len(comments) else rows
    repeatable = header and not grid.first and (header.clashes or len(header.filled) > 1)
    repeats = rows if repeatable else rows[:0]
    alike = []  # the rows that share the header's first name, its first two, and so on
    for j, name in enumerate(header.cells if header else []):
        if name and len(repeats):
            alike.append(repeats := repeats[mask(pc.equal(grid.columns[j], name))[repeats]])
    others = np.setdiff1d(alike[0], repeats) if alike and body.typed else rows[:0]
    _refuse_second_table(body, rows, header, others)
    grid.note_skipped(repeats, "where the header is repeated", found)
    return np.setdiff1d(rows, repeats, assume_unique=True) if len(repeats) else rows


def _refuse_second_table(body: Body, rows: IntArray, header: Row | None, alike: IntArray) -> None:
    """After an interruption comes a heading, or a block whose columns have other types.

    `alike` are the rows that begin as the header does, and go on otherwise.
    """
    grid = body.grid
    blocks = np.split(rows, np.flatnonzero((np.diff(rows) > 1) | np.isin(rows[1:], alike))[:20] + 1)
    for before, block in itertools.pairwise(blocks):
        top = [body.row(index) for index in block[:2]]
        if header and top[0].cells == header.cells:
            continue  # the next page of the same table
        starts = [row.index for row in top if row.is_heading or _echoes(row, header)]
        if min(len(before), len(block)) > 2:
            pairs = zip(Body(grid, before).shapes, Body(grid, block).shapes, strict=True)
            changed = sum(one != other and "blank" not in (one, other) for one, other in pairs)
            starts += [block[0]] if 2 * changed > body.fill else []
        if starts:
            raise _second_table(grid, block[0], starts[0])


def _refuse_table_above(body: Body, above: IntArray, rows: IntArray) -> None:
    """Rows of several values are no title, if there are nearly as many as in the body."""
    valued = [i for i in above[:-1] if sum(map(is_value, body.row(i).filled)) > 1]
    if len(valued) <= max(3, len(rows) / 3):
        return
    for start in filter(body.follows_gap, above[above > valued[-1]]):
        raise _second_table(body.grid, start, start)


def _second_table(grid: Grid, start: int, header: int) -> InputError:
    return InputError(
        f"A second table seems to begin at {grid.cite([start])}. To read the first, skip "
        f"{count(grid.lines[-1] - grid.lines[start] + 1, 'row')} at the bottom; "
        f"to read the second, skip {grid.lines[header] - 1:,} at the top."
    )


def _echoes(row: Row, header: Row | None) -> bool:
    pairs = zip(row.cells, header.cells if header else [], strict=False)
    return sum(cell == name != "" for cell, name in pairs) > max(1, len(row.filled) / 2)


def _aligned(
    names: list[str], usual: int, grid: Grid, rows: IntArray, options: ReadOptions, found: Trace
) -> list[str]:
    """The names of a header that has a cell more or less than the `usual` row."""
    # NumPy and gnuplot write the header as a comment.
    if names[0] == "#" and len(names) == usual + 1:
        return names[1:]
    names = [re.sub(r"^# (?!of )", "", names[0]), *names[1:]]
    if len(names) != usual - 1 or not len(grid.holding(usual - 1, rows)):
        return names
    # R writes no name above the row names. An unquoted decimal comma looks much the same.
    labels = grid.cells(0, rows[:1000])
    counting = all(map(str.isdecimal, labels)) and (np.diff([*map(float, labels)]) > 0).all()
    wordy = len(set(labels)) == len(labels) and not any(map(is_value, labels))
    if not (counting or wordy if options.row_names is None else options.row_names):
        return names
    found.notes.append("The header is one name short, so the names were set over the last columns.")
    return ["", *names]


def _without_remarks(
    body: Body, rows: IntArray, width: int, used: list[int], found: Trace
) -> list[int]:
    """Among blanks, words after a row's last number are a remark, and no cell has slipped."""
    if used[-1] < width or width - 1 not in body.typed or width not in body.words:
        return used
    remarked = body.grid.holding(width, rows)
    for row in map(body.row, remarked[:100]):
        if is_value(row.cells[width]) or shape(row.cells[width - 1]) == "text":
            return used
    text = f"Skipped the words after the last column in {body.grid.cite(remarked)}."
    found.notes.append(Note(text, cells=body.grid.quote(remarked)))
    return [j for j in used if j < width]


def _check_widths(
    body: Body,
    rows: IntArray,
    names: list[str],
    used: list[int],
    options: ReadOptions,
    found: Trace,
) -> None:
    grid = body.grid
    assert grid.widths is not None
    needed = 1 + max(used + [j for j, name in enumerate(names) if name])
    if needed > len(names):
        odd = min(grid.holding(j, rows)[0] for j in used if j >= len(names))
        remedy = "Put quotes around cells that hold the separator, or set another separator."
    elif len(short := rows[grid.widths[rows] < needed]):
        # Some programs leave out the empty cells at the end of every row. One short row is damage.
        habit = len(short) >= max(3, len(rows) / 10) and found.options["separator"] not in BLANKS
        habit = habit and not any(body.row(index).clashes for index in short[:50])
        if habit if options.pad_rows is None else options.pad_rows:
            rows_meant = f"{count(len(short), 'short row')} ({grid.place(short)})"
            found.notes.append(f"The last cells of {rows_meant} were read as missing.")
            return
        odd, remedy = short[0], "Mend the line, or pad short rows with missing values."
    else:
        return
    raise InputError(
        f"The rows differ in length: line {grid.lines[odd]} has {count(grid.widths[odd], 'cell')}, "
        f"but {'the header has' if any(names) else 'most rows have'} {min(needed, len(names))}. "
        + remedy
    )
