"""A place for a grid that shows a user's text."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

# The toolbar's CSV download would hand a name such as =1+1 to a spreadsheet as a formula.
_STYLE = """<style>
[class*="st-key-user-grid-"] [data-testid="stElementToolbar"] { display: none; }
</style>"""


def user_grid(name: str) -> DeltaGenerator:
    st.html(_STYLE)
    return st.container(key=f"user-grid-{name}")
