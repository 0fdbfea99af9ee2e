"""A column's change as its study design sees it."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from lstt_core.base.wording import printable
from lstt_core.comparison.report.plots.axes import bin_edges, level_labels, ticks
from lstt_core.comparison.search.by_design import Steps, Strata, UnitMeans
from lstt_core.comparison.search.changes import Names
from lstt_core.plots.plane import some_rows
from lstt_core.plots.style import NEUTRAL, P_COLOR, Q_COLOR, escape, marker, new_figure, translucent
from lstt_core.samples.variables import SECONDS_A_DAY, Variable

MOST_UNITS = 200
FIXED = {"fixedrange": True, "showgrid": False}


def steps_figure(steps: Steps, variable: Variable, names: Names) -> go.Figure:
    """A histogram of the changes. Each bar has the colour of the table that is higher there."""
    values = steps.values / (SECONDS_A_DAY if variable.is_date else 1)
    distinct = np.unique(np.append(values, 0.0))
    width = np.diff(bin_edges((values, values), distinct))[0]
    low, high = bin_edges((values, values), distinct)[[0, -1]]
    # One bar is centred on 0, so that "no change" has a place of its own.
    places, counts = np.unique(np.rint(np.clip(values, low, high) / width), return_counts=True)
    colors = [translucent((P_COLOR, NEUTRAL, Q_COLOR)[int(np.sign(p)) + 1], 0.8) for p in places]
    bars = {"type": "bar", "x": places * width, "y": counts, "width": 0.9 * width}
    bars |= {"marker": {"color": colors}, "hovertemplate": f"%{{y}} {steps.unit}s<extra></extra>"}
    unit = " (days)" if variable.is_date else f" ({variable.unit})" if variable.unit else ""
    zero = {"zeroline": True, "zerolinecolor": NEUTRAL, "rangemode": "tozero"}
    title = _title(f"{names[1]} less {names[0]}, in each {steps.unit}{unit}")
    return new_figure(bars, xaxis=FIXED | zero | title, yaxis={"fixedrange": True, "nticks": 4})


def unit_means_figure(means: UnitMeans, variable: Variable, names: Names) -> go.Figure:
    """One dot for each cluster or block: these, and not the rows, are the evidence."""
    jitter, dots = np.random.default_rng(0), []
    for side, values in enumerate((means.a, means.b)):
        shown = values[some_rows(len(values), MOST_UNITS)]
        dots.append(_dots(side, names, shown, -side + jitter.uniform(-0.28, 0.28, len(shown)), 7))
    both = np.concatenate([means.a, means.b])
    across = FIXED | ticks(variable, (np.nanmin(both), np.nanmax(both)))
    rows = {"visible": False, "range": (-1.6, 0.6), "fixedrange": True}
    return new_figure(*dots, xaxis=across | _title(f"the mean of each {means.unit}"), yaxis=rows)


def strata_figure(strata: Strata, variable: Variable, names: Names) -> go.Figure:
    """The crude gap above the adjusted one, and below them the strata that make the difference."""
    places = -np.arange(len(strata.labels)) - 0.5 * (np.arange(len(strata.labels)) > 1)
    joins = {
        "mode": "lines",
        "x": np.column_stack([strata.means, np.full(len(places), np.nan)]).ravel(),
        "y": np.repeat(places, 3),
        "line": {"color": NEUTRAL, "width": 1.5},
        "hoverinfo": "skip",
    }
    sizes = np.where(np.arange(len(places)) < 2, 10, 7)
    dots = [_dots(side, names, strata.means[:, side], places, sizes) for side in (0, 1)]
    if strata.level is None:
        across = ticks(variable, (np.nanmin(strata.means), np.nanmax(strata.means))) | _title(
            "mean"
        )
    else:
        across = {"tickformat": "~%"} | _title(f"share of {strata.level}")
    labels = [
        f"<b>{text}</b>" if row < 2 else text
        for row, text in enumerate(level_labels(strata.labels))
    ]
    rows = {"tickvals": places, "ticktext": labels, "tickfont": {"size": 11}}
    rows["range"] = (places[-1] - 0.6, 0.6)
    return new_figure(joins, *dots, xaxis={"fixedrange": True} | across, yaxis=FIXED | rows)


def _dots(side: int, names: Names, x: Any, y: Any, size: Any) -> dict[str, Any]:
    trace = {"mode": "markers", "x": x, "y": y, "name": escape(names[side]), "hoverinfo": "x+name"}
    return trace | {"marker": marker(side, size)}


def _title(text: str) -> dict[str, Any]:
    return {"title": {"text": escape(printable(text, 56)), "standoff": 2, "font": {"size": 11}}}
