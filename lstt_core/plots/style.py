"""What all figures share. The colours read on light and dark pages, so no figure needs a theme."""

import html
from typing import Any

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from lstt_core.plots.marks import ACCENT, P_COLOR, Q_COLOR

GRID_COLOR = "rgba(135,147,161,0.18)"
TRANSPARENT = "rgba(0,0,0,0)"

# The logo is a link to another host.
CONFIG: dict[str, Any] = {"displaylogo": False, "displayModeBar": False, "responsive": True}


def escape(text: object) -> str:
    """A user's text for a title, name or hover label, where Plotly reads tags and `%{x}`."""
    # A pair of dollar signs would start a formula wherever MathJax is loaded.
    return html.escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def translucent(color: str, opacity: float) -> str:
    return "rgba({},{},{},{:.3g})".format(*hex_to_rgb(color), opacity)


def marker(side: int, size: Any = 6) -> dict[str, Any]:
    """The marker of P (side 0) or Q (side 1)."""
    return {
        "color": (P_COLOR, Q_COLOR)[side],
        "symbol": ("circle", "triangle-up")[side],
        # A triangle looks smaller than a circle of the same size.
        "size": size * (1, 1.2)[side],
        "line": {"color": "rgba(255,255,255,0.85)", "width": 0.6},
    }


def new_figure(*traces: Any, **layout: Any) -> go.Figure:
    """A figure with our layout. Keywords are Plotly's, and override it."""
    axis = {"gridcolor": GRID_COLOR, "zeroline": False, "automargin": True}
    defaults = {
        # Plotly's own template takes longer to copy than most of our figures take to build.
        "template": {"layout": {"colorway": [ACCENT]}},
        "paper_bgcolor": TRANSPARENT,
        "plot_bgcolor": TRANSPARENT,
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8, "pad": 0},
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
        "xaxis": axis,
        "yaxis": axis,
    }
    return go.Figure(list(traces), defaults).update_layout(layout)


def enlarged(figure: go.Figure) -> go.Figure:
    """A copy with type and markers for a projector."""
    font = {"size": 20}
    axis = {"tickfont": font, "title": {"font": font}}
    copy = go.Figure(figure).update_layout(xaxis=axis, yaxis=axis, legend={"font": font})
    for trace in copy.select_traces({"type": "scatter"}):
        if trace.marker.size:
            trace.marker.size *= 1.7
        if trace.marker.showscale:
            trace.marker.colorbar.update(tickfont=font, thickness=16)
    return copy
