"""Small controls that several panels use."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from lstt_core.plots.style import CONFIG
from lstt_core.stats.methods import METHODS
from lstt_core.workbench.sources import MAX_SEED
from lstt_core.workbench.view import MAX_LEVEL, MAX_SHUFFLES, MIN_LEVEL, Settings
from pages.ui.common.component import mount
from pages.ui.common.state import kept

TICK_SECONDS = 0.35


def ladder(label: str, steps: Sequence[float], key: str, default: Any, **options: Any) -> Any:
    """A slider over uneven steps, or a range if `default` is a pair.

    A value from a link that lies between the steps becomes a step itself.
    """
    keywords = kept(key, default)
    current = st.session_state[key]
    held = current if isinstance(current, tuple | list) else [current]
    return st.select_slider(
        label,
        sorted({*steps, *held}),
        # Only `value` tells Streamlit that the slider has two handles.
        value=default if isinstance(default, tuple) else None,
        format_func="{:,g}".format,
        **keywords,
        **options,
    )


def segments(label: str, choices: Collection[str], key: str, default: str, **options: Any) -> str:
    """Choices side by side, of which one is always taken. A dict gives each its title."""
    title = choices.__getitem__ if isinstance(choices, dict) else str
    keywords = kept(key, default) | options
    return st.segmented_control(label, choices, format_func=title, required=True, **keywords)


def choose_method(key: str, default: str, **options: Any) -> str:
    titles = {name: test.title for name, test in METHODS.items()}
    return st.selectbox(
        "Test", titles, format_func=titles.__getitem__, **kept(key, default), **options
    )


def choose_run(prefix: str = "") -> dict[str, Any]:
    """The fields of `Settings` that every test has. Their controls' keys start with `prefix`."""

    def setting(name: str) -> dict[str, Any]:
        return kept(prefix + name, getattr(Settings, name))

    row = st.container(horizontal=True, wrap=False)
    shuffles = row.number_input("Shuffles", 1, MAX_SHUFFLES, step=100, **setting("shuffles"))
    level = row.number_input(
        "Level", MIN_LEVEL, MAX_LEVEL, step=0.01, format="%g", **setting("level")
    )
    about = "It sets the shuffles, and the test's other random choices. The data stay."
    seed = st.number_input("Shuffle seed", 0, MAX_SEED, help=about, **setting("seed"))
    return {"shuffles": shuffles, "level": tidy(level), "seed": seed}


def download(label: str, data: Any, name: str, icon: str = "download", **options: Any) -> None:
    """`data` may be a function, so that the file is made when it is asked for."""
    st.download_button(label, data, name, icon=f":material/{icon}:", on_click="ignore", **options)


@st.dialog("The Python code", width="medium")
def show_code(code: str) -> None:
    st.caption("These lines give the same result, wherever LSTT is installed.")
    copyable(code, "Copy the code", "python")


def copyable(text: str, label: str, language: str | None, **options: Any) -> None:
    """Streamlit's own button to copy shows only under a mouse."""
    st.code(text, language, wrap_lines=True, **options)
    mount("common/copy", key=f"copy-{language}", data={"text": text, "label": label})


def next_seed(key: str) -> None:
    st.session_state[key] = (st.session_state[key] + 1) % (MAX_SEED + 1)


def tidy(value: float) -> float:
    """Without the rounding error of a widget's steps, which would show in links and code."""
    return round(float(value), 10)


def chart(figure: go.Figure, key: str, **options: Any) -> Any:
    """Keywords go to `st.plotly_chart`: `height`, `alt`, `on_select` and so on."""
    return st.plotly_chart(figure, key=key, config=CONFIG, **options)


def watch(draw: Callable[[], None], work: Callable[[], bool] | None) -> None:
    """Draw; and with `work`, do a slice and draw again at each tick, until it returns True.

    The browser asks for each tick, so none is done once the visitor has left.
    """

    @st.fragment(run_every=TICK_SECONDS if work else None)
    def tick() -> None:
        # The drawing comes first, because Streamlit dims whatever waits to be drawn.
        draw()
        if work and work():
            st.rerun()

    tick()
