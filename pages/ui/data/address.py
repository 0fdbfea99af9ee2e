"""The browser's address: opened as a link once, and then kept on the view that is shown."""

from collections.abc import Callable
from typing import TypeVar
from urllib.parse import parse_qs

import streamlit as st

from lstt_core.workbench.link import Values
from pages.ui.common.component import mount
from pages.ui.common.state import changed

V = TypeVar("V")


def open_address(read: Callable[[Values], tuple[V | None, list[str]]]) -> V | None:
    """The view that a link asks for, on the run in which it arrives."""
    values = {key: st.query_params.get_all(key) for key in st.query_params}
    # The browser sends our own addresses back, and may be a change behind.
    if not changed("address", _digest(values)) or _digest(values) in _written():
        return None
    view, st.session_state["address-notes"] = read(values)
    st.session_state.pop("address-linked", None)
    return view


def link_notes() -> list[str]:
    """What was wrong with the link, for as long as its view is shown."""
    return st.session_state.get("address-notes", [])


def follow(query: str) -> None:
    """Put the query in the address. Unlike `st.query_params`, this adds no step to the history."""
    if st.session_state.setdefault("address-linked", query) != query and link_notes():
        st.session_state["address-notes"] = []
        st.rerun()
    _written().add(_digest(parse_qs(query, keep_blank_values=True)))
    mount("data/address", key="unseen-address", data={"query": query})


def _written() -> set[int]:
    return st.session_state.setdefault("address-written", set())


def _digest(values: Values) -> int:
    return hash(repr(sorted(values.items())))
