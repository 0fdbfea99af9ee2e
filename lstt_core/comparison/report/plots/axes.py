"""Axes, bins and lines for a column of any kind."""

from typing import Any

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import printable
from lstt_core.phrasebook import formats
from lstt_core.plots.style import P_COLOR, Q_COLOR, escape
from lstt_core.samples.variables import SECONDS_A_DAY, Variable

COLORS = (P_COLOR, Q_COLOR)
MOST_BARS = 12
FEWEST_BINS, MOST_BINS = 8, 40
LONG_TAIL = 7
LOG_AXIS = {"type": "log", "dtick": 1, "exponentformat": "SI"}


def line(side: int, width: float) -> dict[str, Any]:
    return {"color": COLORS[side], "width": width, "dash": ("solid", "4px,2px")[side]}


def scale(axis: Variable) -> dict[str, Any]:
    if axis.levels is not None:
        return ticks(axis, ())
    sides = axis.known()
    distinct = np.unique(np.concatenate(sides))
    if len(distinct) <= MOST_BARS:
        return ticks(axis, distinct[[0, -1]])
    if is_long_tailed(axis):
        return LOG_AXIS
    low, high = bin_edges(sides, distinct)[[0, -1]]
    margin = (high - low) / 20
    return {"range": (low - margin, high + margin), **ticks(axis, (low, high))}


def is_long_tailed(variable: Variable) -> bool:
    """Amounts and durations, which a plain axis would squeeze against 0."""
    values = np.concatenate(variable.known())
    middle, top = np.quantile(values, [0.5, 0.98])
    return bool(not variable.is_date and values.min() > 0 and top > LONG_TAIL * middle)


def level_labels(levels: tuple[str, ...]) -> list[str]:
    return [escape(printable(level, 18)) for level in levels]


def ticks(axis: Variable, limits: Any) -> dict[str, Any]:
    if axis.levels is not None:
        return {"tickvals": list(range(len(axis.levels))), "ticktext": level_labels(axis.levels)}
    if not axis.is_date:
        return {}
    low, high = limits
    places = np.linspace(low, high, 7)[1::2]
    close = high - low < 4 * SECONDS_A_DAY
    return {"tickvals": places, "ticktext": [formats.date(tick, close) for tick in places]}


def bin_count(sides: tuple[FloatArray, FloatArray]) -> int:
    rows = min(len(side) for side in sides if len(side))
    return int(np.clip(2.8 * rows ** (1 / 3), FEWEST_BINS, MOST_BINS))


def bin_edges(sides: tuple[FloatArray, FloatArray], distinct: FloatArray) -> FloatArray:
    """Even bins over both tables' bulk. Whole numbers get whole bins, which avoids a comb."""
    filled = [side for side in sides if len(side)]
    # Rounding inward keeps a small table's one wild value out of the bulk.
    ends = [np.quantile(side, 0.02, method="higher") for side in filled]
    ends += [np.quantile(side, 0.98, method="lower") for side in filled]
    lower, upper = min(ends), max(ends)
    reach = (upper - lower) / 2 or np.inf
    low, high = max(distinct[0], lower - reach), min(distinct[-1], upper + reach)
    bins = bin_count(sides)
    if (distinct == np.rint(distinct)).all() and max(-low, high) < 2**50:
        width = np.ceil((high - low + 1) / bins)
        return np.floor(low) - 0.5 + width * np.arange((high - np.floor(low)) // width + 2)
    return np.linspace(low, high, bins + 1)
