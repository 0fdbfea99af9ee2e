"""The design of a series, in blocks that are long enough to be nearly independent of each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import fft, special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.notes import Note
from lstt_core.base.wording import count, quoted
from lstt_core.design.collection import Collection
from lstt_core.design.free import Clock
from lstt_core.design.kinds import Moving
from lstt_core.numerics.memory import Means, Memory
from lstt_core.numerics.scaling import group_means, midranks, standardized

# Blocks are this many times the length that would best estimate a mean's variance. That length
# leaves a bias, which a test would pay for in false alarms.
STRETCH = 1.7
# Blocks are cut shorter than their memory asks before a table is left with fewer than this.
FEWEST_BLOCKS = 5
# A series is too slow if its longest blocks would miss more than this share of a variance.
MOST_MISSED = 0.2
# Beyond this share, a comparison goes by the model of the memory, and not by blocks. But not if the
# series takes this share of such a block to forget, for then it may as well be a trend.
LONG_MISSED, ENDLESS = 0.1, 0.5
# Only a memory with these odds against none, over all the columns, makes a series too slow.
CLEAR_ODDS = 30
# The memory is fitted on at most this many steps a table, each the mean of neighbouring stamps.
MAX_STEPS = 1000
# Those means hide a short memory, so a block then holds at least this many.
FEWEST_MERGED = 5
# A few rare values that happen to be neighbours are no memory.
FEWEST_UNUSUAL = 5
# Tables run side by side if this share of each one's stamps lies in the other's span.
SIDE_BY_SIDE = 0.8
CYCLE_LEVEL = 0.02
TREND_LEVEL = 0.002


@dataclass(frozen=True, eq=False)
class Blocks:
    block: IntArray  # (rows,)
    length: int  # in time stamps
    too_short: bool  # whether the series' memory asked for longer ones
    trending: int | None  # a column with a clear trend inside a table
    clock: Clock | None


class Reach(NamedTuple):
    """The longest of any column, in steps."""

    likely: float = 0.0
    clear: float = 0.0  # beyond doubt
    fading: float = 0.0  # the same without an echo
    cycle: float = 0.0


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
        design.clock = blocks.clock
        design.account = given.account(
            f"The shuffles {moved} {what} {count(blocks.length, step)} in time{given.by('time')}, "
            "so p is approximate.",
            *(Note(text, "caution") for text in doubts),
            block_length=blocks.length,
            too_slow=blocks.too_short or blocks.trending is not None,
            stub=blocks.too_short and FEWEST_BLOCKS * fewer < more,
        )
        return design


def cut_blocks(stamps: FloatArray, values: FloatArray, m: int) -> Blocks:
    """Rows with one stamp stay together. Where the tables' times overlap, they share blocks."""
    _, step = np.unique(stamps, return_inverse=True)
    sides = (slice(m), slice(m, None))
    own = [np.unique(step[side]) for side in sides]
    first, last = max(one[0] for one in own), min(one[-1] for one in own)
    side_by_side = all(((one >= first) & (one <= last)).mean() >= SIDE_BY_SIDE for one in own)
    fewest = min(own, key=len)
    most = max(len(fewest) // FEWEST_BLOCKS, 1)
    merged = -(-(len(fewest) if side_by_side else max(map(len, own))) // MAX_STEPS)
    if side_by_side:
        # Swaps cancel whatever the tables share, so only the memory of their difference counts.
        cell = np.maximum(np.searchsorted(fewest, step, "right") - 1, 0) // merged
        shared = np.isin(cell, np.intersect1d(cell[:m], cell[m:]))
        a, b = (_features(cell[side][shared[side]], values[side][shared[side]]) for side in sides)
        series = [a - b]
    else:
        series = [
            _features(np.searchsorted(one, step[side]) // merged, values[side])
            for one, side in zip(own, sides, strict=True)
        ]
    reach, clear_reach, fading, cycle = (merged * steps for steps in memory_of(series))
    # Politis and White's rule (2004).
    wanted = STRETCH * (1.5 * sum(map(len, own)) * reach**2) ** (1 / 3)
    wanted = max(wanted, FEWEST_MERGED * merged if merged > 1 else 1)
    # Blocks of whole cycles all hold the same part of a rhythm.
    whole = int(cycle) if 0 < cycle <= most else 1
    length = whole * min(max(round(wanted / whole), 1), most // whole)
    edges = sorted({end for one in own for end in (one[0], one[-1] + 1)})
    # A table that has every second stamp needs twice as many of the joint ones.
    joint = length * (max((np.ptp(one) + 1) / len(one) for one in own) if first <= last else 1.0)
    starts = [
        np.linspace(start, stop, max(round((stop - start) / joint), 1), endpoint=False)
        for start, stop in pairwise(_without_slivers(edges, joint) if first <= last else edges)
    ]
    block = np.searchsorted(np.ceil(np.concatenate(starts)), step, "right") - 1
    trends = np.min([_trend(block[side], values[side]) for side in sides], axis=0)
    trending = not side_by_side and trends.min() < TREND_LEVEL / (2 * len(trends))
    too_short = clear_reach > MOST_MISSED * most
    clock = None
    if reach > LONG_MISSED * most or cycle > most:
        is_endless = trending or fading > ENDLESS * most
        clock = None if is_endless else Clock(step // merged, int(cycle) // merged)
    return Blocks(block, length, too_short, int(trends.argmin()) if trending else None, clock)


def memory_of(series: list[FloatArray]) -> Reach:
    """Each series' own mean is taken out, or a shift would pass for memory. So is its rhythm."""
    joined = np.vstack(series)
    unusual = sum((np.abs(one - np.median(one, axis=0)) > 1e-9).sum(axis=0) for one in series)
    joined = joined[:, np.asarray(unusual) >= FEWEST_UNUSUAL]
    if not joined.size:
        return Reach()
    table = np.repeat(np.arange(len(series)), list(map(len, series)))
    cycle = _cycle(Means([table]).residuals(joined))
    means = Means([table * cycle + np.arange(len(table)) % cycle if cycle else table])
    memory = Memory(means, len(table) / 2, cycle)
    odds, _ = memory.fit(means.residuals(joined))
    best, reaches = odds.argmax(axis=1), memory.reaches()
    against_none = special.logsumexp(odds[:, 1:], axis=1) - np.log(len(odds))
    likely, clear = (best[against_none > bound] for bound in (-1, np.log(CLEAR_ODDS)))
    models = likely, clear, memory.unechoed[clear]
    return Reach._make([*(float(reaches[own].max(initial=0)) for own in models), cycle])


def _features(codes: IntArray, values: FloatArray) -> FloatArray:
    """For each code, where each column stands and how far out. Ranks tame far-out values."""
    ranks = midranks(_means(codes, values)) - 0.5
    return np.hstack([ranks, np.abs(ranks)])


def _cycle(series: FloatArray) -> int:
    """The lag at which some column clearly repeats itself, beyond what its last step explains."""
    steps, lags = len(series), len(series) // 6
    if lags < 3:
        return 0
    slope = (series[1:] * series[:-1]).sum(axis=0) / ((series**2).sum(axis=0) + 1e-30)
    surprises = series[1:] - slope * series[:-1]
    products, squares = (
        fft.irfft(np.abs(fft.rfft(part, 2 * steps, axis=0)) ** 2, axis=0)[1 : lags + 1]
        for part in (surprises, surprises**2)
    )
    scores = products / np.sqrt(np.maximum(squares, 1e-12))
    # A smooth series resembles itself at all short lags, and a cycle only after a dip.
    dips = np.minimum.accumulate(scores) < scores / 2
    # Its multiples tell a cycle from the lags beside it.
    combs = (scores[lag :: lag + 1] * dips[lag] for lag in range(lags))
    best = [(comb.cumsum(axis=0).T / np.sqrt(np.arange(len(comb)) + 1)).max() for comb in combs]
    return int(np.argmax(best) + 1) * int(max(best) > -special.ndtri(CYCLE_LEVEL / scores.size))


def _without_slivers(edges: list[int], length: float) -> list[int]:
    """Tables that begin or end a moment apart cover the same times."""
    inner = [edge for edge in edges[1:-1] if min(edge - edges[0], edges[-1] - edge) > length / 2]
    return [edges[0], *inner, edges[-1]]


def _means(codes: IntArray, values: FloatArray) -> FloatArray:
    """The mean of the rows with each code, in the codes' order."""
    return group_means(values, np.unique(codes, return_inverse=True)[1])


def _trend(block: IntArray, values: FloatArray) -> FloatArray:
    """For each column, the p of a straight line through one table's block means."""
    means = standardized(_means(block, standardized(values)))
    if len(means) < 4:
        return np.ones(values.shape[1])
    r = standardized(np.arange(len(means), dtype=float)) @ means / len(means)
    return np.asarray(special.betainc(len(means) / 2 - 1, 0.5, np.clip(1 - r**2, 0, 1)))
