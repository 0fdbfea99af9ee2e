"""Axes and bins for a variable of any kind."""

from collections.abc import Sequence

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import told_apart
from lstt_core.phrasebook import formats
from lstt_core.plots.marks import Axis, log_ticks, number_ticks
from lstt_core.samples.variables import SECONDS_A_DAY, Variable

MOST_BARS = 12
FEWEST_BINS, MOST_BINS = 8, 40
LONG_TAIL = 7


def value_axis(variable: Variable, low: float, high: float, title: str, log: bool = False) -> Axis:
    """With a margin. On a `log` axis, the ends are logarithms to the base 10."""

    def label(value: float) -> str:
        is_round_and_long = max(abs(value), high - low) >= 1e5 and not float(f"{value:.3g}") - value
        text = formats.compact(value) if is_round_and_long else formats.number(value, 12)
        return f"{text} {variable.unit}".rstrip()

    if variable.levels is not None:
        return Axis((-0.5, len(variable.levels) - 0.5), named(variable.levels), title)
    if variable.is_date:
        close, places = high - low < 4 * SECONDS_A_DAY, np.linspace(low, high, 7)[1::2]
        ticks = {place: formats.date(place, close) for place in places}
    elif variable.unit == "s" and not log:
        unit, seconds = formats.time_unit(max(-low, high))
        steps = number_ticks(
            low / seconds, high / seconds, lambda v: f"{formats.number(v, 12)} {unit}"
        )
        ticks = {place * seconds: text for place, text in steps.items()}
    else:
        ticks = (log_ticks if log else number_ticks)(low, high, label)
    margin = (high - low) / 20 or 0.5
    return Axis((low - margin, high + margin), ticks, title)


def share_axis(top: float, title: str = "") -> Axis:
    ticks = number_ticks(0, 1.05 * top, lambda share: f"{100 * share:.4g}%")
    return Axis((0, 1.05 * top), ticks, title, grid=True)


def named(names: Sequence[str], width: int = 18) -> dict[float, str]:
    """Ticks at 0, 1, 2, …"""
    return dict(enumerate(told_apart(names, width)))


def is_long_tailed(variable: Variable) -> bool:
    """Amounts and durations, which a plain axis would squeeze against 0."""
    values = np.concatenate(variable.known())
    middle, top = np.quantile(values, [0.5, 0.98])
    is_number = not variable.is_date and variable.levels is None
    return bool(is_number and values.min() > 0 and top > LONG_TAIL * middle)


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
