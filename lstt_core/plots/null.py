"""The null distribution as a histogram: its axes, which the live player shares, and a still."""

import math
from dataclasses import dataclass, replace

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.permutation.pvalue import ABSOLUTE_TOLERANCE, is_extreme, threshold
from lstt_core.plots.style import ACCENT, NEUTRAL, escape, new_figure, translucent

# The axes are set from this many values, and then hold still.
PILOT = 100
# The observed value stretches the axis by at most this many widths of the null.
STRETCH = 1.0
INK = "#55616e"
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


def null_figure(
    null: FloatArray, observed: float, level: float, name: str = "PE", axis: str = "auto"
) -> go.Figure:
    """The finished histogram, with the rejection region and the observed value."""
    axes = null_axes(null, observed, len(null), axis)
    width = (axes.high - axes.low) / axes.bins
    centres = axes.low + width * (np.arange(axes.bins) + 0.5)
    extreme = is_extreme(null, observed)
    bars = [
        {
            "type": "bar",
            "x": centres,
            "y": np.bincount(axes.bin_of(null[chosen]), minlength=axes.bins),
            "width": 0.9 * width,
            "name": f"{label} ({chosen.sum():,})",
            "marker": {"color": color, "line": {"width": 0}},
        }
        for chosen, label, color in (
            (~extreme, "shuffles below the observed value", translucent(NEUTRAL, 0.65)),
            (extreme, "at or above it", INK),
        )
    ]
    shapes, labels = [], []

    def mark(value: float, text: str, height: float, line: dict[str, object]) -> None:
        place = float(axes.along(value))
        x = min(max(place, axes.low), axes.high)
        anchor = "right" if x > (axes.low + axes.high) / 2 else "left"
        text = f"{text} {value:.3g}" + ("" if x == place else ", off the scale")
        labels.append({"x": x, "y": height, "text": text, "xanchor": anchor, "yref": "paper"})
        shapes.append({"type": "line", "x0": x, "x1": x, "y1": height, "line": line})

    limit = threshold(null, level)
    if math.isfinite(limit):
        tail = {
            "x0": min(float(axes.along(limit)), axes.high),
            "x1": axes.high,
            "fillcolor": translucent(ACCENT, 0.1),
        }
        shapes.append({"type": "rect", **tail, "y1": 0.86, "line": {"width": 0}, "layer": "below"})
        mark(limit, f"{100 * level:g}&#37; threshold", 0.86, {"color": ACCENT, "dash": "dash"})
    mark(observed, "observed", 0.95, {"color": INK, "width": 3})
    counts = np.bincount(axes.bin_of(null), minlength=axes.bins)
    spills = [
        {
            "x": centres[j],
            "y": counts[j],
            "text": "and more" if j else "and less",
            "xanchor": "right" if j else "left",
        }
        for j in np.unique(axes.bin_of(null[axes.outside(null)]))
    ]
    scale, ticks = (" (log scale)", _log_ticks(axes)) if axes.log else ("", {})
    return new_figure(
        *bars,
        barmode="stack",
        shapes=[{**shape, "yref": "paper", "y0": 0} for shape in shapes],
        annotations=[{**text, "yanchor": "bottom", "showarrow": False} for text in labels + spills],
        legend={"traceorder": "normal"},
        xaxis={
            "title": {"text": f"{escape(name)} after shuffling the labels{scale}", "standoff": 8},
            "range": (axes.low - width, axes.high + width),
            "showgrid": False,
            **ticks,
        },
        yaxis={
            "title": {"text": "shuffles", "standoff": 8},
            "range": (0, 1.2 * counts.max()),
        },
    )


def _log_ticks(axes: NullAxes) -> dict[str, object]:
    width = axes.high - axes.low
    factors = (1,) if width > 3 else (1, 2, 5) if width > 1 else range(1, 10)
    powers = range(math.floor(axes.low), math.ceil(axes.high) + 1)
    values = [factor * 10.0**power for power in powers for factor in factors]
    return {"tickvals": axes.along(values), "ticktext": [f"{value:g}" for value in values]}
