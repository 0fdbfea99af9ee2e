"""The cross-validation map: the held-out loss of every (σ, λ)."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from lstt_core.arrays import FloatArray
from lstt_core.plots.style import ACCENT, NEUTRAL, TRANSPARENT, new_figure, translucent
from lstt_core.ratio.density_ratio import DensityRatio

Cell = tuple[int, int]
LABELLED_COLUMNS = 6


def cv_figure(
    ratio: DensityRatio, preview: Cell | None = None, absolute: bool = False
) -> go.Figure:
    """σ across and λ up, the chosen cell framed. A clicked point's (x, y) is its cell.

    σ is labelled in median distances, or with `absolute` in the units the kernel sees.
    """
    if ratio.cv_scores is None:
        raise ValueError("A grid of one cell has no cross-validation map.")
    scores = ratio.cv_scores
    sigmas = ratio.sigma_grid if absolute else ratio.sigma_grid / ratio.median_distance
    across, up = np.indices(scores.shape).reshape(2, -1)
    # Losses can span orders of magnitude, so the shade shows the share of cells that are worse.
    merit = (scores[..., None] < scores.ravel()).mean(axis=-1) ** 2
    tiles = {
        "type": "heatmap",
        "z": merit.T,
        "zmin": 0,
        "zmax": 1,
        "colorscale": [(0, translucent(ACCENT, 0.06)), (1, translucent(ACCENT, 0.55))],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    # A heatmap reports no clicks, so unseen points stand on its cells.
    targets = {
        "type": "scatter",
        "mode": "markers",
        "x": across.tolist(),
        "y": up.tolist(),
        "marker": {"color": TRANSPARENT, "size": 24, "symbol": "square"},
        "hovertext": [
            f"σ {sigmas[i]:.3g}, λ {ratio.lam_grid[j]:.3g}<br>held-out loss {scores[i, j]:.4g}"
            for i, j in zip(across, up, strict=True)
        ],
        "hoverinfo": "text",
        "hoverlabel": {"bordercolor": NEUTRAL},
    }
    texts = [
        {"x": i, "y": j, "text": _loss(scores[i, j], (i, j) == ratio.cell), "showarrow": False}
        for i, j in zip(across.tolist(), up.tolist(), strict=True)
        if len(sigmas) <= LABELLED_COLUMNS
    ]
    frames = [_frame(ratio.cell, "chosen", {"color": ACCENT, "width": 3.5})]
    if preview is not None:
        frames.append(_frame(preview, "preview", {"color": NEUTRAL, "width": 3, "dash": "dot"}))
    return new_figure(
        {**tiles, "showlegend": False},
        {**targets, "showlegend": False},
        shapes=frames,
        annotations=[{**text, "font": {"size": 11}} for text in texts],
        showlegend=True,
        legend={"itemclick": False, "itemdoubleclick": False},
        hovermode="closest",
        hoverdistance=60,
        xaxis=_axis("kernel width σ" if absolute else "kernel width σ (× median)", sigmas),
        yaxis=_axis("penalty λ", ratio.lam_grid),
    )


def _loss(value: float, chosen: bool) -> str:
    text = (f"{value:.2f}" if abs(value) < 100 else f"{value:.0e}").replace("-", "−")
    return f"<b>{text}</b>" if chosen else text


def _frame(cell: Cell, name: str, line: dict[str, Any]) -> dict[str, Any]:
    x, y = cell
    box = {"x0": x - 0.47, "x1": x + 0.47, "y0": y - 0.47, "y1": y + 0.47}
    return {"type": "rect", **box, "line": line, "name": name, "showlegend": True}


def _axis(title: str, values: FloatArray) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6},
        "tickvals": list(range(len(values))),
        "ticktext": [f"{value:.3g}" for value in values],
        "range": (-0.52, len(values) - 0.48),
        "showgrid": False,
        "fixedrange": True,
    }
