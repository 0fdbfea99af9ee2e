"""Experiments: how often the tests are right, and how many rows they need."""

import streamlit as st

from lstt_core.errors import InputError
from pages.ui import experiments_views as views
from pages.ui.state import kept
from pages.ui.text import show_error

VIEWS = {
    "paper": ("The paper's benchmark", views.paper),
    "table": ("Your table", views.table),
    "power": ("Power curves", views.power),
    "rows": ("Rows needed", views.rows),
    "null": ("p under H₀", views.null),
}

view = st.segmented_control(
    "Experiment",
    VIEWS,
    format_func=lambda key: VIEWS[key][0],
    required=True,
    label_visibility="collapsed",
    **kept("experiment", "paper"),
)
try:
    VIEWS[view][1]()
except InputError as error:
    show_error(error)
