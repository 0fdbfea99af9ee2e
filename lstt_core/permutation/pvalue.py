"""From the observed value and the null values to a p-value and a threshold."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from lstt_core.base.arrays import BoolArray, FloatArray
from lstt_core.base.checks import check_level
from lstt_core.base.notes import Note

# Values this close count as ties: splits that are equal in exact arithmetic differ by rounding.
ABSOLUTE_TOLERANCE = 1e-10
RELATIVE_TOLERANCE = 1e-9


def is_extreme(null: ArrayLike, observed: float | FloatArray) -> BoolArray:
    """Which null values are at least the observed one, ties included."""
    values = np.asarray(null, dtype=np.float64)
    if np.isnan(observed).any() or np.isnan(values).any():
        raise FloatingPointError("A statistic is NaN, so there is no p-value.")
    return values >= observed - ABSOLUTE_TOLERANCE - RELATIVE_TOLERANCE * np.abs(observed)


def pvalue(null: ArrayLike, observed: float) -> float:
    """(1 + #{null ≥ observed}) / (B + 1), which is never 0."""
    extreme = is_extreme(null, observed)
    return (1 + int(extreme.sum())) / (len(extreme) + 1)


def rejection_rank(level: float, n_resamples: int) -> int:
    """k = ⌊level·(B + 1)⌋: the test rejects when fewer than k null values are extreme."""
    level, splits = check_level(level), n_resamples + 1
    # The product can round across a whole number; p ≤ level is what decides.
    nearest = round(level * splits)
    return nearest if nearest / splits <= level else nearest - 1


def threshold(null: ArrayLike, level: float) -> float:
    """The k-th largest null value. Up to ties, observed > threshold just when p ≤ level."""
    values = np.asarray(null, dtype=np.float64)
    rank = rejection_rank(level, len(values))
    return float(np.sort(values)[-rank]) if rank else math.inf


def pvalue_interval(
    n_extreme: int, n_resamples: int, confidence: float = 0.95
) -> tuple[float, float]:
    """The Clopper–Pearson interval for the p that endless shuffling would give."""
    tail, others = (1 - check_level(confidence)) / 2, n_resamples - n_extreme
    low = special.betaincinv(n_extreme, others + 1, tail) if n_extreme else 0.0
    high = special.betaincinv(n_extreme + 1, others, 1 - tail) if others else 1.0
    return float(low), float(high)


def too_few_shuffles(level: float, n_resamples: int) -> str:
    shuffles = "1 shuffle" if n_resamples == 1 else f"{n_resamples:,} shuffles"
    return (
        f"With {shuffles}, p can never reach the level {level:g}: "
        f"that takes at least {math.ceil(1 / level) - 1:,}."
    )


def resolution_notes(n_resamples: int, least: float = 0.0, level: float = 0.05) -> list[str]:
    """What the number of shuffles, and of distinct ones, means for this p."""
    notes: list[str] = []
    if least > 1 / (n_resamples + 1):
        notes.append(
            Note(
                f"These data allow few distinct shuffles, so endless shuffling gives no p below "
                f"{least:.2g}.",
                "resolution",
            )
        )
    if rejection_rank(level, n_resamples) == 0:
        notes.append(too_few_shuffles(level, n_resamples))
    return notes
