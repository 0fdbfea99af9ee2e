"""The stage: the observed samples, the current shuffle, the null histogram and the verdict."""

from typing import Any

import streamlit as st

from lstt_core.plots.playback.scene import Scene
from lstt_core.plots.playback.script import SCRIPTS, STYLES, PlayerOptions, asset, configuration
from pages.ui.common.component import source
from pages.ui.common.state import remember
from pages.ui.player.feed import Feed, PictureFeed
from pages.ui.player.live import LiveRun

_SCRIPT = asset(*SCRIPTS) + source("player/player.js")
_PARTS: dict[str, Any] = {"html": asset("player.html"), "css": asset(*STYLES), "js": _SCRIPT}


def player(
    live: LiveRun,
    scene: Scene,
    *,
    key: str,
    three_d: bool = False,
    axis: str = "auto",
    **options: Any,
) -> None:
    """Play the run. Its height is the CSS variable --stage-height.

    `options` are those of `PlayerOptions`. Nothing that the visitor does in it reruns the page.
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
    }
    st.components.v2.component("lstt_player", **_PARTS)(key=key, data=data)
