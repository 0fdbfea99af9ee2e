"""What cards are made of: an idea, a thing to try, a picture, and a formula."""

from textwrap import dedent
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.plots.live.problem import live_script
from lstt_core.plots.marks import ACCENT, NEUTRAL, P_COLOR, Q_COLOR
from lstt_core.plots.playback.script import asset
from pages.ui.common.component import source
from pages.ui.common.widgets import chart, next_seed

PLOT_STYLE = (
    f".plotted {{ --p: {P_COLOR}; --q: {Q_COLOR}; --fit: {ACCENT}; --grey: {NEUTRAL}; }}"
    + source("lesson/plot.css")
)


def lay_out(
    idea: str, task: str, formula: str, heading: str = "The formula"
) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Write the words, and return the places for the controls and for the picture."""
    # A key for each card, so that nothing of the last one lingers or stays open in this one.
    card = st.container(key=f"lesson-card-{st.session_state['lesson-card']}")
    words, stage = card.columns([5, 9], gap="large")
    words.container(key="lesson-idea").markdown(dedent(idea))
    controls = words.container(key="lesson-task")
    controls.markdown(f"**Try it.** {' '.join(task.split())}")
    picture = stage.container(key="lesson-picture")
    stage.expander(heading, icon=":material/function:").markdown(dedent(formula))
    return controls, picture


def picture(figure: go.Figure, key: str, alt: str, size: str = "full") -> None:
    """A chart whose height follows the window's. The sizes are in lesson.css."""
    with st.container(key=f"lesson-{size}-{key}"):
        chart(figure, f"lesson-chart-{key}", alt=alt, height="stretch")


def component(name: str, *files: str, fits: bool = False, **options: Any) -> Any:
    """The component in `name`.js, .css and .html, which can call these other `files` beside it.

    One that `fits` also has the browser's fit, the map of σ and λ, and the style of plots.
    """
    js = asset("svg.js") + "".join(source(f"lesson/{file}.js") for file in (*files, name))
    css, html = source(f"lesson/{name}.css"), source(f"lesson/{name}.html")
    if fits:
        js = live_script() + asset("cv_map.js", "cells.js") + js
        css = asset("cv_map.css") + PLOT_STYLE + css
    return st.components.v2.component(f"lstt_{name}", html=html, css=css, js=js)(**options)


def finding(text: str) -> None:
    """What the picture shows now, in a sentence or two."""
    st.container(key="lesson-finding").markdown(text)


def new_samples(key: str) -> int:
    """A button that draws again, and the seed that it has reached."""
    st.session_state.setdefault(key, 1)
    st.button("New samples", icon=":material/casino:", on_click=next_seed, args=(key,))
    return int(st.session_state[key])
