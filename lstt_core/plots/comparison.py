"""A finding's two distributions, and the map of where two tables differ."""

from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from lstt_core.arrays import FloatArray
from lstt_core.comparison import formats
from lstt_core.comparison.findings import Finding
from lstt_core.comparison.surface import MAX_LEVELS, Surface
from lstt_core.comparison.variables import SECONDS_A_DAY, Variable
from lstt_core.plots.field import Ratio
from lstt_core.plots.ratio import ratio_figure
from lstt_core.plots.style import P_COLOR, Q_COLOR, escape, new_figure, translucent
from lstt_core.samples import Samples
from lstt_core.tables.wording import printable

Names = tuple[str, str]

COLORS = (P_COLOR, Q_COLOR)
MOST_BARS = 12
FEWEST_BINS, MOST_BINS = 8, 40
JITTER = 0.28
SHARES = {"tickformat": "~%", "nticks": 5, "rangemode": "tozero", "fixedrange": True}


def finding_figure(finding: Finding, names: Names) -> go.Figure:
    """Without a legend, which long names would make too tall: the card around it has the key."""
    return _distributions(finding, names).update_layout(
        showlegend=False, margin={"t": 8, "l": 2, "r": 8}, yaxis={"ticklabelstandoff": 4}
    )


def _distributions(finding: Finding, names: Names) -> go.Figure:
    if finding.pair is not None:
        axes = finding.pair.first.variable, finding.pair.second.variable
        points = np.column_stack([axis.values for axis in axes])
        known = ~np.isnan(axes[0].values + axes[1].values)
        samples = Samples(points[known], int(known[: axes[0].m].sum()), finding.names)
        figure = _scatter(None, samples, axes, names)
        return figure.update_traces(marker={"size": 5.5, "opacity": 0.85})
    (variable,) = finding.variables
    if variable.levels is not None:
        return _level_bars(variable.condensed(MAX_LEVELS), names)
    return _histograms(variable, names)


def map_figure(surface: Surface, names: Names) -> go.Figure:
    return _scatter(surface, surface.samples, surface.axes, names)


def _scatter(
    ratio: Ratio | None, samples: Samples, axes: tuple[Variable, ...], names: Names
) -> go.Figure:
    """Rows of one level are spread over its band, or they would hide each other."""
    spread = JITTER * np.array([axis.levels is not None for axis in axes])
    jitter = np.random.default_rng(0).uniform(-1, 1, samples.pooled.shape) * spread
    figure = ratio_figure(ratio, replace(samples, pooled=samples.pooled + jitter), names=names)
    for axis, drawn in zip(axes, (figure.layout.xaxis, figure.layout.yaxis), strict=False):
        if axis.levels is not None:
            drawn.update(tickvals=list(range(len(axis.levels))), ticktext=_labels(axis.levels))
        elif axis.is_date:
            drawn.update(_date_ticks(*drawn.range))
    return figure


def _labels(levels: tuple[str, ...]) -> list[str]:
    return [escape(printable(level, 18)) for level in levels]


def _date_ticks(low: float, high: float) -> dict[str, Any]:
    ticks = np.linspace(low, high, 7)[1::2]
    close = high - low < 4 * SECONDS_A_DAY
    return {"tickvals": ticks, "ticktext": [formats.date(tick, close) for tick in ticks]}


def _bars(side: int, names: Names, **trace: Any) -> dict[str, Any]:
    """B's bars are hatched, so that colour is not the only cue."""
    color = COLORS[side]
    hatching = {"shape": "/", "fgcolor": color, "bgcolor": translucent(color, 0.35), "size": 5}
    return {
        "type": "bar",
        "name": escape(names[side]),
        "marker": {"color": translucent(color, 0.8), "pattern": hatching if side else None},
        **trace,
    }


def _level_bars(variable: Variable, names: Names) -> go.Figure:
    counts, levels = variable.counts(), variable.levels or ()
    places = list(range(len(levels)))
    bars = [
        _bars(
            side,
            names,
            orientation="h",
            y=places,
            x=counts[side] / counts[side].sum(),
            customdata=[escape(printable(level)) for level in levels],
            hovertemplate="%{customdata}: %{x:.1%}",
        )
        for side in (0, 1)
    ]
    rows = {"tickvals": places, "ticktext": _labels(levels), "autorange": "reversed"}
    rows |= {"showgrid": False, "fixedrange": True}
    return new_figure(*bars, xaxis=SHARES, yaxis=rows, bargap=0.3)


def _histograms(variable: Variable, names: Names) -> go.Figure:
    """Heights are shares of each table's rows, so tables of unequal size compare."""
    sides, sizes = variable.known(), (variable.m, len(variable.values) - variable.m)
    distinct = np.unique(np.concatenate(sides))
    axis: dict[str, Any] = {"showgrid": False, "fixedrange": True}
    if len(distinct) <= MOST_BARS:
        traces = []
        for side, values in enumerate(sides):
            counts = np.bincount(np.searchsorted(distinct, values), minlength=len(distinct))
            traces.append(_bars(side, names, y=counts / sizes[side], hovertemplate="%{y:.1%}"))
        label = formats.date if variable.is_date else formats.cell
        axis |= {"tickvals": np.arange(len(distinct)), "ticktext": list(map(label, distinct))}
    else:
        edges = _edges(sides, distinct)
        traces = [_steps(side, names, sides[side], edges, sizes[side]) for side in (0, 1)]
        if variable.is_date:
            axis |= _date_ticks(edges[0], edges[-1])
        if distinct[0] < edges[0] or distinct[-1] > edges[-1]:
            axis["title"] = {"text": "end bars include far-out values", "standoff": 2}
            axis["title"]["font"] = {"size": 11}
    layout = {"xaxis": axis, "yaxis": SHARES}
    if any(missing := variable.missing()):
        blank = {"x": ["missing"], "xaxis": "x2", "hovertemplate": "%{y:.1%}"}
        traces += [_bars(side, names, y=[missing[side]], **blank) for side in (0, 1)]
        axis["domain"] = [0, 0.82]
        layout["xaxis2"] = {"domain": [0.87, 0.99], "anchor": "y", "fixedrange": True}
    return new_figure(*traces, **layout)


def _edges(sides: tuple[FloatArray, FloatArray], distinct: FloatArray) -> FloatArray:
    """Even bins over both tables' bulk. Whole numbers get whole bins, which avoids a comb."""
    filled = [side for side in sides if len(side)]
    ends = ((0.02, "higher"), (0.98, "lower"))
    bulk = np.array([np.quantile(side, q, method=inward) for side in filled for q, inward in ends])
    lower, upper = bulk.min(), bulk.max()
    reach = (upper - lower) / 2 or np.inf
    low, high = max(distinct[0], lower - reach), min(distinct[-1], upper + reach)
    bins = int(np.clip(3.2 * min(map(len, filled)) ** (1 / 3), FEWEST_BINS, MOST_BINS))
    if (distinct == np.rint(distinct)).all() and max(-low, high) < 2**50:
        width = np.ceil((high - low + 1) / bins)
        return np.floor(low) - 0.5 + width * np.arange((high - np.floor(low)) // width + 2)
    return np.linspace(low, high, bins + 1)


def _steps(
    side: int, names: Names, values: FloatArray, edges: FloatArray, rows: int
) -> dict[str, Any]:
    bins = np.searchsorted(edges[1:-1], values, "right")
    shares = np.bincount(bins, minlength=len(edges) - 1) / rows
    return {
        "type": "scatter",
        "mode": "lines",
        "name": escape(names[side]),
        "x": np.repeat(edges, 2),
        "y": np.pad(np.repeat(shares, 2), 1),
        "line": {"color": COLORS[side], "width": 1.8, "dash": ("solid", "4px,2px")[side]},
        "fill": "tozeroy",
        "fillcolor": translucent(COLORS[side], 0.25),
        "hovertemplate": "%{y:.1%}",
    }
