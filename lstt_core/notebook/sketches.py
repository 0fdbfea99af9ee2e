"""Small still pictures as SVG. Plotly's would put its 5 MB script in every cell."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import printable
from lstt_core.comparison.report.plots.axes import COLORS, bin_count, bin_edges, is_long_tailed
from lstt_core.permutation.pvalue import is_extreme
from lstt_core.phrasebook import formats
from lstt_core.plots.field import Field, image_uri
from lstt_core.plots.null import null_axes
from lstt_core.plots.plane import some_rows
from lstt_core.plots.style import ACCENT, NEUTRAL
from lstt_core.samples.variables import Variable

# Pixels for a line of text.
LINE = 16
MOST_LEVELS = 5
MOST_DOTS = 200
# Relative to a row's place: a small circle for P, and a triangle for Q.
MARKS = ("m-2 0a2 2 0 104 0a2 2 0 10-4 0", "m0-3l2.6 5h-5.2z")


@dataclass
class Sketch:
    """Takes places in the data's units, which `across` and `up` map onto its frame."""

    title: str
    caption: str
    across: Sequence[float]
    up: Sequence[float]
    width: int = 230
    height: int = 120
    left: int = 0
    parts: list[tuple[str, dict[str, Any], str]] = field(default_factory=list)

    def place(self, x: ArrayLike, y: ArrayLike) -> FloatArray:
        """Pixels, (points, 2). What lies beyond the frame stands at its edge."""
        frame = (self.left + 1, self.width - 1), (self.height - LINE, LINE)
        pixels = np.interp(x, self.across, frame[0]), np.interp(y, self.up, frame[1])  # type: ignore[arg-type]
        return np.column_stack(np.broadcast_arrays(*pixels)).round(1)

    def line(self, x: ArrayLike, y: ArrayLike, color: str, fill: float = 0, **more: Any) -> None:
        points = " ".join(f"{a:g},{b:g}" for a, b in self.place(x, y))
        style = {"stroke": color, "fill": color, "fill-opacity": fill}
        style |= {name.replace("_", "-"): value for name, value in more.items()}
        self.parts.append(("polyline", {"points": points, **style}, ""))

    def steps(self, edges: ArrayLike, heights: ArrayLike, color: str, **style: Any) -> None:
        self.line(np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1), color, **style)

    def rows(self, side: int, x: ArrayLike, y: ArrayLike) -> None:
        path = "".join(f"M{a:g} {b:g}{MARKS[side]}" for a, b in self.place(x, y))
        self.parts.append(("path", {"d": path, "fill": COLORS[side]}, ""))

    def text(self, x: float, y: float, text: str, anchor: str, down: float = 0) -> None:
        a, b = self.place(x, y)[0]
        self.parts.append(("text", {"x": a, "y": b + down, "text-anchor": anchor}, text))

    def axis(self, first: str, name: str, last: str) -> None:
        (low, high), floor = self.across, self.up[0]
        self.line([low, high], floor, NEUTRAL)
        places = (low, "start", first), ((low + high) / 2, "middle", name), (high, "end", last)
        for x, anchor, text in places:
            self.text(x, floor, text, anchor, LINE - 3)


def null_sketch(null: FloatArray, observed: float, name: str) -> Sketch:
    axes = null_axes(null, observed, len(null))
    edges = np.linspace(axes.low, axes.high, axes.bins + 1)
    every, extreme = (
        np.bincount(axes.bin_of(values), minlength=axes.bins)
        for values in (null, null[is_extreme(null, observed)])
    )
    caption = f"{extreme.sum():,} of {len(null):,} shuffles reached the observed value."
    top = float(every.max())
    sketch = Sketch("What chance alone gives", caption, (axes.low, axes.high), (0, top), 420, 140)
    sketch.steps(edges, every, NEUTRAL, fill=0.55)
    sketch.steps(edges, extreme, "currentColor", fill=0.8, stroke="none")
    sketch.axis(f"{axes.low:.3g}", f"{name} after shuffling", f"{axes.high:.3g}")
    sketch.line(observed, [0, top], ACCENT, stroke_width=2)
    beyond = "" if axes.low <= observed <= axes.high else ", off the scale"
    anchor = "end" if observed > edges.mean() else "start"
    sketch.text(observed, top, f"observed {observed:.3g}{beyond}", anchor, -4)
    return sketch


def column_sketch(variable: Variable, caption: str) -> Sketch:
    """Both tables' shares: of each level, or in bins of the known values."""
    title = printable(variable.name, 40)
    if variable.levels is not None:
        return _level_sketch(variable.condensed(MOST_LEVELS), title, caption)
    sides = variable.known()
    distinct = np.unique(np.concatenate(sides))
    edges, scale = bin_edges(sides, distinct), variable.unit
    if is_long_tailed(variable):
        edges, scale = np.geomspace(distinct[0], distinct[-1], bin_count(sides) + 1), "log scale"
    bins = len(edges) - 1
    counts = [np.bincount(np.searchsorted(edges[1:-1], s, "right"), minlength=bins) for s in sides]
    shares = [count / max(count.sum(), 1) for count in counts]
    sketch = Sketch(title, caption, (0, bins), (0, float(np.max(shares))))
    for side, dashes in enumerate(("none", "4 2")):
        sketch.steps(
            range(bins + 1), shares[side], COLORS[side], fill=0.25, stroke_dasharray=dashes
        )
    label = formats.date if variable.is_date else formats.cell
    first, last = np.clip(edges[[0, -1]], distinct[0], distinct[-1])
    below, above = "≤ " if distinct[0] < first else "", "≥ " if distinct[-1] > last else ""
    sketch.axis(below + label(first), scale, above + label(last))
    return sketch


def _level_sketch(variable: Variable, title: str, caption: str) -> Sketch:
    counts, levels = variable.counts(), variable.levels or ()
    shares = counts / counts.sum(axis=1, keepdims=True)
    top = float(shares.max())
    sketch = Sketch(title, caption, (0, top), (-len(levels), 0), left=85)
    for place, level in enumerate(levels):
        _, middle = sketch.place(0, -place - 0.5)[0]
        sketch.parts.append(("text", {"x": 0, "y": middle + 4}, printable(level, 13)))
        for side, share in enumerate(shares[:, place]):
            upper = -place - 0.12 - 0.38 * side
            heights = np.repeat([upper, upper - 0.34], 2)
            sketch.line([0, share, share, 0], heights, COLORS[side], fill=0.8 - 0.45 * side)
    sketch.axis("0%", "of the rows", f"{top:.0%}")
    return sketch


def ratio_sketch(ratio: Field, caption: str) -> Sketch:
    """The surface under the rows, or for one column the curve above them."""
    assert ratio.values is not None
    sides = [rows[some_rows(len(rows), MOST_DOTS)] for rows in ratio.sides]
    (low, high), *vertical = ratio.extent
    if vertical:
        up, name = vertical[0], ratio.labels[1]
        sketch = Sketch("The ratio", caption, (low, high), up, 420, 260)
        (x, y), (right, bottom) = sketch.place([low, high], up[::-1])
        frame = {"x": x, "y": y, "width": right - x, "height": bottom - y}
        image = image_uri(ratio.values, ratio.support, ratio.scale)
        sketch.parts.append(("image", {**frame, "href": image, "preserveAspectRatio": "none"}, ""))
    else:
        top = max(float(np.nanmax(ratio.seen)), 2.0)
        up, name = (min(float(np.nanmin(ratio.seen)), 0.0), top), "ratio"
        sketch = Sketch("The ratio", caption, (low, high), (up[0] - 0.2 * top, top), 420, 180)
        sketch.line([low, high], 1, NEUTRAL, stroke_dasharray="2 3")
        sketch.text(high, 1, "1", "end", -3)
        seen = ~np.isnan(ratio.seen)
        sketch.line(ratio.axes[0][seen], ratio.seen[seen], ACCENT, stroke_width=2.5)
        sides = [
            np.c_[rows, np.full(len(rows), up[0] - (0.07, 0.14)[side] * top)]
            for side, rows in enumerate(sides)
        ]
    for side, rows in enumerate(sides):
        inside = ((rows >= (low, sketch.up[0])) & (rows <= (high, sketch.up[1]))).all(axis=1)
        sketch.rows(side, *rows[inside].T)
    span = f"↑ {printable(name, 30)}, from {formats.number(up[0])} to {formats.number(up[1])}"
    sketch.text(low, sketch.up[1], span, "start", -4)
    sketch.axis(formats.number(low), printable(ratio.labels[0], 30), formats.number(high))
    return sketch
