"""What the stage shows: its scene, the controls of how that is drawn, and talk mode."""

from functools import partial
from pathlib import Path

import streamlit as st

from lstt_core.plots.null import AXIS_CHOICES
from lstt_core.plots.plane import column_plane, measured_columns, principal_plane
from lstt_core.plots.playback.scene import Scene
from lstt_core.workbench.sources import PAD_SIZE, Drawn, Generated
from lstt_core.workbench.view import DEFAULT_MODEL, Display
from pages.ui.common.state import changed, kept, remember
from pages.ui.common.widgets import segments
from pages.ui.workbench.bench import Bench

TALK_KEYS = (
    "**Space** play or pause · **→** step · **F** finish · **R** reset · **V** reveal the verdict"
)


def choose_display(bench: Bench) -> Display:
    columns, flat = bench.samples.columns, len(measured_columns(bench.samples)) == 1
    state = st.session_state
    linked = state.pop("linked-axes", None)
    if not flat and (changed("shown-columns", columns) or linked):
        fits = linked and max(linked) < len(columns) and linked[0] != linked[1]
        state["across"], state["up"] = linked if fits else _telling_columns(bench)
    with st.popover("View", type="tertiary"):
        axes = () if flat or len(columns) == 2 else _choose_axes(columns)
        three_d = not flat and st.toggle("3-D", **kept("three-d", False))
        scales = {choice: choice.capitalize() for choice in AXIS_CHOICES}
        about = "Auto takes a log axis for a skewed null. A log axis needs values above 0."
        histogram = segments("Histogram axis", scales, "histogram", "auto", help=about)
    return Display(axes, three_d, talking(), histogram)


def restore_display(display: Display) -> None:
    st.session_state["three-d"] = display.three_d
    st.session_state["histogram"] = display.histogram
    st.session_state["principal"] = display.axes is None
    st.session_state["linked-axes"] = display.axes
    set_talking(display.talk)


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


def _choose_axes(columns: tuple[str, ...]) -> tuple[int, int] | None:
    if st.toggle("Leading principal components", **kept("principal", False)):
        return None
    numbers = range(len(columns))
    across = st.selectbox("Across", numbers, format_func=columns.__getitem__, **kept("across"))
    others = [j for j in numbers if j != across]
    if st.session_state["up"] == across:
        st.session_state["up"] = others[0]
    return across, st.selectbox("Up", others, format_func=columns.__getitem__, **kept("up"))


def _telling_columns(bench: Bench) -> tuple[int, int]:
    """Measurements make a better picture than categories; an example names its best first."""
    columns = bench.samples.columns
    used = bench.plan.used if bench.plan else ()
    measured = [columns[j] for j in measured_columns(bench.samples)]
    liked = [*(bench.data.columns or ()), *(c.name for c in used if c.kind == "number"), *measured]
    first, second, *_ = (columns.index(name) for name in dict.fromkeys(liked) if name in columns)
    return first, second


def scene_of(bench: Bench, display: Display) -> Scene:
    return remember("scene", (bench.live, display.axes), lambda: _scene(bench, display.axes))


def _scene(bench: Bench, axes: tuple[int, ...] | None) -> Scene:
    source, samples = bench.data.spec, bench.samples
    plane = principal_plane(samples) if axes is None else column_plane(samples, *axes)
    extent = ((0, PAD_SIZE), (0, PAD_SIZE)) if isinstance(source, Drawn) else None
    p, q = bench.data.tables.names
    names = (p, q) if (p, q) == ("P", "Q") else (f"P: {p}", f"Q: {q}")
    truth = None
    if isinstance(source, Generated):
        # The other tests show the true ratio as the classic test's defaults would.
        model = bench.settings.model or DEFAULT_MODEL
        reverse = model.direction == "q/p"
        truth = partial(source.true_ratio, relative=model.relative, reverse=reverse)
    return Scene(bench.live.run, plane, extent, names, truth)
