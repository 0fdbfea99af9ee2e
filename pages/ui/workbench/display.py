"""What the stage shows: its scene, the controls of how that is drawn, and talk mode."""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from lstt_core.plots.null import AXIS_CHOICES
from lstt_core.plots.plane import axis_column, axis_label
from lstt_core.plots.playback.scene import Scene
from lstt_core.stats.methods import BESIDES
from lstt_core.workbench.view import TABS, Display
from pages.ui.common.state import changed, kept, remember
from pages.ui.common.widgets import segments
from pages.ui.workbench.bench import Bench

TALK_KEYS = (
    "**Space** play or pause · **←** **→** step · **F** finish · **R** reset · "
    "**V** reveal the verdict"
)


def choose_display(bench: Bench) -> Display:
    columns, flat = bench.samples.columns, len(bench.rows.default_axes) == 1
    state = st.session_state
    linked = state.pop("linked-axes", None)
    if not flat and (changed("shown-columns", columns) or linked):
        state["across"], state["up"] = bench.rows.shown_axes(linked or ())
    if bench.rows.are_pixels != state.get("shown-pixels", False) and not linked:
        state["principal"] = bench.rows.are_pixels
    state["shown-pixels"] = bench.rows.are_pixels
    with st.popover("View", type="tertiary"):
        axes = () if flat or len(columns) == 2 else _choose_axes(bench)
        three_d = not flat and st.toggle("3-D", **kept("three-d", False))
        scales = {choice: choice.capitalize() for choice in AXIS_CHOICES}
        about = "Auto takes a log axis if the histogram has a long tail. It needs values above 0."
        histogram = segments("Histogram axis", scales, "histogram", "auto", help=about)
    return Display(axes, three_d, talking(), histogram, **state.get("stage-view", {}))


def restore_display(display: Display) -> None:
    st.session_state["three-d"] = display.three_d
    st.session_state["histogram"] = display.histogram
    st.session_state["principal"] = display.axes is None
    st.session_state["linked-axes"] = display.axes
    take_view(vars(display))
    set_talking(display.talk)


def take_view(sent: dict[str, Any]) -> None:
    """The stage's open tab, and its second test."""
    if sent.get("tab") in TABS and sent.get("beside") in BESIDES:
        st.session_state["stage-view"] = {name: sent[name] for name in ("tab", "beside")}


def talking() -> bool:
    return st.session_state.get("talking", False)


def set_talking(on: bool) -> None:
    st.session_state["talking"] = on


def talk_bar() -> None:
    """Hides the controls, which keep their values, and shows the keys."""
    st.html(Path(__file__).with_name("talk.css"))
    with st.container(key="talk-bar", horizontal=True, vertical_alignment="center"):
        st.caption(TALK_KEYS, width="stretch")
        st.button("Leave", type="tertiary", shortcut="Esc", on_click=set_talking, args=(False,))


def _choose_axes(bench: Bench) -> tuple[int, int] | None:
    about = "The two directions in which the rows vary most."
    if st.toggle("Leading principal components", help=about, **kept("principal", False)):
        return None
    samples = bench.samples
    offered = [j for j in range(samples.d) if axis_column(samples, j) == j]
    label = partial(axis_label, samples)
    across = st.selectbox("Across", offered, format_func=label, **kept("across"))
    others = [j for j in offered if j != across]
    if st.session_state["up"] == across:
        st.session_state["up"] = others[0]
    return across, st.selectbox("Up", others, format_func=label, **kept("up"))


def scene_of(bench: Bench, display: Display) -> Scene:
    make = partial(bench.rows.scene, bench.live.run, display.axes)
    return remember("scene", (bench.live, display.axes), make)
