"""Work that goes on only while a visitor is there to watch it."""

from collections.abc import Callable

import streamlit as st

TICK_SECONDS = 0.35


def watch(draw: Callable[[], None], work: Callable[[], bool] | None) -> None:
    """Draw; and with `work`, do a slice and draw again at each tick, until it returns True.

    The browser asks for each tick, so none is done once the visitor has left.
    """

    @st.fragment(run_every=TICK_SECONDS if work else None)
    def tick() -> None:
        # The drawing comes first, because Streamlit dims whatever waits to be drawn.
        draw()
        if work and work():
            st.rerun()

    tick()
