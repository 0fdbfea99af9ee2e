"""What every card has: an idea, a thing to try, a picture, and a formula."""

from textwrap import dedent

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.ui.common.chart import chart
from pages.ui.common.widgets import next_seed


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


def finding(text: str) -> None:
    """What the picture shows now, in a sentence or two."""
    st.container(key="lesson-finding").markdown(text)


def new_samples(key: str) -> int:
    """A button that draws again, and the seed that it has reached."""
    st.session_state.setdefault(key, 1)
    st.button("New samples", icon=":material/casino:", on_click=next_seed, args=(key,))
    return int(st.session_state[key])
