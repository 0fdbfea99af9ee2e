"""Opening a share link, and making one."""

from dataclasses import replace
from urllib.parse import urlsplit

import streamlit as st

from lstt_core.workbench.link import read_link, write_link
from lstt_core.workbench.sources import Uploaded
from lstt_core.workbench.view import View
from pages.ui.common.state import changed
from pages.ui.data.chooser import restore_data
from pages.ui.workbench.display import restore_display
from pages.ui.workbench.tuning import restore_settings


def open_link() -> list[str]:
    """Set every control from the address, once. Returns notes on a damaged link."""
    values = _query()
    view, notes = read_link(values)
    if changed("link", repr(values)):
        st.session_state["linked"] = view and (view.source, view.settings)
        if view is not None:
            restore_data(view.source)
            restore_settings(view.settings, view.source)
            restore_display(view.display)
    return notes


def leave_link(view: View) -> None:
    """Clear the address, and its notes, once it no longer describes the test that is shown."""
    shown = (view.source, view.settings)
    linked = st.session_state["linked"] = st.session_state.get("linked") or shown
    outgrown = shown != linked or isinstance(view.source, Uploaded)
    if outgrown and read_link(_query()) != (None, []):
        st.query_params.clear()
        st.rerun()


@st.dialog("Share this view")
def show_link(view: View) -> None:
    talk = st.toggle("Open in talk mode", key="link-talk")
    address = urlsplit(st.context.url or "")
    query = write_link(replace(view, display=replace(view.display, talk=talk)))
    link = address._replace(path=address.path or "/", query=query).geturl()
    st.code(link, language=None, wrap_lines=True, height=190)
    if isinstance(view.source, Uploaded):
        st.caption("The link holds the settings only. Your tables and their names are not in it.")
    else:
        st.caption("The link restores the data, the settings and the seed, and so the same p.")
    if address.hostname in ("localhost", "127.0.0.1"):
        st.caption(
            "This address is your own computer's. It works for others who run LSTT on theirs."
        )


def _query() -> dict[str, list[str]]:
    return {key: st.query_params.get_all(key) for key in st.query_params}
