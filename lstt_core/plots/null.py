"""The null distribution as a histogram: its axes, which the live player shares, and a still."""

import math
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.permutation.pvalue import is_extreme, threshold
from lstt_core.plots.style import ACCENT, NEUTRAL, escape, new_figure, translucent

# The axes are set from this many values, and then hold still.
PILOT = 100
# The observed value stretches the axis by at most this many widths of the null.
STRETCH = 1.0
INK = "#55616e"


@dataclass(frozen=True)
class NullAxes:
    """Values beyond `low` and `high` count in the outer bins. `peak` is the height of the plot."""

    low: float
    high: float
    bins: int
    peak: int

    def bin_of(self, values: FloatArray) -> IntArray:
        place = (values - self.low) / (self.high - self.low) * self.bins
        return np.clip(place, 0, self.bins - 1).astype(np.intp)

    def outside(self, values: FloatArray) -> BoolArray:
        return (values < self.low) | (values > self.high)


def null_axes(null: FloatArray, observed: float, total: int) -> NullAxes:
    """Axes for `total` values, judged from the first few. A far-out observed value is left off."""
    pilot = null[:PILOT]
    first, middle, last = (float(q) for q in np.quantile(pilot, [0.03, 0.5, 0.95]))
    margin = 0.6 + 20 / len(pilot)
    low, high = first - margin * (middle - first), last + margin * (last - middle)
    # The null of a tuned statistic has a long tail, which should stay on the axis if it can.
    high = max(high, min(float(pilot.max()), last + 2.5 * (last - middle)))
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


def null_figure(null: FloatArray, observed: float, level: float, name: str = "PE") -> go.Figure:
    """The finished histogram, with the rejection region and the observed value."""
    axes = null_axes(null, observed, len(null))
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
        x = min(max(value, axes.low), axes.high)
        anchor = "right" if x > (axes.low + axes.high) / 2 else "left"
        text = f"{text} {value:.3g}" + ("" if x == value else ", off the scale")
        labels.append({"x": x, "y": height, "text": text, "xanchor": anchor, "yref": "paper"})
        shapes.append({"type": "line", "x0": x, "x1": x, "y1": height, "line": line})

    limit = threshold(null, level)
    if math.isfinite(limit):
        tail = {"x0": min(limit, axes.high), "x1": axes.high, "fillcolor": translucent(ACCENT, 0.1)}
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
    return new_figure(
        *bars,
        barmode="stack",
        shapes=[{**shape, "yref": "paper", "y0": 0} for shape in shapes],
        annotations=[{**text, "yanchor": "bottom", "showarrow": False} for text in labels + spills],
        legend={"traceorder": "normal"},
        xaxis={
            "title": {"text": f"{escape(name)} after shuffling the labels", "standoff": 8},
            "range": (axes.low - width, axes.high + width),
            "showgrid": False,
        },
        yaxis={
            "title": {"text": "shuffles", "standoff": 8},
            "range": (0, 1.2 * counts.max()),
        },
    )
