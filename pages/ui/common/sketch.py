"""The ratio's contour and the cross-validation map, drawn without Plotly.

These two are redrawn at every change on the home screen. Loading Plotly would double the wait for
the first picture, and its charts flicker on each update.
"""

from collections.abc import Callable

import numpy as np
import streamlit as st

from lstt_core.plots.cv import Cell, loss_table
from lstt_core.plots.field import SCALE_LABELS, Field, color_scale, image_uri
from lstt_core.plots.style import P_COLOR, Q_COLOR
from lstt_core.ratio.density_ratio import DensityRatio
from pages.ui.common.component import mount


def show_contour(field: Field, key: str, title: str) -> None:
    """Its height is the CSS variable --picture-height."""
    low, high = np.array(field.extent).T
    data = {
        "title": title,
        "labels": field.labels,
        "names": field.names,
        "colors": [P_COLOR, Q_COLOR],
        "extent": field.extent,
        "remark": field.remark,
        # As shares of each axis.
        "sides": [np.round((side - low) / (high - low), 4).tolist() for side in field.sides],
    }
    if field.values is not None:
        data |= {
            "values": np.where(np.isnan(field.seen), np.array(None), field.seen.round(3)).tolist(),
            "image": image_uri(field.values, field.support, field.reverse),
            "scale": [color for _, color in color_scale(field.reverse)],
            "scaleLabels": SCALE_LABELS,
        }
    mount("common/contour", key=key, data=data)


def show_cv_map(
    ratio: DensityRatio, absolute: bool, preview: Cell | None, on_click: Callable[[Cell], None]
) -> None:
    def receive() -> None:
        clicked = st.session_state["cv-map"].get("cell")
        for cell in np.ndindex(len(ratio.sigma_grid), len(ratio.lam_grid)):
            if clicked == list(cell):
                on_click((cell[0], cell[1]))

    data = loss_table(ratio, absolute) | {"preview": preview}
    mount("common/cv_map", "common/cv_drawing.js", key="cv-map", data=data, on_cell_change=receive)
