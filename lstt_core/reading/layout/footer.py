"""Where a table ends: above its notes, sources and totals."""

import itertools
import re

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.reading.layout.body import SEARCH_ROWS, Body, Row
from lstt_core.reading.options import Trace
from lstt_core.reading.values.cells import shape
from lstt_core.reading.values.numbers import parse_numbers

_CLEAR_SUMMARY = r"(grand |sub-? ?)?tota+l[se]?( general| général)?|sum(me)?|(ins)?gesamt"
_AVERAGE = "mean|average|avg|mittelwert|moyenne|median"
_SUMMARY = re.compile(
    rf"(?i)((?P<sum>{_CLEAR_SUMMARY})|(?P<mean>{_AVERAGE})|min(imum)?|max(imum)?|count|sd"
    r"|std\.? ?(dev\.?)?|standard deviation|overall)\s*(\(.*\))?(:.*|\s[-–—]\s.+)?"
).fullmatch
# A footnote's mark, a label with a colon, a count such as "n = 24", or a sentence.
_PROSE = re.compile(r"^[^\w<>+$.-]|:(\s|$)|\w ?= ?\d|^(\S+\s+){3}").search


def without_footer(body: Body, rows: IntArray, found: Trace) -> IntArray:
    end = len(rows) - _count_notes(body, rows)
    body.grid.note_skipped(rows[end:], "below the table", found)
    start = end - (_count_summaries(body, rows[:end]) or _ends_in_sum(body, rows[:end]))
    remedy = " To keep it, set the footer to 0 rows."
    body.grid.note_skipped(rows[start:end], "as a summary of the rows above", found, remedy)
    return rows[:start]


def _count_notes(body: Body, rows: IntArray) -> int:
    """The footer is the last rows that disagree with the body, if one of them reads as a note."""
    upward = map(body.row, rows[:0:-1][:SEARCH_ROWS])
    tail = list(itertools.takewhile(lambda row: _disagrees(body, row), upward))
    notes = [i for i, row in enumerate(tail) if _is_note(body, row)]
    if not notes:
        return 0
    # A lone word directly above a note belongs to it, unless the column has its like.
    count = notes[-1] + 1
    for row in tail[count : count + 1]:
        lone = len(row.filled) == 1 and not (row.fits or body.follows_gap(tail[count - 1].index))
        count += lone and not _is_at_home(body, row)
    return count


def _disagrees(body: Body, row: Row) -> bool:
    if row.wide and not row.known and row.fits <= row.clashes:
        return True
    if shape(row.filled[0]) == "missing" or (row.fits and any(map(_SUMMARY, row.filled))):
        return False
    if body.fill == 1 and _PROSE(row.filled[0]) and not row.fits:
        return not _is_at_home(body, row)
    short = len(row.filled) < body.fill
    labelled = row.filled[0].endswith(":") or (short and not row.fits)
    return not row.full or labelled or (row.clashes > 0 and (short or row.clashes >= row.fits))


def _is_note(body: Body, row: Row) -> bool:
    """A row with a name and no measurements is data, unless something marks it as a note."""
    set_off = body.follows_gap(row.index) and not body.follows_gap(row.index - 2)
    if set_off and (row.clashes or not (row.fits or row.known)):
        return True
    if row.wide and not row.known and (row.clashes or not row.fits):
        return True
    if _is_at_home(body, row):
        return False
    valued = row.fits and not row.filled[0].endswith(":")
    if row.is_heading or (_PROSE(row.filled[0]) and shape(row.filled[0]) == "text" and not valued):
        return True
    cut_short = body.grid.widths is not None and body.grid.widths[row.index] == 1
    wordy = row.clashes > 0 or (cut_short and shape(row.filled[0]) == "text")
    return wordy and not (row.fits or row.full)


def _is_at_home(body: Body, row: Row) -> bool:
    """Whether the row's words recur, or its first is built like those above it, as an ID is."""
    j = row.cells.index(row.filled[0])
    cells = [row.cells[j], *body.others(j, row)]
    own, *others = (re.sub(r"\w*\d\w*", "0", re.sub(r"\b[^\W\d]+\b", "a", cell)) for cell in cells)
    return row.known > 0 or (j in body.words and others.count(own) > len(others) / 4)


def _count_summaries(body: Body, rows: IntArray) -> int:
    """How many of the last rows have a word such as "Total" that no other row has."""
    count, sure = 0, False
    for row in map(body.row, rows[:0:-1]):
        j, label = next(((j, m) for j, m in enumerate(map(_SUMMARY, row.cells)) if m), (0, None))
        words = sum(shape(cell) == "text" for cell in row.filled)
        if label is None or words > 2 or row.cells[j] in body.others(j, row):
            break
        # "Max" is also a name, "SD" a state and "average" a rating.
        set_off = body.follows_gap(row.index) or len(row.filled) < body.fill or j in body.typed
        count, sure = count + 1, bool(set_off or label["sum"] or (label["mean"] and j == 0))
    return count if sure or count > 1 else 0


def _ends_in_sum(body: Body, rows: IntArray) -> bool:
    """Whether the last row's every number is the sum of its column, whatever its label says."""
    row = body.row(rows[-1])
    columns = [j for j in body.typed if shape(row.cells[j]) in ("number", "quantity")]
    labelled = len(columns) < len(row.filled)
    # In a lone column of small counts, the last can equal the sum by chance.
    if len(rows) < (6 if len(columns) > 1 else 10) or row.known or not 0 < len(columns) == row.fits:
        return False
    # The last few rows rule nearly every file out, and spare the reading of whole columns.
    for some, j in itertools.product((rows[-50:], rows), columns):
        numbers = parse_numbers(body.grid.text(j, some))
        values = np.nan_to_num(numbers.values(numbers.shown or ".")) if numbers else np.zeros(2)
        if not abs(values[-1]) > np.abs(values[:-1]).max():
            return False
        adds_up = np.isclose(values[:-1].sum(), values[-1], rtol=1e-4, atol=0)
        if some is rows and not (adds_up and np.count_nonzero(values) > 5 * labelled):
            return False
    return True
