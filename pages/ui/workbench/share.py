"""Opening a share link, and the toolbar with the ways to take a view elsewhere."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

from lstt_core.workbench.link import read_link, write_link
from lstt_core.workbench.sources import Uploaded
from lstt_core.workbench.view import OPENING_SOURCE, View
from pages.ui.common.widgets import copyable, show_code
from pages.ui.data.address import follow, link_notes, open_address
from pages.ui.data.chooser import restore_data
from pages.ui.data.design_question import set_answer
from pages.ui.workbench.bench import Bench, set_moves
from pages.ui.workbench.display import restore_display, set_talking
from pages.ui.workbench.export import export
from pages.ui.workbench.tuning import restore_settings


def open_link() -> list[str]:
    """Set every control from the address, once. Returns notes on a damaged link."""
    if view := open_address(read_link):
        if view.source != OPENING_SOURCE:
            restore_data(view.source)
        set_answer(view.source, view.answer)
        set_moves(view.source, view.moves)
        restore_settings(view.settings, view.source)
        restore_display(view.display)
    return link_notes()


def follow_view(view: View) -> None:
    follow("" if view == View() else write_link(view))


@st.dialog("Share this view")
def _show_link(view: View) -> None:
    talk = st.toggle("Open in talk mode", key="link-talk")
    address = urlsplit(st.context.url or "")
    query = write_link(replace(view, display=replace(view.display, talk=talk)))
    link = address._replace(path=address.path or "/", query=query).geturl()
    copyable(link, "Copy the link", None, height=190)
    if isinstance(view.source, Uploaded):
        st.caption("The link holds the settings only. Your tables and their names are not in it.")
    else:
        st.caption("The link opens the same data, settings and seed, so it gives the same p.")
    if address.hostname in ("localhost", "127.0.0.1"):
        st.caption(
            "This link points to your own computer. Other people can open it only if LSTT runs on "
            "their computer too."
        )


def toolbar(bench: Bench, view: View) -> None:
    def tool(label: str, icon: str, **options: Any) -> bool:
        return st.button(label, icon=f":material/{icon}:", type="tertiary", **options)

    tool("Talk", "co_present", on_click=set_talking, args=(True,))
    if tool("Share", "link"):
        _show_link(view)
    if tool("Export", "download"):
        export(bench, view)
    if tool("Code", "code"):
        show_code(view.code(bench.plan))
