"""The places on the workbench's screen, which are filled as their contents become known."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


class Layout:
    def __init__(self, drawing: bool, talk: bool) -> None:
        st.html(Path(__file__).with_name("workbench.css"))
        self.talk = talk
        self.top = st.container()
        self.pad: DeltaGenerator | None = None
        self._fixed: list[DeltaGenerator] = []
        if talk:
            self.watch, picture = st.container(key="panels").columns(2, gap="large")
            self._fixed = [picture]
        elif drawing:
            # The pad comes first, so that it does not move under the pointer when a result appears.
            self.pad, *self._fixed = st.container(key="panels").columns(3)
            self.watch = st.container()
        else:
            self.watch, self._panels = st.container(), st.container(key="panels")

    def panels(self, count: int) -> list[DeltaGenerator]:
        """Places for pictures, the ratio's first. Talk mode has room for that one alone."""
        return self._fixed or list(self._panels.columns({1: 1, 2: [3, 2], 3: 3}[count]))
