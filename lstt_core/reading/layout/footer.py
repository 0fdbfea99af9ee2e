"""Where a table ends: above its notes, sources and totals."""

import re

import numpy as np
import pyarrow as pa

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.wording import quoted
from lstt_core.reading.layout.body import Body, Row
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.cells import shape
from lstt_core.reading.values.numbers import parse_numbers, plain_numbers
from lstt_core.reading.values.strings import Strings, sample

SEARCH_ROWS = 100
_SUMMARY = (
    r"(?i)^((grand |sub-? ?)?totals?( general| général)?|sum|summe|gesamt|insgesamt|totale|totaal"
    r"|mean|average|avg|mittelwert|moyenne|median|min(imum)?|max(imum)?|count|sd|std\.? ?(dev\.?)?"
    r"|standard deviation|overall)\s*(\(.*\))?:?$"
)
_REMARK = re.compile(
    r"(?i)^([*†‡©#]|\(?\d+ rows?\b|\[\d+ rows|(foot)?notes?\b|sources?\b|quelle\b|copyright\b"
    r"|generated\b|exported\b|printed\b|end of\b|n ?=)|^[^:]+:(\s|$)"
)


def without_footer(body: Body, rows: IntArray, found: Trace) -> IntArray:
    """`rows` are the rows under the header that are not blank."""
    end = _notes_start(body, rows)
    if end < len(rows):
        text = " ".join(body.row(rows[end]).filled)
        found.notes.append(
            f"Skipped {body.grid.place(rows[end:])} below the table ({quoted(text)})."
        )
    last = end
    end -= _labelled_summaries(body, rows[:end])
    if end == last and _is_sum(body, rows[:end]):
        end -= 1
    if end < last:
        text = " ".join(body.row(rows[end]).filled)
        found.notes.append(
            f"Skipped {body.grid.place(rows[end:last])}, as a summary of the rows above "
            f"({quoted(text)}). To keep it, set the footer to 0 rows."
        )
    return rows[:end]


def _notes_start(body: Body, rows: IntArray) -> int:
    tail: list[Row] = []
    for index in rows[:0:-1][:SEARCH_ROWS]:
        row = body.row(index)
        if not _could_be_note(body, row):
            break
        tail.insert(0, row)
    # A row with a name and no measurements is data, unless something marks it as a note.
    for position, row in enumerate(tail, len(rows) - len(tail)):
        after_gap = _follows_gap(body, rows, position) and not _follows_gap(
            body, rows, position - 1
        )
        if _is_remark(body, row) or (after_gap and _is_stray(body, row)):
            return position
        following = tail[position - len(rows) + len(tail) + 1 :][:1]
        if following and len(row.filled) == 1 and not row.fits and not body.recurring(row):
            next_to_it = not _follows_gap(body, rows, position + 1)
            if next_to_it and not _like_its_column(body, row) and _is_remark(body, following[0]):
                return position
    return len(rows)


def _follows_gap(body: Body, rows: IntArray, position: int) -> bool:
    return position > 0 and not body.grid.filled[rows[position] - 1]


def _could_be_note(body: Body, row: Row) -> bool:
    if shape(row.filled[0]) == "missing":
        return False
    if _REMARK.search(row.filled[0]) and not _like_its_column(body, row):
        return not body.is_full(row) or row.fits <= 1
    if any(re.match(_SUMMARY, cell) for cell in row.filled) and row.fits:
        return False
    short = len(row.filled) < body.typical_fill
    return not body.is_full(row) or (row.clashes > 0 and (short or row.clashes >= row.fits))


def _is_stray(body: Body, row: Row) -> bool:
    return bool(row.clashes) or not (row.fits or body.recurring(row))


def _is_remark(body: Body, row: Row) -> bool:
    if body.recurring(row) or _like_its_column(body, row):
        return False
    if _REMARK.search(row.filled[0]) or body.is_plain_heading(row):
        return True
    if row.fits or (body.is_full(row) and body.typical_fill > 1):
        return False
    sentence = any(len(cell.split()) > 3 for cell in row.filled)
    cut_short = body.grid.widths is not None and body.grid.widths[row.index] == 1
    wordy = any(shape(cell) == "text" for cell in row.filled)
    return sentence or (body.typical_fill > 1 and (row.clashes > 0 or (cut_short and wordy)))


def _like_its_column(body: Body, row: Row) -> bool:
    """Whether the row's first word is built like those above it, as an ID or a name is."""
    j = row.cells.index(row.filled[0])
    if j not in body.words:
        return False
    others = [_outline(cell) for cell in body.others(j, row)]
    return others.count(_outline(row.cells[j])) > len(others) / 4


def _outline(text: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", text))


def _summary_label(body: Body, row: Row) -> int | None:
    """The column in which the row has a word such as "Total" that no other row has."""
    labels = [j for j, cell in enumerate(row.cells) if re.match(_SUMMARY, cell)]
    if not labels or sum(shape(cell) == "text" for cell in row.cells) > 2:
        return None
    return None if row.cells[labels[0]] in body.others(labels[0], row) else labels[0]


def _labelled_summaries(body: Body, rows: IntArray) -> int:
    """How many of the last rows are summaries."""
    labelled: list[tuple[Row, int]] = []
    for row in map(body.row, rows[:0:-1]):
        if (column := _summary_label(body, row)) is None:
            break
        labelled.append((row, column))
    if len(labelled) != 1:
        return len(labelled)
    # "Max" is also a name, "SD" a state and "average" a rating.
    row, column = labelled[0]
    word = "tota|sum|gesamt" + ("|mean|average|avg|mittel|moyenne|median" if column == 0 else "")
    set_off = not body.grid.filled[row.index - 1] or len(row.filled) < body.typical_fill
    return int(bool(set_off or column in body.typed or re.search(word, row.cells[column].lower())))


def _is_sum(body: Body, rows: IntArray) -> bool:
    """A last row without a label, whose every number is the sum of its column."""
    row = body.row(rows[-1])
    columns = [j for j, usual in body.typed.items() if usual == "number" and row.cells[j]]
    if len(rows) < 6 or not columns or len(columns) < len(row.filled):
        return False
    # In a lone column of small counts, the last can equal the sum by chance.
    if len(columns) == 1 and len(rows) < 10:
        return False
    # A few cells rule nearly every file out, and spare the reading of whole columns.
    for j in columns:
        total, *some = _values(pa.array([row.cells[j], *body.others(j, row)]))
        if len(some) < 4 or not abs(total) > np.abs(np.nan_to_num(some)).max():
            return False
    return all(is_total(_values(body.grid.columns[j].take(rows))) for j in columns)


def is_total(values: np.ndarray) -> bool:
    """Whether the last value is the sum of the others."""
    with np.errstate(all="ignore"):
        total = values[:-1].sum()
        total = np.nansum(values[:-1]) if np.isnan(total) else total
    return bool(values[-1] and np.isclose(total, values[-1], rtol=1e-4, atol=0))


def _values(cells: Strings) -> FloatArray:
    if (plain := plain_numbers(cells, sample(cells))) is not None:
        return plain
    numbers = parse_numbers(cells)
    return numbers.values(numbers.decimal or ".") if numbers else np.full(len(cells), np.nan)
