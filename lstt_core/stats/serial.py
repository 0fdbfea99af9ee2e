"""Neighbours in a sample that resemble each other, beyond what sorting explains."""

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray
from lstt_core.base.notes import Note
from lstt_core.numerics.scaling import midranks
from lstt_core.samples.samples import Samples

FALSE_ALARM_RATE = 0.002
# A weaker correlation barely moves the test's level, however many rows make it significant.
MIN_CORRELATION = 0.1
MIN_ROWS = 10
MAX_ROWS = 5000
NAMED_COLUMNS = 3
# A sort key explains the others through a broken line of so many pieces. A closer fit would
# explain a series by its time, and clusters by their number.
PIECES = 6
# The levels of a category are found one after another.
MOST_KEYS = 40
# A column of which the keys leave less than this share of the variance just follows them.
LEAST_LEFT = 0.05


def serial_notes(samples: Samples) -> list[str]:
    """A note if a column's lag-1 rank correlation is clearly positive in either sample."""
    found = serial_correlation(_unsorted(samples.x[:MAX_ROWS]), _unsorted(samples.y[:MAX_ROWS]))
    # The levels of one category are named once, by the strongest.
    strongest: dict[int, int] = {}
    for j in np.argsort(-found, kind="stable")[: np.count_nonzero(found)]:
        strongest.setdefault(samples.features[j].source, j)
    flagged = list(strongest.values())
    if not flagged:
        return []
    names = ", ".join(f"'{samples.columns[j]}'" for j in flagged[:NAMED_COLUMNS])
    more = f" and {len(flagged) - NAMED_COLUMNS} more" if len(flagged) > NAMED_COLUMNS else ""
    text = (
        f"Neighbouring rows are alike in {names}{more} (serial correlation up to "
        f"{found.max():.2f}). If they follow each other in time, or come in clusters, p needs "
        "that design."
    )
    return [Note(text, "order")]


def serial_correlation(x: FloatArray, y: FloatArray) -> FloatArray:
    """Each column's lag-1 rank correlation in the sample where it is larger; 0 if not clear."""
    limit = -special.ndtri(FALSE_ALARM_RATE / (2 * x.shape[1]))
    found = [_lag_correlation(rows[:MAX_ROWS], limit) for rows in (x, y) if len(rows) >= MIN_ROWS]
    return np.max([np.zeros(x.shape[1]), *found], axis=0)


def _lag_correlation(rows: FloatArray, limit: float) -> FloatArray:
    """Each column's correlation with its next row, or 0 where that could be chance."""
    ranks = midranks(rows) - 0.5
    products, variance = ranks[1:] * ranks[:-1], (ranks**2).sum(axis=0)
    correlation = products.sum(axis=0) / np.where(variance > 0, variance, 1.0)
    # Judging the products by their own spread as well keeps two rare values that happen to be
    # neighbours from raising the alarm.
    noise = np.maximum(variance / np.sqrt(len(rows)), 0.5 * np.sqrt((products**2).sum(axis=0)))
    clear = (products.sum(axis=0) > limit * noise) & (correlation > MIN_CORRELATION)
    return np.where(clear, correlation, 0.0)


def _unsorted(rows: FloatArray) -> FloatArray:
    """Each column's ranks, less what the columns that sort the rows explain."""
    keys = _sort_keys(rows)
    if not keys:
        return rows
    ranks = midranks(rows) - 0.5
    knots = np.linspace(-0.5, 0.5, PIECES, endpoint=False)
    hinges = np.maximum(ranks[:, keys, None] - knots, 0).reshape(len(rows), -1)
    basis = np.column_stack([np.ones(len(rows)), hinges])
    left = ranks - basis @ np.linalg.lstsq(basis, ranks)[0]
    # Rounding keeps equal rows tied.
    return np.asarray(left.round(9) * (left.var(axis=0) > LEAST_LEFT * ranks.var(axis=0)))


def _sort_keys(rows: FloatArray) -> list[int]:
    """Columns that only rise, only fall or lie in a few runs, where the earlier keys are tied."""
    steps, keys = np.diff(rows, axis=0), list[int]()
    changes = np.count_nonzero(steps, axis=0)
    in_runs = [
        0 < count < PIECES and count + 1 == len(np.unique(column))
        for count, column in zip(changes, rows.T, strict=True)
    ]
    while len(steps) >= MIN_ROWS and len(keys) < MOST_KEYS:
        rises, falls = (steps > 0).any(axis=0), (steps < 0).any(axis=0)
        found = np.flatnonzero((rises != falls) | (rises & np.array(in_runs)))
        if not len(found):
            break
        # The coarsest first, which leaves the most ties for the next key to break.
        keys.append(int(found[changes[found].argmin()]))
        steps = steps[steps[:, keys[-1]] == 0]
    return keys
