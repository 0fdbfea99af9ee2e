"""Opening a share link, and making one."""

from urllib.parse import urlsplit

import streamlit as st

from lstt_core.views.link import read_link, write_link
from lstt_core.views.sources import Uploaded
from lstt_core.views.view import Display, View
from pages.ui.data_source import restore_data
from pages.ui.display import restore_display
from pages.ui.state import changed
from pages.ui.tuning import restore_settings


def open_link() -> list[str]:
    """Set every control from the address, once. Returns notes on a damaged link."""
    values = {key: st.query_params.get_all(key) for key in st.query_params}
    view, notes = read_link(values)
    if changed("link", repr(values)):
        st.session_state.pop("view-of-link", None)
        if view is not None:
            restore_data(view.source)
            restore_settings(view.settings, view.source)
            restore_display(view.display)
    return notes


def leave_link(view: View) -> None:
    """Clear the address once it no longer describes what is shown."""
    if st.query_params and st.session_state.setdefault("view-of-link", view) != view:
        st.query_params.clear()


def show_link(view: View) -> None:
    talk = st.toggle("Open in talk mode", key="link-talk")
    display = Display(view.display.axes, view.display.three_d, talk)
    address = urlsplit(st.context.url or "")
    query = write_link(View(view.source, view.settings, display))
    link = address._replace(path=address.path or "/", query=query).geturl()
    st.code(link, language=None, wrap_lines=True, height=150)
    if isinstance(view.source, Uploaded):
        st.caption("The link holds the settings only. Your tables and their names are not in it.")
    else:
        st.caption("The link restores the data, the settings and the seed, and so the same p.")
    if address.hostname in ("localhost", "127.0.0.1"):
        st.caption(
            "This address is your own computer's. It works for others who run LSTT on theirs."
        )
