"""The browser's address: opened as a link once, and then kept on the view that is shown."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from urllib.parse import parse_qs

import streamlit as st

from lstt_core.workbench.link import Values
from pages.ui.common.component import mount
from pages.ui.common.state import changed

V = TypeVar("V")
KEY = "unseen-address"


def open_address(read: Callable[[Values], tuple[V | None, list[str]]]) -> V | None:
    """The view that a link asks for, on the run in which it arrives."""
    values = {key: st.query_params.get_all(key) for key in st.query_params}
    # The browser sends our own addresses back, and may be a change behind.
    if not changed("address", _digest(values)) or _digest(values) in _written():
        return None
    view, st.session_state["address-notes"] = read(values)
    st.session_state.pop("address-linked", None)
    return view


def returned_to() -> dict[str, Any] | None:
    """The step that Back or Forward has just led to: its query's `values`, and its `extra`."""
    if step := st.session_state.pop("address-returned", None):
        st.session_state.pop("address-place", None)
        step["values"] = parse_qs(step["query"].removeprefix("?"), keep_blank_values=True)
    return step


def link_notes() -> list[str]:
    """What was wrong with the link, for as long as its view is shown."""
    return st.session_state.get("address-notes", [])


def follow(query: str, place: Hashable = None, extra: object = None) -> None:
    """Put the query in the address. Only a new `place` adds a step to the history.

    `extra` is what a step needs besides its address. It stays in this browser.
    """
    if st.session_state.setdefault("address-linked", query) != query and link_notes():
        st.session_state["address-notes"] = []
        st.rerun()
    _written().add(_digest(parse_qs(query, keep_blank_values=True)))
    state, data = st.session_state, {"query": query, "extra": extra}
    if place is not None:
        is_new = state.get("address-place", place) != place
        data["step"] = state["address-step"] = state.get("address-step", 0) + is_new
        state["address-place"] = place
    mount("data/address", key=KEY, data=data, on_returned_change=_note_return)


def _note_return() -> None:
    st.session_state["address-returned"] = dict(st.session_state[KEY]["returned"] or {})


def _written() -> set[int]:
    return st.session_state.setdefault("address-written", set())


def _digest(values: Values) -> int:
    return hash(repr(sorted(values.items())))
