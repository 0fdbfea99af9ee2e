"""Neighbours in a sample that resemble each other: a series, or only a sorted file."""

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


def serial_notes(samples: Samples) -> list[str]:
    """A note if a column's lag-1 rank correlation is clearly positive in either sample."""
    found = serial_correlation(samples.x, samples.y)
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
        f"{found.max():.2f}). If the rows were merely sorted, p holds. If they follow each other "
        "in time, or come in clusters, it needs that design."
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
