"""Two samples as clouds of points, for the guessing game."""

import numpy as np
import plotly.graph_objects as go

from lstt_core.lesson.guessing import Puzzle
from lstt_core.lesson.plots.parts import SIDES, Trace, still
from lstt_core.plots.field import ratio_field
from lstt_core.plots.ratio import ratio_figure
from lstt_core.plots.style import marker
from lstt_core.samples.samples import Samples

OUTLINED_SHARE = 0.9
# Room for the widest outline, so that the frame does not give the answer away.
LEAST_REACH = 3.3


def clouds_figure(samples: Samples, size: float) -> go.Figure:
    """Both samples in a square frame, with markers of that size."""
    reach = max(1.05 * float(np.abs(samples.pooled).max()), LEAST_REACH)
    figure = ratio_figure(ratio_field(None, samples, extent=((-reach, reach),) * 2))
    for side, (name, _, _) in enumerate(SIDES):
        figure.update_traces(marker=marker(side, size), selector={"name": name})
    # Equal units on both axes, or a round cloud would look stretched.
    square = {"constrain": "domain", "title": None, "showticklabels": False, "ticks": ""}
    figure.update_layout(
        xaxis=square, yaxis={**square, "scaleanchor": "x"}, legend={"x": 0.5, "xanchor": "center"}
    )
    return still(figure)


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
