"""The running example's ratio: true, estimated, and summed up as PE."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.divergence import Reading
from lstt_core.lesson.example import AXIS, truth
from lstt_core.lesson.fitting import Fit
from lstt_core.lesson.plots.parts import (
    Trace,
    density_traces,
    dots,
    gapped,
    line,
    position_axis,
    still_figure,
)
from lstt_core.plots.marks import ACCENT, NEUTRAL, P_COLOR, Q_COLOR
from lstt_core.plots.style import GRID_COLOR, marker, translucent
from lstt_core.samples.samples import Samples

# Ratios are drawn on one fixed scale, so that the picture holds still while a slider moves.
RATIO_TOP = 4.0
RATIO_BOTTOM = -1.0
FAINT = translucent(ACCENT, 0.6)


def ratio_idea_figure(p: FloatArray, q: FloatArray) -> go.Figure:
    """The densities above, and their ratio below on the same axis."""
    above = [{**trace, "yaxis": "y2"} for trace in density_traces(p, q)]
    return still_figure(
        *above,
        *_gap(p / q),
        line(p / q, "ratio r = p/q", NEUTRAL, 3),
        xaxis=position_axis(),
        yaxis={"domain": (0, 0.5), "range": (0, 3.3), "dtick": 1, "title": "ratio"},
        yaxis2={
            "domain": (0.57, 1),
            "range": (0, 0.68),
            "title": "density",
            "gridcolor": GRID_COLOR,
            "zeroline": False,
            "dtick": 0.2,
        },
    )


def estimate_figure(positions: FloatArray, estimate: FloatArray) -> go.Figure:
    """An estimate at new rows, against the true curve. Values off the scale stand at its edge."""
    beyond = estimate > RATIO_TOP
    heights = np.where(beyond, RATIO_TOP - 0.08, np.maximum(estimate, RATIO_BOTTOM))
    off = f"{beyond.sum()} off the scale"
    return still_figure(
        dots(positions[~beyond], heights[~beyond], "estimate", color=FAINT, size=5),
        dots(positions[beyond], heights[beyond], off, color=ACCENT, size=8, symbol="x"),
        _true_ratio(),
        xaxis=position_axis("first column"),
        yaxis=_ratio_axis(RATIO_BOTTOM / 2),
    )


def bumps_figure(fit: Fit) -> go.Figure:
    """Each weighted bump, their sum, and the truth."""
    terms = fit.bumps
    x, y = gapped(np.broadcast_to(AXIS, terms.shape)), gapped(terms)
    bumps = line(y, "weighted bumps", FAINT, 1, x=x)
    total = line(terms.sum(axis=0), "their sum, the fit", ACCENT, 3.5)
    return _over_samples(fit.samples, bumps, total, _true_ratio())


def choice_figure(chosen: Fit, preview: Fit) -> go.Figure:
    """The fit that cross-validation chose, and the one from another cell."""
    return _over_samples(
        chosen.samples,
        line(preview.ratio(AXIS), "preview", translucent(ACCENT, 0.8), 1.3),
        line(chosen.ratio(AXIS), "chosen", ACCENT, 3.5),
        _true_ratio(),
    )


def gap_figure(reading: Reading) -> go.Figure:
    """The fit, shaded where it departs from 1."""
    fitted = reading.ratio(AXIS)
    curves = (line(fitted, "fit", ACCENT, 3.5), _true_ratio(reading.effect))
    return _over_samples(reading.samples, *_gap(fitted), *curves, bottom=-0.4)


def divergence_figure(readings: Sequence[Reading], current: Reading) -> go.Figure:
    """The estimated and the true PE at every effect size, with the current one ringed."""
    effects = [reading.effect for reading in readings]
    estimates = [reading.ratio.divergence for reading in readings]
    ring: dict[str, Any] = {"symbol": "circle-open", "size": 19, "line": {"width": 2.5}}
    return still_figure(
        dots(effects, estimates, "estimate", size=7),
        line([reading.true for reading in readings], "true PE", NEUTRAL, 2.5, "dash", x=effects),
        dots([current.effect], [current.ratio.divergence], "", **ring),
        xaxis={"title": "how far P is from Q", "showgrid": False, "range": (-0.1, 1.6)},
        yaxis={"title": "PE", "range": (min(0, *estimates) - 0.05, max(0.7, *estimates) + 0.05)},
    )


def _over_samples(samples: Samples, *curves: Trace, bottom: float = RATIO_BOTTOM) -> go.Figure:
    """Curves on the ratio's scale, above a strip that holds the rows."""
    jitter = np.random.default_rng(0)
    strips = [
        dots(rows[:, 0], jitter.uniform(0.2, 0.8, len(rows)) - side, "PQ"[side], **marker(side))
        for side, rows in enumerate((samples.x, samples.y))
    ]
    return still_figure(
        *curves,
        *({**strip, "yaxis": "y2"} for strip in strips),
        xaxis={**position_axis(), "anchor": "y2"},
        yaxis={**_ratio_axis(bottom), "domain": (0.17, 1)},
        yaxis2={"domain": (0, 0.15), "range": (-1, 1), "visible": False},
    )


def _gap(ratio: FloatArray) -> list[Trace]:
    """Shading between a ratio and 1, in the colour of the side that is more common there."""
    one = line([1, 1], "", NEUTRAL, 1, x=AXIS[[0, -1]])
    traces = []
    for edge, color in ((np.maximum(ratio, 1), P_COLOR), (np.minimum(ratio, 1), Q_COLOR)):
        shade = translucent(color, 0.25)
        traces += [one, line(edge, "", color, 0, fill="tonexty", fillcolor=shade)]
    return traces


def _true_ratio(effect: float | None = None) -> Trace:
    return line(truth(effect)[2], "true ratio", NEUTRAL, 2.5, "dash")


def _ratio_axis(bottom: float) -> dict[str, Any]:
    return {"title": {"text": "ratio", "standoff": 6}, "range": (bottom, RATIO_TOP), "dtick": 1}
