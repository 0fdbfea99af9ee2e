"""The animated histogram beside a figure, as one HTML file that plays offline."""

import plotly.graph_objects as go

from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.null import null_axes
from lstt_core.plots.offline import render
from lstt_core.plots.playback.script import SCRIPTS, PlayerOptions, asset, chunk, configuration


def slide(run: PermutationRun, options: PlayerOptions, figure: go.Figure, title: str) -> str:
    """The run must have all its shuffles."""
    total = options.total
    axes = null_axes(run.null[:total], run.observed, total)
    return render(
        "plots/playback/slide.html",
        title=title,
        markup=asset("player.html"),
        style=asset("player.css"),
        script=asset(*SCRIPTS),
        config=configuration(run, options),
        frames=chunk(run, axes, 0, total, total, options.level),
        figure=figure,
    )
