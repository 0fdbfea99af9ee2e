"""Experiments: how often the tests are right, and how many rows they need."""

import streamlit as st

from lstt_core.base.errors import InputError
from pages.ui.common.state import kept
from pages.ui.common.text import show_error
from pages.ui.experiments import tabs
from pages.ui.experiments.link import follow_view, open_link

VIEWS = {
    "paper": ("The paper's benchmark", tabs.paper),
    "table": ("Your table", tabs.table),
    "power": ("Power curves", tabs.power),
    "rows": ("Rows needed", tabs.rows),
    "null": ("p when nothing differs", tabs.null),
}

notes = st.empty()
if damage := open_link():
    notes.warning(" ".join(damage), icon=":material/link:")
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
follow_view(view)
