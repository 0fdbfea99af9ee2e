"""The null distribution as a histogram: its axes, which the live player shares, and a still."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.permutation.pvalue import ABSOLUTE_TOLERANCE, is_extreme, pvalue, threshold
from lstt_core.plots.marks import (
    ACCENT,
    NEUTRAL,
    REACHING,
    Axis,
    Chart,
    Mark,
    Rule,
    log_ticks,
    number_ticks,
)
from lstt_core.plots.paint_plotly import to_figure

# The axes are set from this many values, and then hold still.
PILOT = 100
# The observed value stretches the axis by at most this many widths of the null.
STRETCH = 1.0
AXIS_CHOICES = ("auto", "linear", "log")
# A log axis needs this share of the values above 0. It is the default once the null reaches this
# many times as far above its median as below it.
POSITIVE_SHARE = 0.97
SKEWED = 4.0


@dataclass(frozen=True)
class NullAxes:
    """Values beyond `low` and `high` count in the outer bins. `peak` is the height of the plot."""

    low: float
    high: float
    bins: int
    peak: int
    log: bool = False  # `low` and `high` are then logarithms to the base 10

    def along(self, values: ArrayLike) -> FloatArray:
        """Where values lie on the axis."""
        return np.log10(np.maximum(values, 1e-300)) if self.log else np.asarray(values, float)

    def bin_of(self, values: FloatArray) -> IntArray:
        place = (self.along(values) - self.low) / (self.high - self.low) * self.bins
        return np.clip(place, 0, self.bins - 1).astype(np.intp)

    def outside(self, values: FloatArray) -> BoolArray:
        return (self.along(values) < self.low) | (self.along(values) > self.high)


def null_axes(null: FloatArray, observed: float, total: int, axis: str = "linear") -> NullAxes:
    """Axes for `total` values, judged from the first few. `axis` is one of `AXIS_CHOICES`.

    Where the values allow no log axis, it is linear whatever the choice.
    """
    pilot = null[:PILOT]
    low, middle, high = np.quantile(pilot, [0.05, 0.5, 0.95])
    allowed = (pilot > ABSOLUTE_TOLERANCE).mean() >= POSITIVE_SHARE and high > low
    if (
        not allowed
        or axis == "linear"
        or (axis == "auto" and high - middle < SKEWED * (middle - low))
    ):
        return _axes(pilot, observed, total)
    least = pilot[pilot > ABSOLUTE_TOLERANCE].min()
    logs = np.log10(np.maximum(pilot, least))
    return replace(_axes(logs, math.log10(max(observed, least)), total), log=True)


def _axes(pilot: FloatArray, observed: float, total: int) -> NullAxes:
    """A far-out observed value is left off."""
    first, middle, last = (float(q) for q in np.quantile(pilot, [0.03, 0.5, 0.95]))
    margin = 0.6 + 20 / len(pilot)
    low, high = first - margin * (middle - first), last + margin * (last - middle)
    # The null of a tuned statistic has a long tail, which should stay on the axis if it can.
    high = max(high, min(float(pilot.max()), last + 2.5 * (last - middle)))
    low = min(low, max(float(pilot.min()), first - 0.15 * (last - first)))
    low = max(low, float(pilot.min()) - 0.15 * (last - first))
    if high - low <= 1e-9 * max(1.0, abs(middle)):
        half = max(float(np.ptp(pilot)), abs(observed - middle), 1e-3 * max(1.0, abs(middle)))
        low, high = middle - half, middle + half
    width = high - low
    if low - STRETCH * width <= observed <= high + STRETCH * width:
        low, high = min(low, observed - 0.06 * width), max(high, observed + 0.1 * width)
    bins = int(np.clip(1.5 * math.sqrt(total), 16, 56))
    tallest = int(np.bincount(NullAxes(low, high, bins, 0).bin_of(pilot)).max())
    peak = min(total, math.ceil(1.15 * tallest * total / len(pilot)))
    return NullAxes(low, high, bins, peak)


def null_chart(
    null: FloatArray, observed: float, level: float, name: str = "PE", axis: str = "auto"
) -> Chart:
    """The finished histogram, with the rejection region and the observed value."""
    axes, extreme = null_axes(null, observed, len(null), axis), is_extreme(null, observed)
    width = (axes.high - axes.low) / axes.bins
    centres, counts, bars = axes.low + width * (np.arange(axes.bins) + 0.5), np.zeros(axes.bins), []
    for chosen, label, color in (
        (~extreme, "shuffles below the observed value", NEUTRAL),
        (extreme, "at or above it", REACHING),
    ):
        own, label = (
            np.bincount(axes.bin_of(null[chosen]), None, axes.bins),
            f"{label} ({chosen.sum():,})",
        )
        bars.append(
            Mark("bars", centres, own, color=color, size=0.9 * width, base=counts, name=label)
        )
        counts = counts + own

    def rule(value: float, text: str, *style: Any) -> Rule:
        place = float(axes.along(value))
        x = min(max(place, axes.low), axes.high)
        return Rule(x, f"{text} {value:.3g}" + ", off the scale" * (x != place), *style)

    rules, top = [rule(observed, "observed", REACHING, 0.95)], 1.2 * np.max(counts)
    if math.isfinite(limit := threshold(null, level)):
        rules.append(rule(limit, f"{100 * level:g}% threshold", ACCENT, 0.86, True, True))
    title = f"{name} after shuffling the labels{' (log scale)' * axes.log}"
    if axes.outside(null).any():
        title += "; end bars hold the rest"
    ticks = (log_ticks if axes.log else number_ticks)(axes.low, axes.high, "{:.4g}".format)
    up = Axis((0, top), number_ticks(0, max(top, 3), "{:,g}".format), "shuffles", grid=True)
    return Chart(bars, Axis((axes.low - width, axes.high + width), ticks, title), up, rules)


def null_figure(null: FloatArray, observed: float, *arguments: Any, **options: Any) -> go.Figure:
    """`null_chart` in Plotly. It stands alone on a slide, so it also gives p."""
    figure = to_figure(null_chart(null, observed, *arguments, **options), legend=True)
    figure.data[1].name += f", so p = {pvalue(null, observed):.3g}"
    for label in figure.layout.annotations[1:]:  # which the taller, observed line must not cross
        label.xanchor = "left" if label.x >= figure.layout.annotations[0].x else "right"
    return figure
