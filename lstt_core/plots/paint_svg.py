"""A chart as a small SVG without a script. Plotly would put its 5 MB in every notebook cell."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import told_apart
from lstt_core.plots.field import image_uri
from lstt_core.plots.marks import NEUTRAL, Chart, Mark

# A tag, its attributes and its text, all of which the template escapes.
Element = tuple[str, dict[str, Any], str]

# Pixels for a line of text, and for a letter.
LINE, LETTER = 16, 6
MOST_LETTERS = 14
# Relative to a row's place: a small circle, and a triangle for Q.
SYMBOLS = ("m-2 0a2 2 0 104 0a2 2 0 10-4 0", "m0-3l2.6 5h-5.2z")


class Svg:
    def __init__(self, chart: Chart, width: int, height: int) -> None:
        self.chart, self.width, self.height = chart, width, min(chart.height or height, 480)
        letters = min(max(map(len, chart.y.ticks.values()), default=0), MOST_LETTERS)
        floor = self.height - LINE * (1 + bool(chart.x.title))
        self._frame = (LETTER * letters + 6, width - 8), (floor, LINE)

    def elements(self) -> Iterator[Element]:
        chart, (left, right), (floor, top) = self.chart, *self._frame
        if field := chart.surface:
            frame = {"x": left, "y": top, "width": right - left, "height": floor - top}
            image = image_uri(field.values, field.support, field.scale)
            yield "image", {**frame, "href": image, "preserveAspectRatio": "none"}, ""
        for mark in chart.marks:
            yield from self._bars(mark) if "bars" in mark.shape else self._points(mark)
        yield _line([(left, floor), (right, floor)], NEUTRAL)
        room = (right - left) // (LETTER * max(len(chart.x.ticks), 1))
        for place, label in _fitted(chart.x.ticks, room + 2):
            yield _text(self._place(place, 0)[0, 0], floor + LINE - 3, label)
        for place, label in _fitted(chart.y.ticks, MOST_LETTERS):
            yield _text(left - 4, self._place(0, place)[0, 1] + 4, label, "end")
        yield _text((left + right) / 2, self.height - 3, chart.x.title)
        yield _text(0, LINE - 5, chart.y.title, "start")
        for rule in chart.rules:
            x, y = self._place(rule.x, 0)[0, 0], floor + rule.height * (top - floor)
            yield _line([(x, floor), (x, y)], rule.color, 2, rule.dashed)
            yield _text(x, y - 2, rule.label, "end" if 2 * x > left + right else "start")

    def _place(self, x: ArrayLike, y: ArrayLike) -> FloatArray:
        """Pixels, (points, 2). What lies beyond the frame stands at its edge."""
        pixels = []
        for values, axis, (start, end) in zip(
            (x, y), (self.chart.x, self.chart.y), self._frame, strict=True
        ):
            share = (np.asarray(values, float) - axis.range[0]) / (np.diff(axis.range)[0] or 1.0)
            pixels.append(start + (end - start) * np.clip(share, 0, 1))
        return np.column_stack(np.broadcast_arrays(*pixels)).round(1)

    def _bars(self, mark: Mark) -> Iterator[Element]:
        flip = -1 if mark.shape == "lying bars" else 1
        places, lengths = (np.asarray(values, float) for values in (mark.x, mark.y)[::flip])
        half, base = np.asarray(mark.size) / 2, np.broadcast_to(mark.base, len(places))
        ends = (places - half, base), (places + half, base + lengths)
        first, second = (self._place(*corner[::flip]) for corner in ends)
        opacities = np.broadcast_to(mark.opacity, len(places)) * (0.5 if mark.side else 1)
        for (a, b), (c, d), color, opacity in zip(
            first, second, mark.colors, opacities, strict=True
        ):
            shape = {"d": f"M{a:g} {b:g}H{c:g}V{d:g}H{a:g}z"}
            yield "path", shape | {"fill": color, "fill-opacity": round(opacity, 2)}, ""
        for (x, y), label in zip((first + second) / 2, mark.labels, strict=False):
            yield _text(x, y + 4, label)

    def _points(self, mark: Mark) -> Iterator[Element]:
        points, colors = self._place(mark.x, mark.y), np.array(mark.colors)
        known = np.isfinite(points.sum(axis=1))
        if mark.shape == "words":
            for (x, y), label in zip(points, mark.labels, strict=True):
                yield _text(x, y + 4, label, "end")
            return
        if mark.shape == "dots":
            for color in dict.fromkeys(mark.colors):
                own, symbol = points[known & (colors == color)], SYMBOLS[mark.side or 0]
                path = "".join(f"M{a:g} {b:g}{symbol}" for a, b in own)
                yield "path", {"d": path, "fill": color}, ""
            return
        fill = mark.opacity if mark.shape == "area" else 0
        for piece in np.split(np.arange(len(points)), np.flatnonzero(~known)):
            yield _line(points[piece[known[piece]]], colors[0], mark.size, bool(mark.side), fill)


def _fitted(ticks: Mapping[float, str], letters: int) -> Iterator[tuple[float, str]]:
    return zip(ticks, told_apart(ticks.values(), letters), strict=True)


def _line(points: Any, color: str, width: Any = 1, dashed: bool = False, fill: Any = 0) -> Element:
    style = {"stroke": color, "stroke-width": width, "fill": color, "fill-opacity": fill}
    shape = {"points": " ".join(f"{a:g},{b:g}" for a, b in points)}
    return "polyline", shape | style | {"stroke-dasharray": "4 2" if dashed else None}, ""


def _text(x: float, y: float, text: str, anchor: str = "middle") -> Element:
    return "text", {"x": round(x, 1), "y": round(y, 1), "text-anchor": anchor}, text
