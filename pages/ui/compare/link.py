"""The address of Compare tables, which restores its view."""

from collections.abc import Hashable

import streamlit as st

from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.workbench.choices import Choices
from lstt_core.workbench.link import RUN_KEYS, read_compare_link, write_compare_link
from lstt_core.workbench.sources import FromExample, Uploaded, own_columns
from lstt_core.workbench.view import CompareView, Settings
from pages.ui.compare.overview import OVERVIEW_KEY, chosen_overview, restore_overview
from pages.ui.data.address import follow, link_notes, open_address, returned_to
from pages.ui.data.chooser import Data, chosen_source, restore_data
from pages.ui.data.design_question import given_answer, set_answer
from pages.ui.data.plan_editor import choices_key, current_choices
from pages.ui.data.upload_groups import sizes_of
from pages.ui.data.upload_slot import LOST_KEY, any_loaded, slot

OPENING = CompareView(Uploaded(), Settings(COMPARE_METHOD, None), Choices())


def open_link() -> list[str]:
    """Set every control from the address, once. Returns notes on a damaged link."""
    linked = open_address(read_compare_link)
    if step := returned_to():
        _return_to(read_compare_link(step["values"])[0] or OPENING, step["extra"])
    elif linked:
        _restore(linked)
    return link_notes()


def follow_view(data: Data | None, test: Settings) -> None:
    choices = current_choices(data.tables, data.columns) if data else Choices()
    source = chosen_source()
    overview = chosen_overview() if data else ()
    view = CompareView(source, test, choices, given_answer(source), *overview)
    query = "" if view == OPENING and not any_loaded() else write_compare_link(view)
    follow(query, _place(view, data), view.overview)


def _place(view: CompareView, data: Data | None) -> Hashable:
    """What Back leads through: the tables and their groups, but not each setting or tick."""
    source = view.source
    if isinstance(source, FromExample):
        return source.example, source.group, view.overview or source.values
    if isinstance(source, Uploaded):
        # An upload cannot be taken back, so the view on which it opens is no step.
        return source.kind, _has_many_groups(data) and not view.overview
    return getattr(source, "scenario", source.kind)


def _has_many_groups(data: Data | None) -> bool:
    origin, table = data and data.tables.origin, slot("A").table
    if not (origin and origin.group and table):
        return False
    return len(sizes_of(table, origin.group, origin.every)) > 2


def _restore(view: CompareView) -> None:
    restore_data(view.source)
    set_answer(view.source, view.answer)
    st.session_state.update({f"compare-{key}": getattr(view.settings, key) for key in RUN_KEYS})
    restore_overview(view.overview, view.reference)
    if not isinstance(view.source, Uploaded):
        st.session_state[choices_key(False, own_columns(view.source))] = view.choices


def _return_to(view: CompareView, overview: bool) -> None:
    """An upload keeps its choices, which no address holds."""
    if isinstance(view.source, Uploaded):
        restore_data(view.source)
        st.session_state.update({LOST_KEY: False, OVERVIEW_KEY: overview})
    else:
        _restore(view)
