"""What a visitor's session keeps from one run of the script to the next."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")
# True from the point in a run at which the screen works on a visitor's own tables.
PRIVATE_KEY = "on-private-data"


def remember(slot: str, identity: Hashable, make: Callable[[], T]) -> T:
    """`make()`, kept until the identity changes. One value for each slot bounds the memory."""
    slots = st.session_state.setdefault("remembered", {})
    held = slots.get(slot)
    if held is None or held[0] != identity:
        # Let go first, so that two large values are never held at once.
        slots.pop(slot, None)
        del held
        held = slots[slot] = (identity, make(), st.session_state.get(PRIVATE_KEY, False))
    return held[1]


def forget_private() -> None:
    """Let go of all that was remembered from uploaded tables, on whichever screen."""
    slots = st.session_state.get("remembered", {})
    for slot in [slot for slot, (_, _, private) in slots.items() if private]:
        del slots[slot]


def kept(key: str, default: Any = None) -> dict[str, Any]:
    """Keywords for a widget whose value outlives page changes, and that a link can set."""
    st.session_state.setdefault(key, default)
    return {"key": key, "persist_state": "session"}


def bound(key: str, value: Any, take: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords for a widget that shows a value held elsewhere, and hands any change to `take`."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: take(st.session_state[key])}


def changed(key: str, value: Hashable) -> bool:
    """Whether `value` differs from the one last given under this key."""
    different = key not in st.session_state or st.session_state[key] != value
    st.session_state[key] = value
    return different
