"""A simulation on screen: its buttons, a square for each experiment, and one of them opened."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.simulations import LEVEL, SIMULATIONS, Arm
from lstt_core.permutation.pvalue import pvalue_interval
from lstt_core.plots.playback.scene import Scene
from pages.ui.common.state import remember
from pages.ui.common.widgets import watch
from pages.ui.lesson.frame import component, finding
from pages.ui.player.player import live_run, player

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
        arms = [_panel(*arm, level) for arm in zip(simulation.arms, pvalues.T, strict=True)]
        data = {"name": name, "trials": simulation.trials, "level": level, "arms": arms}
        squares = component("tally", key=f"tally-{name}", data=data, on_open_change=lambda: None)
        if squares.open:
            # The whole page is drawn again, because a tick of this part would close a dialog.
            st.session_state["lesson-open"] = squares.open
            _aim(name, 0)
            st.rerun()
        if len(pvalues) < simulation.trials:
            finding(f"Each square is one experiment, tested at the significance level {level:g}.")
        else:
            finding(moral if isinstance(moral, str) else moral(pvalues))

    def arrived() -> bool:
        shown, goal = _progress(name)
        return shown == goal

    watch(draw, None if arrived() else arrived)
    if opened := st.session_state.pop("lesson-open", None):
        arm, trial = opened
        title = f"Experiment {trial + 1}. {simulation.arms[arm].title}"
        st.dialog(title, width="large")(_stage)(name, arm, trial, level)


def _stage(name: str, place: int, trial: int, level: float) -> None:
    simulation = SIMULATIONS[name]
    arm = simulation.arms[place]
    truth = "P and Q really differ" if arm.differ else "P really equals Q"
    st.markdown(f"In this experiment **{truth}**. These are its samples and its shuffles.")
    live = live_run("lesson-experiment", (name, place, trial), partial(arm.start, trial))
    scene = remember("lesson-experiment-scene", live, lambda: Scene(live.run))
    player(live, scene, key="lesson-opened", total=simulation.shuffles, level=level, speed="fast")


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


def _panel(arm: Arm, pvalues: FloatArray, level: float) -> dict[str, Any]:
    likely = pvalue_interval(int((pvalues <= level).sum()), len(pvalues))
    return {"title": arm.title, "differ": arm.differ, "pvalues": pvalues.tolist(), "likely": likely}
