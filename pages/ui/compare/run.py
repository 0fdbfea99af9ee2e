"""The settings of a comparison, and its run: at once if it is short, or when the user says so."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.work import duration, interruptible
from lstt_core.findings.groups import GroupsJob
from lstt_core.findings.over_time import SeriesJob
from lstt_core.findings.two_tables import Job
from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.workbench.view import Settings
from pages.ui.common.state import remember
from pages.ui.common.widgets import choose_method, choose_run

# A run that is expected to take longer waits for a click.
PATIENCE_SECONDS = 10.0

AnyJob = TypeVar("AnyJob", Job, GroupsJob | SeriesJob)


@dataclass
class Run:
    """What a visitor has said to a job. Buttons hold on to this, so it does not hold the job."""

    state: Literal["offered", "running", "paused"] = "offered"
    share: float = 0.0  # that is done

    def set(self, state: Literal["running", "paused"]) -> None:
        self.state = state


def choose_test() -> Settings:
    with st.sidebar.expander("Test settings", key="compare-settings"):
        advice = (
            "Choose before you look: trying tests until one finds a difference makes p too small."
        )
        method = choose_method("compare-method", COMPARE_METHOD, help=advice)
        return Settings(method, None, **choose_run("compare-"))


def while_wanted() -> AbstractContextManager[None]:
    """Slow work stops at its next checkpoint once the visitor has left, or changed something."""
    # Streamlit ends a run that nobody waits for when that next reads the session's state.
    return interruptible(lambda: "any" in st.session_state)


def finished(
    name: str, identity: object, start: Callable[[], AnyJob], place: DeltaGenerator
) -> AnyJob | None:
    """None while a long run waits for a click. Raises InputError if the plan cannot be tested."""
    with place, st.spinner("Preparing the tables", show_time=True):
        job, run = remember(f"{name}-job", identity, start), remember(f"{name}-run", identity, Run)
        seconds = job.forecast()
    if not seconds <= PATIENCE_SECONDS or (seconds and run.state != "offered"):
        with place.container(border=True):
            if run.state == "paused":
                st.progress(run.share, _progress("Paused", job))
                st.button("Continue", type="primary", on_click=run.set, args=("running",))
                return None
            if run.state == "offered" and not job.is_small:
                time = (
                    "can take minutes"
                    if math.isnan(seconds)
                    else f"will take about {duration(seconds)}"
                )
                st.subheader(f"This {time}", anchor=False)
                st.write(
                    "Check the columns above first: fewer columns or fewer shuffles are quicker. "
                    "You can pause, and keep what is finished."
                )
                st.button("Compare", type="primary", on_click=run.set, args=("running",))
                return None
            _watch(job, run)
    with place, st.spinner("Comparing", show_time=True):
        job.finish()
    return job


def _progress(doing: str, job: Job | GroupsJob | SeriesJob) -> str:
    left = job.forecast()
    return doing if math.isnan(left) else f"{doing}, with about {duration(left)} left"


def _watch(job: Job | GroupsJob | SeriesJob, run: Run) -> None:
    """Each update of the bar lets Streamlit interrupt the run, which keeps what it has."""
    bar = st.progress(run.share, "Comparing")
    st.button("Pause", on_click=run.set, args=("paused",))

    def advance(done: int, total: int) -> None:
        run.share = max(run.share, done / total)
        bar.progress(run.share, _progress("Comparing", job))

    job.finish(progress=advance)
