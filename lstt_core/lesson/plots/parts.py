"""What the lesson's pictures share."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.example import AXIS
from lstt_core.plots.marks import P_COLOR, Q_COLOR
from lstt_core.plots.style import new_figure, translucent

Trace = dict[str, Any]

TEXT_SIZE = 13
SIDES = (("P", P_COLOR, "solid"), ("Q", Q_COLOR, "dash"))


def line(y: Any, name: str, color: str, width: float, dash: str = "solid", **more: Any) -> Trace:
    """Along `AXIS`, unless `x` is given. A trace without a name is not in the legend."""
    style = {"color": color, "width": width, "dash": dash}
    return {**dots(AXIS, y, name), "mode": "lines", "line": style, **more}


def dots(x: Any, y: Any, name: str, **marker: Any) -> Trace:
    labels = {"name": name, "showlegend": bool(name)}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **labels}


def gapped(rows: FloatArray) -> NDArray[np.float32]:
    """Rows end to end with a gap after each, since one trace draws much faster than many."""
    return np.pad(rows.astype(np.float32), ((0, 0), (0, 1)), constant_values=np.nan).ravel()


def density_traces(p: FloatArray, q: FloatArray) -> list[Trace]:
    return [
        line(density, f"density {name.lower()}", color, 2.5, dash, fill="tozeroy")
        | {"fillcolor": translucent(color, 0.12)}
        for density, (name, color, dash) in zip((p, q), SIDES, strict=True)
    ]


def position_axis(title: str = "measured value") -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 6}, "range": AXIS[[0, -1]], "showgrid": False}


def still_figure(*traces: Trace, **layout: Any) -> go.Figure:
    return still(new_figure(*traces, **layout))


def still(figure: go.Figure) -> go.Figure:
    """No zooming or hiding of traces: a student could lose the picture, or a phone its scroll."""
    legend = {"itemclick": False, "itemdoubleclick": False, "traceorder": "normal"}
    text = {"size": TEXT_SIZE}
    figure.update_layout(dragmode=False, hovermode=False, legend={**legend, "font": text})
    axis = {"fixedrange": True, "tickfont": text}
    return figure.update_xaxes(**axis).update_yaxes(**axis)
