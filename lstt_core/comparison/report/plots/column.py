"""One column in both tables, overlaid."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import printable
from lstt_core.comparison.report.plots.axes import (
    COLORS,
    LOG_AXIS,
    MOST_BARS,
    bin_count,
    bin_edges,
    is_long_tailed,
    level_labels,
    line,
    ticks,
)
from lstt_core.comparison.search.changes import Names
from lstt_core.phrasebook import formats
from lstt_core.plots.style import escape, new_figure, translucent
from lstt_core.samples.variables import Variable

SHARES = {"tickformat": "~%", "nticks": 5, "rangemode": "tozero", "fixedrange": True}


def level_bars(variable: Variable, names: Names) -> go.Figure:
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
    rows = {"tickvals": places, "ticktext": level_labels(levels), "autorange": "reversed"}
    rows |= {"showgrid": False, "fixedrange": True}
    return new_figure(*bars, xaxis=SHARES, yaxis=rows, bargap=0.3)


def histograms(variable: Variable, names: Names) -> go.Figure:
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
        if is_long_tailed(variable):
            edges = np.geomspace(distinct[0], distinct[-1], bin_count(sides) + 1)
            axis |= LOG_AXIS | _remark("log scale")
        else:
            edges = bin_edges(sides, distinct)
        traces = [_steps(side, names, sides[side], edges, sizes[side]) for side in (0, 1)]
        axis |= ticks(variable, edges[[0, -1]])
        if variable.unit:
            axis["ticksuffix"] = f" {variable.unit}"
        if distinct[0] < edges[0] or distinct[-1] > edges[-1]:
            axis |= _remark("end bars include far-out values")
    layout = {"xaxis": axis, "yaxis": SHARES}
    if any(missing := variable.missing()):
        blank = {"x": ["missing"], "xaxis": "x2", "hovertemplate": "%{y:.1%}"}
        traces += [_bars(side, names, y=[missing[side]], **blank) for side in (0, 1)]
        axis["domain"] = [0, 0.78]
        layout["xaxis2"] = {"domain": [0.87, 0.99], "anchor": "y", "fixedrange": True}
    return new_figure(*traces, **layout)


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
        "line": line(side, 1.8),
        "fill": "tozeroy",
        "fillcolor": translucent(COLORS[side], 0.25),
        "hovertemplate": "%{y:.1%}",
    }


def _remark(text: str) -> dict[str, Any]:
    return {"title": {"text": text, "standoff": 2, "font": {"size": 11}}}
