"""The classic test's cost against the number of rows."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from lstt_core.base.work import UNITS
from lstt_core.lesson import cost
from lstt_core.lesson.plots.parts import dots, line, still_figure
from lstt_core.plots.marks import ACCENT, NEUTRAL


def cost_figure(sizes: Sequence[int], rows: int) -> go.Figure:
    """Time against rows on log axes, with all rows as centres and with a fixed number."""
    models = (
        ("a bump on every row of P", None, NEUTRAL, "dash"),
        (f"{cost.CENTERS} bumps", cost.CENTERS, ACCENT, "solid"),
    )
    traces = []
    for name, centers, color, dash in models:
        seconds = cost.seconds([*sizes, rows], centers)
        traces.append(line(seconds[:-1], name, color, 3, dash, x=sizes))
        traces.append(dots([rows], seconds[-1:], "", color=color, size=13))
    ticks = {f"1 {name}": seconds for name, seconds in UNITS}
    decades = [size for size in sizes if np.log10(size).is_integer()]
    return still_figure(
        *traces,
        xaxis={
            "type": "log",
            "title": "rows in each sample",
            "tickvals": decades,
            "tickformat": ",",
            "range": np.log10([0.8 * sizes[0], 1.4 * sizes[-1]]),
            "showgrid": False,
        },
        yaxis={"type": "log", "tickvals": list(ticks.values()), "ticktext": list(ticks)},
    )
