"""The density ratio with both samples on top: a contour, a curve or a 3-D surface."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import printable
from lstt_core.plots.field import Field, image_uri
from lstt_core.plots.marks import ACCENT, NEUTRAL
from lstt_core.plots.scale import COLORED, Scale
from lstt_core.plots.style import GRID_COLOR, escape, marker, new_figure, translucent

NAME_LENGTH = 28
COLOR_BAR: dict[str, Any] = {
    "thickness": 9,
    "outlinewidth": 0,
    "xpad": 2,
    "ypad": 6,
    "tickvals": [-2, -1, 0, 1, 2],
}
# Plotly's 3-D labels decode no entity for these, and read only tags.
_NO_TAGS = str.maketrans("<>&", "‹›＆")


def ratio_figure(field: Field) -> go.Figure:
    """A contour, or for one column a curve."""
    if len(field.axes) == 1:
        return _curve(field)
    dots = [_dots(side, rows, field.names) for side, rows in enumerate(field.sides)]
    traces = [*_contours(field), *dots, _color_bar(field.scale)]
    axes = {"xaxis": _axis(field, 0), "yaxis": _axis(field, 1)}
    return new_figure(*traces, images=[_image(field)], dragmode=False, **axes)


def surface_figure(field: Field) -> go.Figure:
    """As `ratio_figure`, with the ratio's logarithm as height and the samples on the floor."""
    if len(field.axes) == 1:
        return _curve(field)
    bottom, top = field.scale.span(field.seen)
    surface = {
        "type": "surface",
        "x": field.axes[0],
        "y": field.axes[1],
        "z": field.scale.height(field.seen),
        "surfacecolor": field.scale.height(field.values),
        **_colors(field.scale, opaque=True),
        "hoverinfo": "skip",
    }
    floor = [
        {
            **_dots(side, rows, field.names),
            "type": "scatter3d",
            "z": np.full(len(rows), bottom + 0.1),  # above a surface that lies on the floor
            # There is no triangle in 3-D.
            "marker": {**marker(side, 2.5), "symbol": ("circle", "diamond")[side], "line": None},
        }
        for side, rows in enumerate(field.sides)
    ]
    titles = (*field.labels, field.scale.name)
    ranges = (*field.extent, (bottom - 0.05, top + 0.05))
    scene: dict[str, Any] = {
        f"{letter}axis": {
            "title": {"text": printable(title, NAME_LENGTH).translate(_NO_TAGS)},
            "range": limits,
            # WebGL leaves translucent lines out of a saved picture.
            "showbackground": True,
            "showline": True,
            "backgroundcolor": "#f3f5f7",
            "gridcolor": "#c9d0d8",
            "linecolor": NEUTRAL,
            "zeroline": False,
            "nticks": 5,
            "tickangle": 0,
            "tickfont": {"size": 14},
        }
        for letter, title, limits in zip("xyz", titles, ranges, strict=True)
    }
    scene["zaxis"] |= _ticks(field.scale, bottom, top)
    scene["aspectratio"] = {"x": 1, "y": 1, "z": 0.6}
    scene["camera"] = {"eye": {"x": -0.85, "y": -1.4, "z": 0.55}, "center": {"z": -0.17}}
    scene["xaxis"]["title"]["text"] += _remark(field)
    return new_figure(surface, *floor, scene=scene, legend={"itemsizing": "constant"})


def _curve(field: Field) -> go.Figure:
    (x,) = field.axes
    bottom, top = field.scale.span(field.seen)
    band = 0.08 * (top - bottom)
    # Each sample has a strip below the curve, in which its rows are spread to show ties.
    jitter = np.random.default_rng(0)
    traces = [
        _dots(
            side,
            np.c_[rows, bottom - band * (side + jitter.uniform(0.3, 1, len(rows)))],
            field.names,
        )
        for side, rows in enumerate(field.sides)
    ]
    line = {"mode": "lines", "x": x, "showlegend": False}
    level = {"color": NEUTRAL, "dash": "dot", "width": 1}
    traces += [
        {**line, "x": x[[0, -1]], "y": [0, 0], "line": level, "hoverinfo": "skip"},
        {
            **line,
            "y": field.scale.height(field.values),
            "customdata": field.values,
            "line": {"color": translucent(ACCENT, 0.25)},
            "hovertemplate": field.scale.name + " %{customdata:.2f}<extra></extra>",
        },
        {
            **line,
            "y": field.scale.height(field.seen),
            "line": {"color": ACCENT, "width": 3},
            "hoverinfo": "skip",
        },
    ]
    height = _ticks(field.scale, bottom, top)
    height["range"] = (bottom - 2.3 * band, top + 0.3 * band)
    height["ticklabelstandoff"] = 6
    height["title"] = {"text": field.scale.name, "standoff": 6}
    return new_figure(*traces, xaxis=_axis(field, 0), yaxis=height, dragmode=False)


def _ticks(scale: Scale, bottom: float, top: float) -> dict[str, Any]:
    ticks = scale.ticks(bottom, top)
    return {"tickvals": list(ticks), "ticktext": list(ticks.values())}


def _dots(side: int, points: FloatArray, names: tuple[str, str]) -> dict[str, Any]:
    x, y = points.T
    return {
        "mode": "markers",
        "x": x,
        "y": y,
        "name": _short(names[side]),
        "marker": marker(side, 6 if len(x) <= 250 else 4),
        "hoverinfo": "skip",
    }


def _contours(field: Field) -> list[dict[str, Any]]:
    """Thin lines where the ratio is ½ and 2, and a firm one where it is 1."""
    limit = field.scale.limit
    low, level, high = (-limit / 2, 0, limit / 2) if limit else (0.5, 1, 2)
    lines = {
        "type": "contour",
        "x": field.axes[0],
        "y": field.axes[1],
        "z": field.seen.astype("f4"),
        "showscale": False,
        "showlegend": False,
        "hoverongaps": False,
    }
    thin = {
        "contours": {"coloring": "none", "start": low, "end": high, "size": high - low},
        "line": {"color": translucent(NEUTRAL, 0.55), "width": 0.7},
        "hovertemplate": field.scale.name + " %{z:.2f}<extra></extra>",
    }
    firm = {
        "contours": {"coloring": "none", "start": level, "end": level, "size": 1},
        "line": {"color": NEUTRAL, "width": 1.8},
        "hoverinfo": "skip",
    }
    return [lines | thin, lines | firm]


def _image(field: Field) -> dict[str, Any]:
    (left, right), (bottom, top) = field.extent
    return {
        "source": image_uri(field.values, field.support, field.scale),
        "xref": "x",
        "yref": "y",
        "x": left,
        "y": top,
        "sizex": right - left,
        "sizey": top - bottom,
        "sizing": "stretch",
        "layer": "below",
    }


def _colors(scale: Scale, opaque: bool = False) -> dict[str, Any]:
    """`opaque` gives the colours as they look on white."""
    ramp = scale.ramp(17)
    channels, cover = ramp[:, :3], ramp[:, 3:] / 255
    if opaque:
        channels, cover = cover * channels + (1 - cover) * 255, np.ones_like(cover)
    codes = ["rgba({:.0f},{:.0f},{:.0f},{:.3g})".format(*row) for row in np.c_[channels, cover]]
    bar = COLOR_BAR | {"ticktext": scale.labels}
    return {
        "colorscale": codes,
        "cmin": -COLORED,
        "cmax": COLORED,
        "colorbar": bar,
        "showscale": True,
    }


def _color_bar(scale: Scale) -> dict[str, Any]:
    """An image has no colour bar, so a trace without points carries it."""
    colors = {**_colors(scale), "color": [0]}
    return {"mode": "markers", "x": [None], "y": [None], "marker": colors, "showlegend": False}


def _axis(field: Field, number: int) -> dict[str, Any]:
    title = _short(field.labels[number]) + ("" if number else _remark(field))
    levels = list(map(_short, field.levels[number]))
    return {
        "title": {"text": title, "standoff": 6},
        "range": field.extent[number],
        "showgrid": False,
        "showline": True,
        "mirror": True,
        "linecolor": GRID_COLOR,
        **({"tickvals": list(range(len(levels))), "ticktext": levels} if levels else {}),
    }


def _remark(field: Field) -> str:
    """It follows the title of the first axis, where it can cover no row."""
    return f" ({field.remark})" if field.remark else ""


def _short(text: str) -> str:
    return escape(printable(text, NAME_LENGTH))
