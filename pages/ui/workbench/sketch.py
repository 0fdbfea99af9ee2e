"""The ratio's contour and the cross-validation map, drawn without Plotly.

These two are redrawn at every change on the home screen. Loading Plotly would double the wait for
the first picture, and its charts flicker on each update. The numbers and colours are those of
`lstt_core.plots`, which still draws everything that is exported.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from lstt_core.plots.cv import Cell, loss_table
from lstt_core.plots.field import SCALE_LABELS, SUPPORTED, Field, color_scale, image_uri
from lstt_core.plots.playback.script import asset
from lstt_core.plots.style import P_COLOR, Q_COLOR
from lstt_core.ratio.density_ratio import DensityRatio
from pages.ui.common.component import mount, source

_CONTOUR = {
    "css": source("workbench/contour.css"),
    "js": asset("svg.js") + source("workbench/contour.js"),
}
_CV_MAP = {
    "css": source("workbench/cv_map.css"),
    "js": asset("svg.js") + source("workbench/cv_map.js"),
}


def contour_data(
    field: Field, labels: tuple[str, ...], names: tuple[str, str], reverse: bool = False
) -> dict[str, Any]:
    low, high = np.array(field.extent).T
    data = {
        "labels": labels,
        "names": names,
        "colors": [P_COLOR, Q_COLOR],
        "extent": field.extent,
        "remark": field.remark,
        # As shares of each axis.
        "sides": [np.round((side - low) / (high - low), 4).tolist() for side in field.sides],
    }
    if field.values is None:
        return data
    values = np.round(np.clip(field.values, -1e9, 1e9), 3).astype(object)
    return data | {
        "values": np.where(field.support > SUPPORTED, values, np.array(None)).tolist(),
        "image": image_uri(field.values, field.support, reverse),
        "scale": [color for _, color in color_scale(reverse)],
        "scaleLabels": SCALE_LABELS,
    }


def show_contour(data: dict[str, Any], key: str, title: str) -> None:
    """Its height is the CSS variable --picture-height."""
    mount("contour", _CONTOUR, key=key, data=data | {"title": title})


def show_cv_map(
    ratio: DensityRatio, absolute: bool, preview: Cell | None, on_click: Callable[[Cell], None]
) -> None:
    table = loss_table(ratio, absolute)

    def receive() -> None:
        clicked = st.session_state["cv-map"].get("cell")
        for cell in np.ndindex(len(table.sigmas), len(table.lams)):
            if clicked == list(cell):
                on_click((cell[0], cell[1]))

    data = {**vars(table), "chosen": ratio.cell, "preview": preview}
    mount("cv_map", _CV_MAP, key="cv-map", data=data, on_cell_change=receive)
