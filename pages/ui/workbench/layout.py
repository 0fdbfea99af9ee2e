"""The places on the workbench's screen, which are filled as their contents become known."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


class Layout:
    def __init__(self, drawing: bool, talk: bool) -> None:
        st.html(Path(__file__).with_name("workbench.css"))
        self.talk = talk
        self.notes = st.container()
        toolbar = st.container(
            key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"
        )
        self.summary = toolbar.container(key="summary", width="stretch")
        self.tools = toolbar.container(horizontal=True, wrap=False, width="content")
        self.pad: DeltaGenerator | None = None
        if drawing and not talk:
            # The pad must not move under the pointer when a result appears, so the toolbar's
            # line is held from the start.
            self.summary.space(1)
            self.pad, self.watch = st.container(key="panels").columns([1, 2], gap="medium")
        else:
            self.watch = st.container()
