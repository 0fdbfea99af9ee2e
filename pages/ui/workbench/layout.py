"""The places on the workbench's screen, which are filled as their contents become known."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


class Layout:
    def __init__(self, drawing: bool, talk: bool) -> None:
        st.html(Path(__file__).with_name("workbench.css"))
        self.talk = talk
        self.notes = st.container()
        self.toolbar = st.container(key="toolbar")
        self.pad: DeltaGenerator | None = None
        self._fixed: list[DeltaGenerator] = []
        if talk:
            self.watch, picture = st.container(key="panels").columns(2, gap="large")
            self._fixed = [picture]
        elif drawing:
            # The pad must not move under the pointer when a result appears. So it comes before
            # the histogram, and the toolbar's line is held from the start.
            self.toolbar.space(1)
            self.pad, *self._fixed = st.container(key="panels").columns(3, gap="medium")
            self.watch = st.container()
        else:
            self.watch, self._panels = st.container(), st.container(key="panels")

    def panels(self, truth: bool, cv_map: bool) -> list[DeltaGenerator]:
        """Places for pictures, the ratio's first. Talk mode has room for that one alone."""
        widths = [3, 2] if cv_map and not truth else 1 + truth + cv_map
        return self._fixed or list(self._panels.columns(widths, gap="medium"))
