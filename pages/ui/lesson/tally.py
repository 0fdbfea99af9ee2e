"""A simulation on screen: one square for each experiment, filled in as they finish."""

import html
from collections.abc import Callable

import streamlit as st

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.simulations import LEVEL, SIMULATIONS
from lstt_core.permutation.pvalue import pvalue_interval
from pages.ui.common.watch import watch
from pages.ui.lesson.frame import finding

WORK_SECONDS = 0.28
# Trials that another visitor has already computed still appear over this many ticks.
LEAST_TICKS = 6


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
    """`moral` is shown once every experiment has run. A function writes it from their p-values."""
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
