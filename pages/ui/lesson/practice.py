"""Step 10: mystery pairs. The server deals them, and all the rest happens in the browser."""

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.lesson.practice import MAX_SEED_LENGTH, VERSION, sheet
from pages.ui.common.state import remember
from pages.ui.lesson.frame import PLOT_STYLE, component

KEY = "practice"


def practice() -> None:
    typed = st.session_state.get(KEY, {}).get("typed")
    data = {"version": VERSION, "longest": MAX_SEED_LENGTH, "style": PLOT_STYLE, "typed": typed}
    if typed is not None:
        try:
            data["sheet"] = remember("practice", typed, lambda: sheet(typed))
        except InputError as error:
            data["error"] = str(error)
    files = ("plot", "mystery", "handin")
    component("practice", *files, fits=True, key=KEY, data=data, on_typed_change=lambda: None)
