"""Small pictures that show why each trap works."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.plots.parts import (
    SIDES,
    density_traces,
    dots,
    gapped,
    line,
    position_axis,
    still_figure,
)
from lstt_core.permutation.result import RunResult
from lstt_core.plots.marks import ACCENT, NEUTRAL, P_COLOR, Q_COLOR
from lstt_core.plots.style import marker, translucent


def densities_figure(p: FloatArray, q: FloatArray) -> go.Figure:
    """Two densities along `AXIS`."""
    return still_figure(*density_traces(p, q), xaxis={"showgrid": False}, yaxis={"visible": False})


def nulls_figure(results: Sequence[RunResult], names: Sequence[str]) -> go.Figure:
    """The shuffled PEs of tests that share an observed PE, one row of dots for each test."""
    jitter = np.random.default_rng(0)
    # One far-out value would squeeze the rest, so such values stand at the edge, as arrows.
    edge = 3 * results[0].statistic
    shuffled = [
        dots(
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
    observed = line(heights, "observed PE", ACCENT, 3, x=[results[0].statistic] * 2)
    labels = [f"{name}: p = {r.pvalue:g} " for name, r in zip(names, results, strict=True)]
    title = {"text": "one experiment that falls into the trap", "standoff": 4}
    across = {"title": title, "showgrid": False}
    rows = {"tickvals": -np.arange(len(results)), "ticktext": labels, "range": heights}
    return still_figure(*shuffled, observed, xaxis=across, yaxis=rows)


def visits_figure(visits: FloatArray) -> go.Figure:
    """(groups, people, visits): each person's rows as a joined clump."""
    _, people, count = visits.shape
    places = np.repeat(np.arange(people), count).reshape(people, count)
    traces = [
        line(gapped(np.sort(group)), f"group {name}", translucent(color, 0.5), 2)
        | {
            "mode": "lines+markers",
            "marker": marker(side, 7),
            "x": gapped(places + side * (people + 1)),
        }
        for side, (group, (name, color, _)) in enumerate(zip(visits, SIDES, strict=True))
    ]
    across = {
        "title": {"text": "one clump for each person", "standoff": 4},
        "showticklabels": False,
        "showgrid": False,
    }
    return still_figure(*traces, xaxis=across, yaxis={"title": "value"})


def direction_figure(ratio: FloatArray) -> go.Figure:
    """A ratio along `AXIS`, and the same turned over."""
    curves = line(ratio, "true p/q", P_COLOR, 3), line(1 / ratio, "true q/p", Q_COLOR, 3, "dash")
    heights = {"title": "ratio", "range": (0, 8), "tickvals": [1, 4, 8]}
    return still_figure(*curves, xaxis=position_axis(), yaxis=heights)
