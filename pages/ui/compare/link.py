"""The address of Compare tables, which restores its view."""

import streamlit as st

from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.workbench.choices import Choices
from lstt_core.workbench.link import RUN_KEYS, read_compare_link, write_compare_link
from lstt_core.workbench.sources import Uploaded, own_columns
from lstt_core.workbench.view import CompareView, Settings
from pages.ui.compare.overview import chosen_overview, restore_overview
from pages.ui.data.address import follow, link_notes, open_address
from pages.ui.data.chooser import Data, chosen_source, restore_data
from pages.ui.data.design_question import given_answer, set_answer
from pages.ui.data.plan_editor import choices_key, current_choices
from pages.ui.data.upload_slot import any_loaded


def open_link() -> list[str]:
    """Set every control from the address, once. Returns notes on a damaged link."""
    if view := open_address(read_compare_link):
        restore_data(view.source)
        set_answer(view.source, view.answer)
        st.session_state.update({f"compare-{key}": getattr(view.settings, key) for key in RUN_KEYS})
        restore_overview(view.overview, view.reference)
        if not isinstance(view.source, Uploaded):
            st.session_state[choices_key(False, own_columns(view.source))] = view.choices
    return link_notes()


def follow_view(data: Data | None, test: Settings) -> None:
    choices = current_choices(data.tables, data.columns) if data else Choices()
    source = chosen_source()
    overview = chosen_overview() if data else ()
    view = CompareView(source, test, choices, given_answer(source), *overview)
    opening = CompareView(Uploaded(), Settings(COMPARE_METHOD, None), Choices())
    follow("" if view == opening and not any_loaded() else write_compare_link(view))
