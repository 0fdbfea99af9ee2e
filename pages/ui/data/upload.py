"""The user's own tables: two files, or one that holds both groups."""

import streamlit as st

from lstt_core.base.wording import printable
from lstt_core.tables.from_files import two_tables_of
from lstt_core.tables.two_tables import TwoTables
from pages.ui.common.state import remember
from pages.ui.common.text import plain
from pages.ui.data.upload_card import card
from pages.ui.data.upload_groups import choose_groups, offer_groups
from pages.ui.data.upload_slot import slot, swap_slots


def upload_tables() -> TwoTables | None:
    """Draw the controls. Returns None until they give two tables, and raises if they cannot."""
    first, second = slot("A"), slot("B")
    card(first, "Table")
    between = st.container()
    if first.loaded or second.latest:
        card(second, "Second table" if second.loaded else "Or compare with a second table")
    a, b = first.table, second.table
    if a and b:
        between.button(
            "Swap them", icon=":material/swap_vert:", type="tertiary", on_click=swap_slots
        )
        return remember("upload-tables", (a, b), lambda: two_tables_of(a, b))
    with between:
        return choose_groups(a) if a else None


def ask_for_more() -> None:
    """Say what is missing, when `upload_tables` gave nothing."""
    first, second = slot("A"), slot("B")
    for place in (first, second):
        if place.failed:
            name = printable(place.failed.name)
            st.warning(plain(f"{name} could not be read. The sidebar says why."))
    if first.table:
        offer_groups(first.table)
    elif second.loaded:
        st.info(
            "The first table is missing. Upload it in the sidebar.", icon=":material/upload_file:"
        )
    else:
        st.info(
            "In the sidebar, upload two tables, or one table with a column that names the groups.",
            icon=":material/upload_file:",
        )
