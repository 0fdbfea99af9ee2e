"""The stage: the observed samples, the current shuffle, the null histogram and the verdict."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.live.problem import live_script
from lstt_core.plots.playback.scene import Scene
from lstt_core.plots.playback.script import SCRIPTS, STYLES, PlayerOptions, asset, configuration
from pages.ui.common.component import source
from pages.ui.common.state import remember
from pages.ui.player.feed import Feed, LiveRun, PictureFeed

_SCRIPT = live_script() + asset(*SCRIPTS) + source("player/player.js")
_PARTS: dict[str, Any] = {"html": asset("player.html"), "css": asset(*STYLES), "js": _SCRIPT}

SHARED_RUNS = 16


def player(
    live: LiveRun,
    scene: Scene,
    *,
    key: str,
    three_d: bool = False,
    axis: str = "auto",
    view: dict[str, str] | None = None,
    on_view: Callable[[Any], None] | None = None,
    on_moves: Callable[[Any], None] | None = None,
    **options: Any,
) -> None:
    """Play the run. Its height is the CSS variable --stage-height.

    `options` are those of `PlayerOptions`. Playing does not rerun the page. Only a change of the
    `view` (its tab, and the test beside) and a finished drag do, if they have a listener.
    """
    chosen = PlayerOptions(**options)
    settings = (live, chosen.total, chosen.level)
    data = {
        "key": key,
        "address": remember(f"{key}-feed", settings, lambda: Feed(*settings)).address,
        "pictures": remember(f"{key}-pictures", scene, lambda: PictureFeed(scene)).address,
        "config": configuration(live.run, chosen),
        "setting": scene.setting,
        "look": {"threeD": three_d, "axis": axis},
        "view": view,
        "editable": bool(on_moves),
        "ticket": _sent(key, "edit").get("ticket", 0),
    }
    st.components.v2.component("lstt_player", **_PARTS)(
        key=key,
        data=data,
        on_view_change=lambda: on_view and on_view(_sent(key, "view")),
        on_edit_change=lambda: on_moves and on_moves(_sent(key, "edit").get("moves")),
    )


def _sent(key: str, name: str) -> dict[str, Any]:
    return (st.session_state.get(key) or {}).get(name) or {}


def live_run(
    slot: str, identity: Hashable, start: Callable[[], PermutationRun], *, shared: bool = False
) -> LiveRun:
    """This visitor's run in `slot`, started anew when the identity changes.

    With `shared`, visitors who ask for the same identity get one run between them, so a class
    that opens one link costs no more than one student. It is for small, public data only.
    """
    if shared:
        return remember(slot, identity, lambda: _shared_run(repr((slot, identity)), start))
    return remember(slot, identity, lambda: LiveRun(start()))


@st.cache_resource(max_entries=SHARED_RUNS, show_spinner=False)
def _shared_run(identity: str, _start: Callable[[], PermutationRun]) -> LiveRun:
    return LiveRun(_start())
