"""The pictures of the Learn screen, in the order of its steps. What they share comes last."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import UNITS
from lstt_core.lesson import cost
from lstt_core.lesson.example import AXIS, HILL
from lstt_core.lesson.simulations import Puzzle
from lstt_core.permutation.result import RunResult
from lstt_core.plots.marks import ACCENT, NEUTRAL, P_COLOR, Q_COLOR
from lstt_core.plots.style import GRID_COLOR, marker, new_figure, translucent
from lstt_core.samples.samples import Samples

Trace = dict[str, Any]

OUTLINED_SHARE = 0.9
# Room for the widest outline, so that the frame does not give the answer away.
LEAST_REACH = 3.3

# Ratios are drawn on one fixed scale, so that the picture holds still while a slider moves.
RATIO_TOP = 4.0
RATIO_BOTTOM = -0.5
FAINT = translucent(ACCENT, 0.6)

TEXT_SIZE = 13
SIDES = (("P", P_COLOR, "solid"), ("Q", Q_COLOR, "dash"))


def clouds_figure(samples: Samples, size: float) -> go.Figure:
    """Both samples in a square frame, with markers of that size."""
    reach = max(1.05 * float(np.abs(samples.pooled).max()), LEAST_REACH)
    clouds = [
        _dots(rows[:, 0], rows[:, 1], "PQ"[side], **marker(side, size))
        for side, rows in enumerate((samples.x, samples.y))
    ]
    frame = {"showline": True, "mirror": True, "linecolor": GRID_COLOR, "showgrid": False}
    across = frame | {"range": (-reach, reach), "constrain": "domain", "showticklabels": False}
    # Equal units on both axes, or a round cloud would look stretched.
    up = across | {"scaleanchor": "x"}
    return _still_figure(*clouds, xaxis=across, yaxis=up, legend={"x": 0.5, "xanchor": "center"})


def puzzle_figure(puzzle: Puzzle, revealed: bool) -> go.Figure:
    """The two clouds and, once revealed, the outlines of their distributions."""
    figure = clouds_figure(puzzle.samples, 9)
    if revealed:
        figure.add_traces([_outline(puzzle, side) for side in (0, 1)])
    return figure


def _outline(puzzle: Puzzle, side: int) -> Trace:
    """The contour of one side's density that encloses `OUTLINED_SHARE` of it."""
    axis = np.linspace(-5, 5, 81)
    points = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    logs = puzzle.scenario.log_densities(points, puzzle.effect)[side]
    mass = np.exp(logs)
    level = float(np.quantile(logs, 1 - OUTLINED_SHARE, weights=mass, method="inverted_cdf"))
    name, color, dash = SIDES[side]
    return {
        "type": "contour",
        "name": f"{OUTLINED_SHARE:.0%} of {name}",
        "x": axis,
        "y": axis,
        "z": logs.reshape(len(axis), -1).astype(np.float32),
        "contours": {"coloring": "none", "start": level, "end": level, "size": 1},
        "line": {"color": color, "width": 3, "dash": dash},
        "showscale": False,
    }


def estimate_figure(positions: FloatArray, estimate: FloatArray) -> go.Figure:
    """An estimate at new rows, against the true curve. Values off the scale stand at its edge."""
    beyond = estimate > RATIO_TOP
    heights = np.where(beyond, RATIO_TOP - 0.08, np.maximum(estimate, RATIO_BOTTOM))
    off = f"{beyond.sum()} off the scale"
    return _still_figure(
        _dots(positions[~beyond], heights[~beyond], "estimate", color=FAINT, size=5),
        _dots(positions[beyond], heights[beyond], off, color=ACCENT, size=8, symbol="x"),
        _line(HILL.true_ratio(AXIS), "true ratio", NEUTRAL, 2.5, "dash"),
        xaxis=_position_axis("first column"),
        yaxis={
            "title": {"text": "ratio", "standoff": 6},
            "range": (RATIO_BOTTOM, RATIO_TOP),
            "dtick": 1,
        },
    )


def densities_figure(p: FloatArray, q: FloatArray) -> go.Figure:
    """Two densities along `AXIS`."""
    traces = (
        _line(density, f"density {name.lower()}", color, 2.5, dash, fill="tozeroy")
        | {"fillcolor": translucent(color, 0.12)}
        for density, (name, color, dash) in zip((p, q), SIDES, strict=True)
    )
    return _still_figure(*traces, xaxis={"showgrid": False}, yaxis={"visible": False})


def nulls_figure(results: Sequence[RunResult], names: Sequence[str]) -> go.Figure:
    """The shuffled PEs of tests that share an observed PE, one row of dots for each test."""
    jitter = np.random.default_rng(0)
    # One far-out value would squeeze the rest, so such values stand at the edge, as arrows.
    edge = 3 * results[0].statistic
    shuffled = [
        _dots(
            np.minimum(result.null_distribution, edge),
            jitter.uniform(-0.25, 0.25, result.n_resamples) - row,
            "" if row else "shuffled PEs",
            color=translucent(NEUTRAL, 0.75),
            size=8,
            symbol=np.where(result.null_distribution > edge, "triangle-right", "circle"),
        )
        for row, result in enumerate(results)
    ]
    heights = (0.5 - len(results), 0.5)
    observed = _line(heights, "observed PE", ACCENT, 3, x=[results[0].statistic] * 2)
    labels = [f"{name}: p = {r.pvalue:g} " for name, r in zip(names, results, strict=True)]
    title = {"text": "one experiment in which the shortcut gives a false alarm", "standoff": 4}
    across = {"title": title, "showgrid": False}
    rows = {"tickvals": -np.arange(len(results)), "ticktext": labels, "range": heights}
    return _still_figure(*shuffled, observed, xaxis=across, yaxis=rows)


def visits_figure(visits: FloatArray) -> go.Figure:
    """(groups, people, visits): each person's rows as a joined clump."""
    _, people, count = visits.shape
    places = np.repeat(np.arange(people), count).reshape(people, count)
    traces = [
        _line(_gapped(np.sort(group)), f"group {name}", translucent(color, 0.5), 2)
        | {
            "mode": "lines+markers",
            "marker": marker(side, 7),
            "x": _gapped(places + side * (people + 1)),
        }
        for side, (group, (name, color, _)) in enumerate(zip(visits, SIDES, strict=True))
    ]
    across = {
        "title": {"text": "each line joins the visits of one person", "standoff": 4},
        "showticklabels": False,
        "showgrid": False,
    }
    return _still_figure(*traces, xaxis=across, yaxis={"title": "value"})


def direction_figure(ratio: FloatArray) -> go.Figure:
    """A ratio along `AXIS`, and the same turned over."""
    curves = _line(ratio, "true p/q", P_COLOR, 3), _line(1 / ratio, "true q/p", Q_COLOR, 3, "dash")
    heights = {"title": "ratio", "range": (0, 8), "tickvals": [1, 4, 8]}
    return _still_figure(*curves, xaxis=_position_axis(), yaxis=heights)


def cost_figure(sizes: Sequence[int], rows: int) -> go.Figure:
    """Time against rows on log axes, with all rows as centres and with a fixed number."""
    models = (
        ("a bump on every row of P", None, NEUTRAL, "dash"),
        (f"{cost.CENTERS} bumps", cost.CENTERS, ACCENT, "solid"),
    )
    traces = []
    for name, centers, color, dash in models:
        seconds = cost.seconds([*sizes, rows], centers)
        traces.append(_line(seconds[:-1], name, color, 3, dash, x=sizes))
        traces.append(_dots([rows], seconds[-1:], "", color=color, size=13))
    ticks = {f"1 {name}": seconds for name, seconds in UNITS}
    decades = [size for size in sizes if np.log10(size).is_integer()]
    return _still_figure(
        *traces,
        xaxis={
            "type": "log",
            "title": "rows in each sample",
            "tickvals": decades,
            "tickformat": ",",
            "range": np.log10([0.8 * sizes[0], 1.4 * sizes[-1]]),
            "showgrid": False,
        },
        yaxis={"type": "log", "tickvals": list(ticks.values()), "ticktext": list(ticks)},
    )


def _line(y: Any, name: str, color: str, width: float, dash: str = "solid", **more: Any) -> Trace:
    """Along `AXIS`, unless `x` is given. A trace without a name is not in the legend."""
    style = {"color": color, "width": width, "dash": dash}
    return {**_dots(AXIS, y, name), "mode": "lines", "line": style, **more}


def _dots(x: Any, y: Any, name: str, **marker: Any) -> Trace:
    labels = {"name": name, "showlegend": bool(name)}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **labels}


def _gapped(rows: FloatArray) -> NDArray[np.float32]:
    """Rows end to end with a gap after each, since one trace draws much faster than many."""
    return np.pad(rows.astype(np.float32), ((0, 0), (0, 1)), constant_values=np.nan).ravel()


def _position_axis(title: str = "measured value") -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 6}, "range": AXIS[[0, -1]], "showgrid": False}


def _still_figure(*traces: Trace, **layout: Any) -> go.Figure:
    return still(new_figure(*traces, **layout))


def still(figure: go.Figure) -> go.Figure:
    """No zooming or hiding of traces: a student could lose the picture, or a phone its scroll."""
    legend = {"itemclick": False, "itemdoubleclick": False, "traceorder": "normal"}
    text = {"size": TEXT_SIZE}
    figure.update_layout(dragmode=False, hovermode=False, legend={**legend, "font": text})
    axis = {"fixedrange": True, "tickfont": text}
    return figure.update_xaxes(**axis).update_yaxes(**axis)
