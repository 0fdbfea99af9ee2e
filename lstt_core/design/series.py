"""The design of a series, in blocks that are long enough to be nearly independent of each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import fft, special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.notes import Note
from lstt_core.base.wording import count, quoted
from lstt_core.design.collection import Collection
from lstt_core.design.kinds import Moving
from lstt_core.numerics.scaling import standardized

# Blocks are this many times the length that would best estimate a mean's variance. That length
# leaves a bias, which a test would pay for in false alarms.
STRETCH = 1.7
# Blocks are cut shorter than their memory asks before a table is left with fewer than this.
FEWEST_BLOCKS = 5
MAX_STAMPS = 50_000
MAX_COLUMNS = 200
# One far-out value must not hide the memory of the others.
MAX_DEVIATIONS = 4.0
TREND_LEVEL = 0.002


@dataclass(frozen=True, eq=False)
class Blocks:
    block: IntArray  # (rows,)
    length: int  # in time stamps
    too_short: bool  # whether the series' memory asked for longer ones
    trending: int | None  # a column with a clear trend inside a table


class Series(Moving):
    noun = "block"
    assumes = "a series without trends, whose blocks are nearly independent"

    @classmethod
    def build(cls, given: Collection, values: FloatArray, names: Sequence[str]) -> Self:
        time = given.codes["time"]
        blocks = cut_blocks(time.astype(float), values, given.m)
        step = "row" if len(np.unique(time)) == len(time) else "time stamp"
        if blocks.too_short and given.days is not None:
            # A daily cycle passes for endless memory, yet whole days hold all of it.
            daily = cut_blocks(given.days.astype(float), values, given.m)
            if not daily.too_short:
                blocks, step = daily, "day"
        design, doubts = cls.moving(given, "time", blocks.block), []
        if blocks.too_short or design.most_folds < FEWEST_BLOCKS:
            doubts.append(
                "The series is short for how long it remembers, so there are too few blocks, and "
                "p cannot be trusted. Use a longer stretch of time."
            )
        if blocks.trending is not None:
            doubts.append(
                f"{quoted(names[blocks.trending])} has a trend inside one table. The blocks are "
                "then not alike, and p cannot be trusted."
            )
        moved = "swapped the two parts of" if design.is_swap.all() else "moved"
        what = f"{count(len(np.unique(blocks.block)), 'block')} of about"
        fewer, more = sorted(len(np.unique(own)) for own in np.split(blocks.block, [given.m]))
        design.account = given.account(
            f"The shuffles {moved} {what} {count(blocks.length, step)} in time{given.by('time')}, "
            "so p is approximate.",
            *(Note(text, "caution") for text in doubts),
            block_length=blocks.length,
            stub=blocks.too_short and FEWEST_BLOCKS * fewer < more,
        )
        return design


def cut_blocks(stamps: FloatArray, values: FloatArray, m: int) -> Blocks:
    """Rows with one stamp stay together. Where the tables' times overlap, they share blocks."""
    _, step = np.unique(stamps, return_inverse=True)
    sides = (slice(m), slice(m, None))
    values = values[:, :MAX_COLUMNS]
    series = [_means(step[side], values[side]) for side in sides]
    # A table that has every second stamp needs twice as many of the joint ones.
    strides = [(np.ptp(step[side]) + 1) / len(one) for side, one in zip(sides, series, strict=True)]
    wanted = block_length(series)
    most = max(min(map(len, series)) // FEWEST_BLOCKS, 1)
    length = min(round(STRETCH * wanted), most) or 1
    edges = sorted({end for side in sides for end in (step[side].min(), step[side].max() + 1)})
    overlap = max(step[side].min() for side in sides) <= min(step[side].max() for side in sides)
    joint = length * (float(min(strides)) if overlap else 1.0)
    starts = [
        np.linspace(start, stop, max(round((stop - start) / joint), 1), endpoint=False)
        for start, stop in pairwise(_without_slivers(edges, joint) if overlap else edges)
    ]
    block = np.searchsorted(np.ceil(np.concatenate(starts)), step, "right") - 1
    trends = np.min([_trend(block[side], values[side]) for side in sides], axis=0)
    clear = trends.min() < TREND_LEVEL / (2 * len(trends))
    return Blocks(block, length, wanted > most, int(trends.argmin()) if clear else None)


def block_length(series: list[FloatArray]) -> float:
    """The longest that Politis and White's rule gives, over the columns and their squares.

    Each table's own mean is taken out, or a real shift would pass for memory.
    """
    total, stamps = 0.0, 0
    lags = min(min(map(len, series)) // 2, MAX_STAMPS // 2)
    for one in series:
        z = np.clip(standardized(one[:MAX_STAMPS]), -MAX_DEVIATIONS, MAX_DEVIATIONS)
        both = standardized(np.hstack([z, z * z]))
        spectrum = np.abs(fft.rfft(both, 2 * len(both), axis=0)) ** 2
        total, stamps = total + fft.irfft(spectrum, axis=0)[: lags + 1], stamps + len(both)
    rows = sum(map(len, series))
    return max(
        (_length(c / c[0], stamps, rows) for c in np.transpose(total) if c[0] > 0), default=0.0
    )


def _length(correlation: FloatArray, measured: int, rows: int) -> float:
    """For one series, from its autocorrelation at the lags 0, 1, 2, …"""
    quiet = np.abs(correlation[1:]) < 2 * np.sqrt(np.log10(measured) / measured)
    # The memory ends before the first five lags in a row that could all be chance.
    runs = np.convolve(np.append(quiet, [True] * 5), np.ones(5), "valid") == 5
    reach = 2 * int(runs.argmax())
    lag = np.arange(1, min(reach, len(correlation)))
    terms = np.minimum(2 * (1 - lag / max(reach, 1)), 1) * correlation[lag]
    slope, level = 2 * lag @ terms, max(1 + 2 * terms.sum(), 1.0)
    return float((1.5 * rows * (slope / level) ** 2) ** (1 / 3))


def _without_slivers(edges: list[int], length: float) -> list[int]:
    """Tables that begin or end a moment apart cover the same times."""
    inner = [edge for edge in edges[1:-1] if min(edge - edges[0], edges[-1] - edge) > length / 2]
    return [edges[0], *inner, edges[-1]]


def _means(codes: IntArray, values: FloatArray) -> FloatArray:
    """The mean of the rows with each code, in the codes' order."""
    order = np.argsort(codes, kind="stable")
    _, starts, rows = np.unique(codes[order], return_index=True, return_counts=True)
    return np.add.reduceat(values[order], starts) / rows[:, None]


def _trend(block: IntArray, values: FloatArray) -> FloatArray:
    """For each column, the p of a straight line through one table's block means."""
    means = standardized(_means(block, standardized(values)))
    if len(means) < 4:
        return np.ones(values.shape[1])
    r = standardized(np.arange(len(means), dtype=float)) @ means / len(means)
    return np.asarray(special.betainc(len(means) / 2 - 1, 0.5, np.clip(1 - r**2, 0, 1)))
