"""Where a table begins, and what its columns are called."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.base.wording import quoted
from lstt_core.reading.layout.body import Body, Row
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.cells import is_unit, is_value, shape

SEARCH_ROWS = 300


@dataclass(frozen=True)
class Header:
    names: list[str] | None  # None if the file has no header
    row: Row | None
    start: int  # the grid's first row of data


def find_header(body: Body, rows: IntArray, options: ReadOptions, found: Trace) -> Header:
    """`rows` are the grid's rows that are not blank."""
    grid = body.grid
    between: list[Row]
    if options.skip_rows is not None:
        first = body.row(rows[0])
        top, between = (first if _names_columns(body, first) or options.header else None), []
        start = first.index
    else:
        above, first = _above_the_data(body, rows)
        top, between = _choose(body, above, first, options.header)
        start = min(row.index for row in (*between, first))
        if top is None and (_names_columns(body, first) or options.header):
            top, between = first, []
    if options.header is False and top is not None:
        start, top = top.index, None

    if len(titles := rows[rows < (top.index if top else start)]):
        text = " ".join(body.row(titles[0]).filled)
        found.notes.append(f"Skipped {grid.place(titles)} above the table ({quoted(text)}).")
    found.options["header"] = top is not None
    if top is None:
        if options.header is None:
            found.notes.append(
                "The first row looks like data, so the columns are numbered. "
                "If it holds their names, set the header."
            )
        return Header(None, None, start)

    names = top.cells
    if len(titles) and titles[-1] == top.index - 1:
        names = _with_upper_level(names, grid.row(titles[-1]))
    extra = list(itertools.takewhile(lambda row: _is_subheading(body, row), between))
    # Under a header of several levels, pandas writes the index's name on a row of its own.
    for row in between[len(extra) : len(extra) + bool(extra)]:
        if row.cells[0] and len(row.filled) == 1 and not names[0]:
            names, extra = [row.cells[0], *names[1:]], [*extra, row]
    if extra:
        found.notes.append(
            f"Skipped {grid.place(row.index for row in extra)} under the header, as units or "
            f"descriptions ({quoted(' '.join(extra[0].filled))})."
        )
    if options.header is None and (not top.clashes or top.fits) and _could_be_data(body, top):
        found.notes.append(
            f"The columns' names were taken from {grid.place([top.index])} "
            f"({quoted(' '.join(top.filled))}). If that is data, set no header."
        )
    return Header(names, top, (extra[-1] if extra else top).index + 1)


def _above_the_data(body: Body, rows: IntArray) -> tuple[list[Row], Row]:
    """The rows before the first one that looks like data, and that one."""
    head = rows[:SEARCH_ROWS]
    start = 0
    # Settings such as "Samples, 24" can look like data. A gap and a header after them tell.
    for gap in np.flatnonzero(np.diff(body.grid.lines[head[:-1]]) > 1)[:20] + 1:
        if body.is_heading(body.row(head[gap])) and body.is_data(body.row(head[gap + 1])):
            block = [body.row(index) for index in head[:gap]]
            clean = sum(body.is_data(row) and not row.clashes for row in block)
            if clean < max(2, gap / 2):
                start = gap
            break
    # So does a header that is wider than every row before it.
    wide = np.flatnonzero(body.grid.filled[head] >= body.typical_fill)
    header = body.row(head[wide[0]]) if len(wide) else None
    earliest = header.index if header and body.is_plain_heading(header) else 0
    above: list[Row] = []
    for index in head[start:]:
        row = body.row(index)
        if index >= earliest and body.is_data(row):
            return above, row
        above.append(row)
    return [], above[0]


def _choose(
    body: Body, above: list[Row], first: Row, header: bool | None
) -> tuple[Row | None, list[Row]]:
    """The header among the rows above the data, and the rows between it and the data."""

    def is_candidate(row: Row) -> bool:
        lone_title = len(row.filled) == 1 and row.cells[0] and body.typical_fill > 1
        wordy = any(
            shape(cell) in ("text", "quantity") for cell in row.filled
        ) and not _is_gappy_data(body, row)
        if row.cells[0] == "#" and body.grid.widths is not None and not row.fits:
            # A comment is the header only if it has a word for each column.
            wordy &= body.grid.widths[row.index] - body.grid.widths[first.index] in (0, 1)
        return wordy and not lone_title and 3 * len(row.filled) >= body.typical_fill

    candidates = [row for row in above if is_candidate(row)]
    # Names that are years look like data, and a subtitle above them must not pass for the header.
    if not any(map(body.is_full, candidates)) and (_counts_up(body, first) or not body.typed):
        return None, []
    if not candidates:
        if header and above:
            return above[-1], []
        return None, list(itertools.dropwhile(lambda row: not _is_gappy_data(body, row), above))

    def merit(row: Row) -> tuple[bool, bool, int, bool, int]:
        # Settings are pairs, and stand above a narrow table's header. Descriptions stand below.
        lateness = row.index if body.typical_fill <= 2 and row.clashes > 1 else -row.index
        if body.typical_fill == 1:
            lateness = row.index if _is_set_off(body, row, candidates) else -row.index
        plausible = not body.recurring(row) and not row.cells[0].endswith(":")
        return plausible, row.clashes > 0, len(row.filled), not _is_units(row), lateness

    best = max(candidates, key=merit)
    return best, [row for row in above if row.index > best.index]


def _is_set_off(body: Body, row: Row, candidates: list[Row]) -> bool:
    """Whether the rows above this one are a title: a gap follows them, or they read as one."""
    earlier = [other for other in candidates if other.index < row.index]
    if not earlier:
        return False
    gap = body.grid.lines[row.index] - body.grid.lines[earlier[-1].index] > 1
    return bool(gap) or (
        " " in earlier[-1].filled[0] and not body.others(0, row).count(row.cells[0])
    )


def _is_gappy_data(body: Body, row: Row) -> bool:
    """A row of data with most cells blank or missing."""
    if row.clashes:
        return False
    marked = any(shape(cell) == "missing" for cell in row.filled)
    bounded = any(row.cells[j] for j in body.typed)
    return marked or bounded or body.recurring(row) > 0


def _is_units(row: Row) -> bool:
    units = [cell for cell in row.filled if is_unit(cell)]
    return 2 * len(units) > len(row.filled) and not row.fits


def _is_subheading(body: Body, row: Row) -> bool:
    if row.fits or not row.clashes or body.recurring(row):
        return False
    typed = [row.cells[j] for j in body.typed if shape(row.cells[j]) not in ("blank", "missing")]
    # "absent, absent" is a row of data.
    descriptions = len(set(typed)) > 1 and row.clashes == len(typed)
    return descriptions or all(is_unit(cell) for cell in typed)


def _names_columns(body: Body, row: Row) -> bool:
    """Whether a row that could pass for data is the header all the same."""
    if not body.typed:
        return 2 * body.recurring(row) <= len(body.words) - 1
    if row.clashes and not row.fits:
        return True
    if body.recurring(row):
        return False
    return _counts_up(body, row) or (row.clashes > 0 and len(set(row.filled)) == len(row.filled))


def _counts_up(body: Body, row: Row) -> bool:
    """Names such as 2019 2020 2021, the 0 1 2 of pandas, or wavelengths in even steps."""
    numbers = [int(cell) for cell in row.cells if re.fullmatch("[0-9]{1,4}", cell)]
    if len(numbers) < sum(map(is_value, row.cells)) or not numbers:
        return False
    # Counts or ratings can rise by chance; then the cells below them are of the same sort.
    low, high = min(numbers), max(numbers)
    below = [cell for j in body.typed if row.cells[j] for cell in body.others(j, row)]
    alike = sum(
        cell.isascii() and cell.isdigit() and low / 2 <= float(cell) <= 2 * high + 5
        for cell in below
    )
    if alike > (0.8 * len(below) if len(numbers) > 1 else 0) and len(numbers) < 6:
        return False
    steps = set(np.diff(numbers).tolist())
    years = all(1800 <= number <= 2100 for number in numbers) and len(numbers) > 1
    if years and min(steps) > 0:
        return True
    if numbers == list(range(len(numbers))):
        return len(numbers) == len(row.filled)
    return len(numbers) > 3 and len(steps) == 1 and min(steps) > 0


def _could_be_data(body: Body, row: Row) -> bool:
    return bool(body.typed) or len(row.filled) == 1


def _with_upper_level(names: list[str], upper: list[str]) -> list[str]:
    """Tell repeated names apart by the merged cells above them: "Before weight"."""
    counts = Counter(names)
    if sum(map(bool, upper)) < 2:
        return names
    spans = list(upper)
    for j in range(1, len(spans)):
        spans[j] = spans[j] or spans[j - 1]
    return [
        f"{span} {name}".strip() if name and counts[name] > 1 else name or cell
        for name, cell, span in zip(names, upper, spans, strict=True)
    ]
