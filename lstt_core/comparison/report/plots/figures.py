"""The picture of a finding, and the map of where two tables differ."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import printable
from lstt_core.comparison.effect.surface import Surface
from lstt_core.comparison.report.plots.axes import (
    line,
    scale,
    ticks,
)
from lstt_core.comparison.report.plots.column import histograms, level_bars
from lstt_core.comparison.report.plots.design import steps_figure, strata_figure, unit_means_figure
from lstt_core.comparison.search.by_design import Steps, Strata, UnitMeans
from lstt_core.comparison.search.changes import Names
from lstt_core.comparison.search.findings import Finding
from lstt_core.numerics.scaling import midranks
from lstt_core.plots.field import ratio_field
from lstt_core.plots.plane import some_rows
from lstt_core.plots.ratio import ratio_figure
from lstt_core.plots.style import escape, marker, new_figure
from lstt_core.samples.variables import Variable

JITTER = 0.28
MOST_LEVELS = 8
MOST_DOTS = 200
TREND_POINTS = 5


def finding_figure(finding: Finding, names: Names) -> go.Figure:
    """Without a legend, which long names would make too tall: the card around it has the key."""
    return _distributions(finding, names).update_layout(
        showlegend=False, margin={"t": 8, "l": 2, "r": 8}, yaxis={"ticklabelstandoff": 4}
    )


def _distributions(finding: Finding, names: Names) -> go.Figure:
    if finding.pair is not None:
        return _relation(finding.pair.first.variable, finding.pair.second.variable, names)
    (variable,), detail = finding.variables, finding.detail
    if isinstance(detail, Steps):
        return steps_figure(detail, variable, names)
    if isinstance(detail, UnitMeans):
        return unit_means_figure(detail, variable, names)
    if isinstance(detail, Strata):
        return strata_figure(detail, variable, names)
    variable = detail or variable
    if variable.levels is not None:
        return level_bars(variable.condensed(MOST_LEVELS), names)
    return histograms(variable, names)


def map_figure(surface: Surface, names: Names) -> go.Figure:
    samples = replace(surface.samples, pooled=_jittered(surface.samples.pooled, surface.axes))
    figure = ratio_figure(ratio_field(surface, samples, names=names))
    for axis, drawn in zip(surface.axes, (figure.layout.xaxis, figure.layout.yaxis), strict=False):
        drawn.update(ticks(axis, drawn.range))
    return figure


def _relation(first: Variable, second: Variable, names: Names) -> go.Figure:
    """Some rows of each table, and a line through the means of all its rows."""
    # A level reads best along the bottom.
    axes = (second, first) if second.levels and not first.levels else (first, second)
    points = np.column_stack([axis.values for axis in axes])
    sides = [rows[~np.isnan(rows).any(axis=1)] for rows in np.split(points, [first.m])]
    dots, lines = [], []
    for side, rows in enumerate(sides):
        x, y = _jittered(rows[some_rows(len(rows), MOST_DOTS)], axes).T
        trace = {"type": "scatter", "name": escape(names[side]), "hoverinfo": "skip"}
        faint = {**marker(side, 5), "opacity": 0.55, "line": None}
        dots.append({**trace, "mode": "markers", "x": x, "y": y, "marker": faint})
        if len(rows):
            x, y = _trend(rows)
            lines.append({**trace, "mode": "lines", "x": x, "y": y, "line": line(side, 3)})
    layout = {}
    for name, axis in zip(("xaxis", "yaxis"), axes, strict=True):
        title = {"text": escape(printable(axis.name, 24)), "standoff": 4, "font": {"size": 12}}
        layout[name] = {"title": title, "showgrid": False, "fixedrange": True, **scale(axis)}
    return new_figure(*dots, *lines, **layout)


def _trend(rows: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The means of x and y in a few ranges of x. Equal values of x stay together."""
    shares = midranks(rows[:, :1])[:, 0]
    _, ranges = np.unique((shares * TREND_POINTS).astype(int), return_inverse=True)
    x, y = (np.bincount(ranges, column) / np.bincount(ranges) for column in rows.T)
    return x, y


def _jittered(points: FloatArray, axes: tuple[Variable, ...]) -> FloatArray:
    """Rows of one level are spread over its band, or they would hide each other."""
    spread = JITTER * np.array([axis.levels is not None for axis in axes])
    return points + np.random.default_rng(0).uniform(-1, 1, points.shape) * spread
