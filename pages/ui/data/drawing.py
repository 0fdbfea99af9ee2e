"""A pad on which to draw both samples."""

import contextlib

import streamlit as st

from lstt_core.plots.marks import P_COLOR, Q_COLOR
from lstt_core.workbench.sources import MAX_DRAWN, PAD_STEPS, Drawn
from pages.ui.common.component import mount


def draw_samples() -> Drawn:
    drawn = st.session_state.get("drawn", Drawn())
    data = {
        "points": [drawn.p, drawn.q],
        # The pad is ahead of the server while a visitor draws, so it reads `points` only when
        # it is mounted or this number changes.
        "revision": st.session_state.get("drawn-revision", 0),
        "colors": [P_COLOR, Q_COLOR],
        "steps": PAD_STEPS,
        "limit": MAX_DRAWN,
    }
    mount("data/drawing", key="pad", data=data, on_points_change=_receive)
    return drawn


def restore(drawn: Drawn) -> None:
    st.session_state["drawn"] = drawn
    st.session_state["drawn-revision"] = st.session_state.get("drawn-revision", 0) + 1


def _receive() -> None:
    with contextlib.suppress(KeyError, TypeError, ValueError):
        sent = st.session_state["pad"]["points"]
        p, q = (tuple((int(x), int(y)) for x, y in sent[side]) for side in "pq")
        st.session_state["drawn"] = Drawn(p, q)
