"""The live null histogram with its controls and its verdict."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from lstt_core.plots.playback.script import SCRIPTS, PlayerOptions, asset, configuration
from pages.ui.common.component import source
from pages.ui.common.state import remember
from pages.ui.player.feed import Feed
from pages.ui.player.live import LiveRun

_SCRIPT = asset(*SCRIPTS) + source("player/player.js")
_PARTS: dict[str, Any] = {"html": asset("player.html"), "css": asset("player.css"), "js": _SCRIPT}


def player(
    live: LiveRun,
    *,
    key: str,
    pickable: bool = True,
    on_pick: Callable[[], None] = lambda: None,
    **options: Any,
) -> int:
    """Play the run, and return the shuffle that the visitor wants to see; 0 is the observed split.

    `options` are those of `PlayerOptions`.
    """
    chosen = PlayerOptions(name=live.run.statistic.statistic_name, **options)
    settings = (live, chosen.total, chosen.level)
    feed = remember(f"{key}-feed", settings, lambda: Feed(*settings))
    address = feed.address

    def receive() -> None:
        pick = st.session_state[key].get("pick")
        if isinstance(pick, dict) and isinstance(pick.get("shuffle"), int):
            st.session_state[f"{key}-picked"] = (pick.get("address"), pick["shuffle"])
            on_pick()

    picked_at, shuffle = st.session_state.get(f"{key}-picked", (None, 0))
    # A pick counts only for the run in which it was made.
    picked = shuffle if picked_at == address and 0 <= shuffle <= live.run.done else 0
    data = {
        "key": key,
        "address": address,
        "config": configuration(live.run, chosen),
        "picked": picked,
        "pickable": pickable,
    }
    component = st.components.v2.component("lstt_player", **_PARTS)
    component(key=key, data=data, on_pick_change=receive)
    return picked


def unpick(key: str) -> None:
    """Go back to the observed split."""
    st.session_state.pop(f"{key}-picked", None)
