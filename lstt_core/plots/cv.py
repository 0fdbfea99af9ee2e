"""The cross-validation map: the held-out loss of every (σ, λ)."""

from dataclasses import dataclass

import plotly.graph_objects as go

from lstt_core.plots.style import ACCENT, new_figure, translucent
from lstt_core.ratio.density_ratio import DensityRatio

Cell = tuple[int, int]
# With more columns than this, the losses do not fit in the cells.
LABELLED_COLUMNS = 6


@dataclass(frozen=True)
class LossTable:
    """The map's words and shades. The nested lists are indexed [σ][λ]."""

    titles: tuple[str, str]
    sigmas: list[str]
    lams: list[str]
    losses: list[list[str]]
    details: list[list[str]]
    shades: list[list[float]]
    labelled: bool


def loss_table(ratio: DensityRatio, absolute: bool = False) -> LossTable:
    """σ is in median distances, or with `absolute` in the units the kernel sees."""
    if (scores := ratio.cv_scores) is None:
        raise ValueError("A grid of one cell has no cross-validation map.")
    widths = ratio.sigma_grid if absolute else ratio.sigma_grid / ratio.median_distance
    sigmas, lams = ([f"{value:.3g}" for value in grid] for grid in (widths, ratio.lam_grid))
    # Losses can span orders of magnitude, so the shade shows the share of cells that are worse.
    worse = (scores[..., None] < scores.ravel()).mean(axis=-1)
    return LossTable(
        titles=("kernel width σ" if absolute else "kernel width σ (× median)", "penalty λ"),
        sigmas=sigmas,
        lams=lams,
        losses=[[_short(loss) for loss in row] for row in scores],
        details=[
            [f"σ {sigma}, λ {lam}: loss {loss:.4g}" for lam, loss in zip(lams, row, strict=True)]
            for sigma, row in zip(sigmas, scores, strict=True)
        ],
        shades=(0.06 + 0.46 * worse**2).tolist(),
        labelled=len(sigmas) <= LABELLED_COLUMNS,
    )


def cv_figure(ratio: DensityRatio, absolute: bool = False) -> go.Figure:
    """σ across and λ up, with the chosen cell framed."""
    table = loss_table(ratio, absolute)
    tiles = {
        "type": "heatmap",
        "z": list(zip(*table.shades, strict=True)),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [(0, translucent(ACCENT, 0)), (1, translucent(ACCENT, 1))],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    texts = [
        {"x": i, "y": j, "text": loss, "showarrow": False, "font": {"size": 11}}
        for i, row in enumerate(table.losses if table.labelled else [])
        for j, loss in enumerate(row)
    ]
    x, y = ratio.cell
    box = {"x0": x - 0.47, "x1": x + 0.47, "y0": y - 0.47, "y1": y + 0.47}
    frame = {"type": "rect", **box, "line": {"color": ACCENT, "width": 3.5}, "name": "chosen"}
    return new_figure(
        tiles,
        shapes=[{**frame, "showlegend": True}],
        annotations=texts,
        showlegend=True,
        xaxis=_axis(table.titles[0], table.sigmas),
        yaxis=_axis(table.titles[1], table.lams),
    )


def _short(loss: float) -> str:
    form = ".2f" if abs(loss) < 100 else ".0f" if abs(loss) < 1e5 else ".0e"
    return format(loss, form).replace("-", "−")


def _axis(title: str, ticks: list[str]) -> dict[str, object]:
    return {
        "title": {"text": title, "standoff": 6},
        "tickvals": list(range(len(ticks))),
        "ticktext": ticks,
        "range": (-0.52, len(ticks) - 0.48),
        "showgrid": False,
        "fixedrange": True,
    }
