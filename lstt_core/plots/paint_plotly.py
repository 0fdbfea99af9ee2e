"""A chart as a Plotly figure. All of its text may be a user's, and is escaped here."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from lstt_core.plots.marks import Axis, Chart, Mark
from lstt_core.plots.ratio import ratio_figure
from lstt_core.plots.style import escape, marker, new_figure, translucent


def to_figure(chart: Chart, legend: bool = False) -> go.Figure:
    """Long names would make a legend tall, so it is left to whatever stands around the figure."""
    if chart.surface is not None:
        axes = {"xaxis": chart.x, "yaxis": chart.y}
        ticks = {name: _ticks(axis) for name, axis in axes.items()}
        return ratio_figure(chart.surface).update_layout(ticks)
    figure = new_figure(
        *map(_trace, chart.marks),
        xaxis=_axis(chart.x),
        yaxis=_axis(chart.y) | {"ticklabelstandoff": 4},
        barmode="overlay",
        showlegend=legend,
        dragmode=False,
        hovermode="closest",
        height=chart.height,
        margin={"t": 28 if legend or chart.rules else 8, "l": 2},
    )
    for rule in chart.rules:
        upright = {"x0": rule.x, "yref": "paper", "y0": 0, "y1": rule.height}
        line = {"color": rule.color, "dash": "dash"} if rule.dashed else {"color": rule.color}
        figure.add_shape(type="line", x1=rule.x, line=line, **upright)
        if rule.shades:
            shade = {"fillcolor": translucent(rule.color, 0.1), "line_width": 0, "layer": "below"}
            figure.add_shape(type="rect", x1=chart.x.range[1], **upright, **shade)
        anchor = "right" if rule.x > np.mean(chart.x.range) else "left"
        place = {"x": rule.x, "y": rule.height, "yref": "paper", "xanchor": anchor}
        figure.add_annotation(text=escape(rule.label), yanchor="bottom", showarrow=False, **place)
    return figure


def on_paper(chart: Chart, title: str = "") -> go.Figure:
    """For a notebook, where no card gives the name and the key, and text is dark in any theme."""
    figure = to_figure(chart, legend=True).update_layout(paper_bgcolor="white")
    heading = {"title": {"text": escape(title), "x": 0.01}, "margin": {"t": 80}}
    return figure.update_layout(heading if title else {})


def _ticks(axis: Axis) -> dict[str, Any]:
    labels = list(map(escape, axis.ticks.values()))
    return {"tickvals": list(axis.ticks), "ticktext": labels} if labels else {}


def _axis(axis: Axis) -> dict[str, Any]:
    title = {"text": escape(axis.title), "standoff": 4, "font": {"size": 12}}
    shown = {"showgrid": axis.grid, "showticklabels": bool(axis.ticks)}
    return {"range": axis.range, "title": title, "fixedrange": True} | shown | _ticks(axis)


def _trace(mark: Mark) -> dict[str, Any]:
    colors = mark.colors
    fills = list(map(translucent, colors, np.broadcast_to(mark.opacity, len(colors))))
    trace = {
        "x": np.asarray(mark.x, float),
        "y": np.asarray(mark.y, float),
        "name": escape(mark.name),
        "showlegend": bool(mark.name),
        "text": list(map(escape, mark.labels)) or None,
        "hovertext": [escape(text).replace("\n", "<br>") for text in mark.hover] or None,
        "hoverinfo": "text" if mark.hover else "skip",
        "customdata": list(mark.picks) or None,
    }
    if mark.shape in ("bars", "lying bars"):
        is_lying, style = mark.shape == "lying bars", dict[str, Any](color=fills, line_width=0)
        if mark.side:
            stripes = {"fgcolor": colors[0], "bgcolor": translucent(colors[0], 0.35)}
            style["pattern"] = {"shape": "/", "size": 5, **stripes}
        place = {"textposition": "outside" if is_lying else "inside", "insidetextanchor": "middle"}
        bars: dict[str, Any] = {
            "type": "bar",
            "orientation": "hv"[not is_lying],
            "cliponaxis": False,
        }
        # A click must not fade the other bars.
        bars["unselected"] = {"marker": {"opacity": 1}}
        return trace | bars | place | {"width": mark.size, "base": mark.base, "marker": style}
    if mark.shape == "words":
        return trace | {"mode": "text", "textposition": "middle left", "textfont": {"size": 12}}
    if mark.shape == "dots":
        style = {"symbol": list(mark.symbols) or "circle", "size": mark.size}
        if mark.side is not None:
            style = marker(mark.side, np.asarray(mark.size))
        # Neighbours take turns, so that their labels do not run into each other.
        turns = [("bottom center", "top center")[i % 2] for i in range(len(mark.labels))]
        labels = {"textposition": turns or None, "textfont": {"color": colors}, "cliponaxis": False}
        dots = {"mode": "markers+text" if turns else "markers", "marker": style | {"color": fills}}
        return trace | dots | (labels if turns else {})
    line = {"color": colors[0], "width": mark.size, "dash": "4px,2px" if mark.side else "solid"}
    area = {"fill": "tozeroy", "fillcolor": fills[0]} if mark.shape == "area" else {}
    return trace | {"mode": "lines", "line": line} | area
