"""The animated histogram beside a figure, as one HTML file that plays offline."""

import json

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.null import null_axes
from lstt_core.plots.playback.script import SCRIPTS, PlayerOptions, asset, chunk, configuration
from lstt_core.plots.style import CONFIG


def slide(run: PermutationRun, options: PlayerOptions, figure: go.Figure, title: str) -> str:
    """The run must have all its shuffles."""
    total = options.total
    axes = null_axes(run.null[:total], run.observed, total)
    template = jinja2.Environment(autoescape=True).from_string(asset("slide.html"))
    return template.render(
        title=title,
        markup=asset("player.html"),
        style=asset("player.css"),
        script=asset(*SCRIPTS),
        plotly=get_plotlyjs(),
        config=configuration(run, options),
        frames=chunk(run, axes, 0, total, total, options.level),
        figure={**json.loads(figure.to_json()), "config": CONFIG},
    )
