"""Where a table begins, and what its columns are called."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.reading.layout.body import SEARCH_ROWS, Body, Row
from lstt_core.reading.options import BLANKS, ReadOptions, Trace
from lstt_core.reading.values.cells import COMMENT, is_bound, is_prose, is_value, shape
from lstt_core.reading.values.numbers import is_unit


def find_header(
    body: Body, rows: IntArray, options: ReadOptions, found: Trace
) -> tuple[Row | None, list[str], IntArray]:
    """The header's row and names, if there is one, and those of `rows` that stand under it."""
    grid = body.grid
    above, first = _above(body, rows) if options.skip_rows is None else ([], body.row(rows[0]))
    top = _best_header(body, above, first, found.options.get("separator") in BLANKS)
    if top is None and (options.header or _names_columns(body, first)):
        top = first
    start = (top or next((row for row in above if _has_gaps(body, row)), first)).index
    titles, rows = rows[rows < start], rows[rows >= start]
    names = top.cells if top and options.header is not False else []
    if names and len(titles) and titles[-1] == start - 1 and not body.row(start - 1).wide:
        names = _two_levels(grid.row(titles[-1]), names)
    two_rows = bool(top and names and names != top.cells)
    grid.note_skipped(titles[: len(titles) - two_rows], "above the table", found)
    if two_rows:
        found.notes.append(f"The columns' names were joined from {grid.place([start - 1, start])}.")
    found.options["header"] = top is not None and options.header is not False
    if top is None or options.header is False:
        if options.header is None:
            found.notes.append(
                "The first row looks like data, so the columns are numbered. "
                "If it holds their names, set the header."
            )
        return None, [], rows

    if options.header is None and (top.fits or not top.clashes) and (body.typed or body.fill == 1):
        found.notes.append(
            f"The columns' names were taken from {grid.cite([top.index])}. "
            "If that is data, set no header."
        )
    below = map(body.row, rows[1:-1] if options.skip_rows is None else [])
    extra = _subheadings(body, below, first)
    for row in extra:
        units = zip(names, row.cells, strict=True)
        found.units |= {name: cell.strip("()[]{}") for name, cell in units if is_unit(cell)}
    grid.note_skipped(rows[1 : len(extra) + 1], "under the header, as units or descriptions", found)
    return top, names, rows[len(extra) + 1 :]


def _above(body: Body, rows: IntArray) -> tuple[list[Row], Row]:
    """The rows before the first one that agrees with the body, and that one."""
    head = rows[:SEARCH_ROWS]
    fills = body.grid.filled[head]
    wider = np.r_[True, fills[1:] > np.maximum.accumulate(fills)[:-1]]
    # Settings such as "Samples, 24" can agree too. A heading after a gap, or a wider one, tells.
    earliest = 0
    for i in np.flatnonzero((wider | (np.diff(head, prepend=0) > 1))[:-1])[:20]:
        row = body.row(head[i])
        if row.wide and is_prose(" ".join(row.filled)):
            continue
        if row.is_heading or (i and row.full and row.clashes and not (row.fits or row.known)):
            clean = sum(up.fits > 0 and not up.clashes for up in map(body.row, head[:i]))
            if clean < max(2, i / 2) or (wider[i] and fills[:i].max() < body.fill):
                earliest = head[i]
    above: list[Row] = []
    for row in map(body.row, head):
        if row.index >= earliest and row.full and (row.fits > row.clashes or not body.typed):
            return above, row
        above.append(row)
    return [], above[0]


def _best_header(body: Body, above: list[Row], first: Row, by_blanks: bool) -> Row | None:
    """Of the rows above the body, the one that comes nearest to a name for each column."""
    candidates = [
        row
        for row in above
        if any(shape(cell) in ("text", "quantity") for cell in row.filled)
        and not _has_gaps(body, row)
        and 3 * len(row.filled) >= body.fill
        and not (len(row.filled) == 1 < body.fill and row.cells[0])
        and not (row.cells[0] == "#" and row.wide)
    ]
    # Names that are years look like data, and a subtitle above them must not pass for the header.
    if not any(row.full for row in candidates) and (_counts_up(body, first) or not body.typed):
        return None

    def merit(row: Row) -> tuple[float, ...]:
        width = (
            body.fill - 0.5 if row.wide else len(row.filled) - (row.cells[0] == "#" and by_blanks)
        )
        plausible = not row.known and not row.cells[0].endswith(":")
        units = 2 * sum(bool(is_unit(cell)) for cell in row.filled) > width
        names = len(set(row.filled)) > 1 and not _is_sentence(row)
        gaps = int((body.grid.filled[: row.index] == 0).sum())
        # Descriptions stand below the names. Above them stand settings, which come in pairs, and
        # sentences, which blanks cut into any number of cells.
        words = row.clashes == body.fill and not any(map(is_value, row.filled))
        late = by_blanks or (body.fill <= 2 and words)
        place = row.index if late else -row.index
        return plausible, row.clashes > 0, width, gaps, not units, names, place

    return max(candidates, key=merit, default=None)


def _is_sentence(row: Row) -> bool:
    """Cut by its commas, or a comment."""
    first, last = row.filled[0], row.filled[-1]
    runs_on = first[0].isupper() and last[0].islower() and " " in last
    return bool(re.match(COMMENT, first)) or (" " in first and (runs_on or last.endswith(".")))


def _has_gaps(body: Body, row: Row) -> bool:
    """A row of data with most cells blank or missing."""
    marked = any(shape(cell) == "missing" for cell in row.filled)
    return not row.clashes and bool(marked or row.known or any(row.cells[j] for j in body.typed))


def _subheadings(body: Body, below: Iterable[Row], first: Row) -> list[Row]:
    """The rows under the header that describe the columns."""

    def labelled(row: Row) -> bool:
        return 0 in body.typed and shape(row.cells[0]) == "text" and not is_bound(row.cells[0])

    def sure(row: Row) -> bool:
        empty = labelled(row) and not (row.fits or row.known) and (row.is_heading or not row.full)
        return empty or _is_subheading(body, row, first)

    run = list(itertools.takewhile(lambda row: labelled(row) or sure(row), below))
    # "Code, 0105" could be data, as "Control, 5.3" above doses is. Not above "Unit, kg" or dates.
    end = max((i for i, row in enumerate(run, 1) if sure(row)), default=0)
    return run if end and body.shapes[0] == "date" and labelled(run[end - 1]) else run[:end]


def _is_subheading(body: Body, row: Row, first: Row) -> bool:
    """Nothing in the row is like the cells under it, and it is no row of "absent, absent"."""
    if row.fits or row.known:
        return False
    if body.fill > 2 and not "".join(row.filled).strip("-–—"):
        return True  # no column has a unit
    typed = {row.cells[j] for j in body.typed if shape(row.cells[j]) not in ("blank", "missing")}
    if row.index < first.index and row.clashes and (len(typed) > 1 or is_unit(min(typed))):
        return row.clashes >= len(typed)
    # Where the other rows have their labels, a further row of the header has none.
    return row.new + row.clashes > (2 if row.cells[0] else 1) and (row.new > 1 or not row.cells[0])


def _names_columns(body: Body, row: Row) -> bool:
    """Whether a row that could pass for data is the header all the same."""
    if not body.typed:
        return 2 * row.known < len(body.words)
    distinct = len(set(row.filled)) == len(row.filled)
    odd = _counts_up(body, row) or (row.clashes > 0 and distinct)
    return (row.clashes > 0 and not row.fits) or (odd and not row.known)


def _counts_up(body: Body, row: Row) -> bool:
    """Names such as 2019 2020 2021, the 0 1 2 of pandas, or wavelengths in even steps."""
    starts = (
        re.match(r"[0-9]{1,4}(?![\w.,])", cell) for cell in row.cells if shape(cell) == "number"
    )
    numbers = [int(start[0]) for start in starts if start]
    if len(numbers) < sum(map(is_value, row.cells)) or not numbers:
        return False
    # Counts or ratings can rise by chance; then the cells below them are of the same sort.
    low, high = min(numbers), max(numbers)
    below = [cell for j in body.typed if row.cells[j] for cell in body.others(j, row)]
    alike = sum(cell.isdecimal() and low / 2 <= float(cell) <= 2 * high + 5 for cell in below)
    if alike > (0.8 * len(below) if len(numbers) > 1 else 0) and len(numbers) < 6:
        return False
    steps = set(np.diff(numbers).tolist())
    years = low >= 1800 and high <= 2100 and len(numbers) > 1
    even = len(numbers) > 3 and len(steps) == 1
    return numbers == list(range(len(row.filled))) or ((years or even) and min(steps) > 0)


def _two_levels(upper: list[str], lower: list[str]) -> list[str]:
    """Names from a header of two rows: one row's where that is enough, else "Before weight"."""
    if sum(map(bool, upper)) < 2:
        return lower
    spans = [*itertools.accumulate(upper, lambda left, cell: cell or left, initial="")][1:]
    # The upper row is the main one if it names a column alone, and the lower one repeats itself.
    repeats = len(set(lower) - {""}) < sum(map(bool, lower))
    main = spans if repeats and upper[0] and not lower[0] else lower
    counts = Counter(main)
    return [
        name if name and counts[name] == 1 else f"{span} {low}".strip() if low else up
        for name, span, up, low in zip(main, spans, upper, lower, strict=True)
    ]
