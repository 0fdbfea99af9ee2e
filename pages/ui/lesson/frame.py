"""What cards are made of: an idea, a thing to try, a picture or a tally, and a formula."""

import html
from collections.abc import Callable
from textwrap import dedent

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.simulations import LEVEL, SIMULATIONS
from lstt_core.permutation.pvalue import pvalue_interval
from pages.ui.common.widgets import chart, next_seed, watch

WORK_SECONDS = 0.28
# Trials that another visitor has already computed still appear over this many ticks.
LEAST_TICKS = 6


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


def run_buttons(name: str) -> None:
    trials = SIMULATIONS[name].trials
    shown, goal = _progress(name)
    full = shown == trials
    with st.container(horizontal=True, gap="xsmall"):
        if shown < goal - 1:
            st.button("Pause", on_click=_aim, args=(name, 0))
        else:
            st.button(f"Run all {trials}", on_click=_aim, args=(name, trials), disabled=full)
        st.button("Run one", on_click=_aim, args=(name, 1), disabled=full)
        st.button("Clear", on_click=_set, args=(name, 0, 0), disabled=not goal)


def tally(name: str, moral: str | Callable[[FloatArray], str], level: float = LEVEL) -> None:
    """A simulation, with one square for each experiment, filled in as they finish.

    `moral` is shown once every experiment has run. A function writes it from their p-values.
    """
    simulation = SIMULATIONS[name]

    # The squares and their sentence are drawn in one go, so that neither comes alone.
    def draw() -> None:
        shown, goal = _progress(name)
        wanted = min(goal, shown + simulation.trials // LEAST_TICKS)
        pvalues = simulation.pvalues(wanted, WORK_SECONDS)
        _set(name, len(pvalues), goal)
        panels = (
            _panel(*arm, column, simulation.trials, level)
            for arm, column in zip(simulation.arms.items(), pvalues.T, strict=True)
        )
        st.html(f'<div class="tally {name}" data-done="{len(pvalues)}">{"".join(panels)}</div>')
        if len(pvalues) < simulation.trials:
            finding(f"Each square is one experiment, tested at the level {level:g}.")
        else:
            finding(moral if isinstance(moral, str) else moral(pvalues))

    def arrived() -> bool:
        shown, goal = _progress(name)
        return shown == goal

    watch(draw, None if arrived() else arrived)


def latest_trial(name: str) -> int:
    """The experiment to picture: the last one run, or the first before any has."""
    return max(_progress(name)[0] - 1, 0)


def _progress(name: str) -> tuple[int, int]:
    """How many trials this visitor has seen, and has asked for."""
    return st.session_state.get(f"lesson-tally-{name}", (0, 0))


def _set(name: str, shown: int, goal: int) -> None:
    st.session_state[f"lesson-tally-{name}"] = (shown, goal)


def _aim(name: str, more: int) -> None:
    shown, _ = _progress(name)
    _set(name, shown, min(shown + more, SIMULATIONS[name].trials))


def _panel(title: str, differ: bool, pvalues: FloatArray, trials: int, level: float) -> str:
    done, alarms = len(pvalues), int((pvalues <= level).sum())
    kind, loud, quiet = (
        ("found", "found", "missed") if differ else ("alarm", "false alarms", "no alarm")
    )
    cells = "".join(
        f'<i class="{kind if p <= level else "quiet"}" title="p = {p:.3g}"></i>' for p in pvalues
    )
    low, high = pvalue_interval(alarms, done)
    share = f"{alarms / done:.0%}" if done else "?"
    summary = f"{loud}: {alarms} of {done}"
    return f"""
        <figure>
          <figcaption>{html.escape(title)}</figcaption>
          <p class="rate"><b>{share}</b> {loud}</p>
          <div class="squares of-{trials}" role="img" aria-label="{summary}">
            {cells}{"<i></i>" * (trials - done)}
          </div>
          <p class="key">
            <span><i class="{kind}"></i>{loud}: {alarms}</span>
            <span><i class="quiet"></i>{quiet}: {done - alarms}</span>
          </p>
          <p class="doubt">{f"Long-run rate: likely {low:.0%} to {high:.0%}" if done else ""}</p>
        </figure>"""
