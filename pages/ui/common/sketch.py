"""The cross-validation map by itself. Plotly would flicker at each click."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from lstt_core.plots.cv import Cell, loss_table
from lstt_core.ratio.density_ratio import FittedRatio
from pages.ui.common.component import mount


def show_cv_map(
    ratio: FittedRatio, absolute: bool, preview: Cell | None, on_click: Callable[[Cell], None]
) -> None:
    def receive() -> None:
        clicked = st.session_state["cv-map"].get("cell")
        for cell in np.ndindex(len(ratio.sigma_grid), len(ratio.lam_grid)):
            if clicked == list(cell):
                on_click((cell[0], cell[1]))

    data = loss_table(ratio, absolute) | {"preview": preview}
    mount("common/cv_map", "cv_map", key="cv-map", data=data, on_cell_change=receive)
