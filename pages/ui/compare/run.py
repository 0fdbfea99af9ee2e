"""The settings of a comparison, and its run: at once if it is short, or when the user says so."""

from dataclasses import dataclass
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.wording import count
from lstt_core.base.work import duration
from lstt_core.comparison.job import Job
from lstt_core.comparison.result import Comparison
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.tables.plan import ColumnPlan
from lstt_core.workbench.view import Settings
from pages.ui.common.state import remember
from pages.ui.common.widgets import choose_method, choose_run

# A run that is expected to take longer waits for a click.
PATIENCE_SECONDS = 10.0
# Up to this many cells × shuffles, a long estimate says that the server is busy, not the job.
SMALL_JOB = 5_000_000


@dataclass
class Run:
    """What a visitor has said to a job. Buttons hold on to this, so it does not hold the job."""

    state: Literal["offered", "running", "paused"] = "offered"
    # The share that is done, by the forecasts. It never falls, though a forecast may grow.
    share: float = 0.0

    def set(self, state: Literal["running", "paused"]) -> None:
        self.state = state


def choose_test() -> Settings:
    with st.sidebar.expander("Test settings", key="compare-settings"):
        advice = (
            "Choose before you look: trying tests until one finds a difference makes p too small."
        )
        method = choose_method("compare-method", COMPARE_METHOD, help=advice)
        return Settings(method, None, **choose_run("compare-"))


def run_comparison(plan: ColumnPlan, test: Settings, place: DeltaGenerator) -> Comparison | None:
    """None while a long run waits for a click. Raises InputError if the plan cannot be tested."""
    identity = (plan.fingerprint, test.method, test.shuffles, test.seed)
    with place, st.spinner("Preparing the tables", show_time=True):
        job = remember(
            "compare-job", identity, lambda: Job(plan, test.method, test.shuffles, test.seed)
        )
        run, seconds = remember("compare-run", identity, Run), job.seconds_left()
    if seconds > PATIENCE_SECONDS or (seconds and run.state != "offered"):
        work = (plan.m + plan.n) * len(plan.used) * test.shuffles
        small = work <= SMALL_JOB and test.method != ClassicStatistic.method
        with place.container(border=True):
            if run.state == "paused":
                st.progress(run.share, f"Paused, with about {duration(seconds)} left")
                st.button("Continue", type="primary", on_click=run.set, args=("running",))
                return None
            if run.state == "offered" and not small:
                _offer(job, run, seconds)
                return None
            _watch(job, run, seconds)
    with place, st.spinner("Comparing", show_time=True):
        return remember("compare-result", (identity, test.level), lambda: job.result(test.level))


def _offer(job: Job, run: Run, seconds: float) -> None:
    plan = job.plan
    st.subheader(f"This will take about {duration(seconds)}", anchor=False)
    st.write(
        f"There are {plan.m + plan.n:,} rows and {count(len(plan.used), 'column')} to compare, "
        f"with {count(job.n_resamples, 'shuffle')}. Check the columns above first. Fewer "
        "shuffles or fewer columns are quicker."
    )
    st.button("Compare", type="primary", on_click=run.set, args=("running",))


def _watch(job: Job, run: Run, seconds: float) -> None:
    """Each update of the bar lets Streamlit interrupt the run, which keeps what it has."""
    before = run.share
    bar = st.progress(before, "Comparing")
    st.button("Pause", on_click=run.set, args=("paused",))

    def advance(done: int, total: int) -> None:
        left = job.seconds_left()
        run.share = max(run.share, 1 - (1 - before) * left / seconds)
        bar.progress(run.share, f"Comparing: about {duration(left)} left")

    job.finish(progress=advance)
