"""The settings of a comparison, and its run: at once if it is short, or when the user says so."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.pace import duration
from lstt_core.base.wording import count
from lstt_core.comparison.job import Job
from lstt_core.comparison.result import Comparison
from lstt_core.stats.methods import METHODS
from lstt_core.tables.plan import ColumnPlan
from lstt_core.workbench.sources import MAX_SEED
from lstt_core.workbench.view import MAX_LEVEL, MAX_SHUFFLES, MIN_LEVEL
from pages.ui.common.state import kept, remember
from pages.ui.common.widgets import tidy

# A run that is expected to take longer waits for a click.
PATIENCE_SECONDS = 10.0
# Up to this many cells × shuffles, a long estimate says that the server is busy, not the job.
SMALL_JOB = 5_000_000
STARTED_KEY = "compare-started"


@dataclass(frozen=True)
class Test:
    method: str
    shuffles: int
    level: float
    seed: int


def choose_test() -> Test:
    with st.sidebar.expander("Test settings", key="compare-settings"):
        method = st.selectbox(
            "Test",
            METHODS,
            format_func=lambda key: METHODS[key].title,
            help="Choose before you look: trying tests until one finds a difference makes p too "
            "small. The aggregated test finds the most kinds of difference.",
            **kept("compare-method", "aggregated"),
        )
        row = st.container(horizontal=True, wrap=False)
        shuffles = row.number_input(
            "Shuffles", 1, MAX_SHUFFLES, step=100, **kept("compare-shuffles", 999)
        )
        level = row.number_input(
            "Level", MIN_LEVEL, MAX_LEVEL, step=0.01, format="%g", **kept("compare-level", 0.05)
        )
        seed = st.number_input("Seed", 0, MAX_SEED, **kept("compare-seed", 1))
    return Test(method, shuffles, tidy(level), seed)


def run_comparison(plan: ColumnPlan, test: Test, place: DeltaGenerator) -> Comparison | None:
    """None while a long run waits to be started. Raises InputError if the plan cannot be tested."""
    identity = (plan.fingerprint, test.method, test.shuffles, test.seed)
    with place, st.spinner("Preparing the tables", show_time=True):
        job = remember(
            "compare-job", identity, lambda: Job(plan, test.method, test.shuffles, test.seed)
        )
        seconds = job.seconds_left()
    if seconds > PATIENCE_SECONDS:
        work = (plan.m + plan.n) * len(plan.used) * test.shuffles
        small = work <= SMALL_JOB and test.method != "classic"
        if not small and st.session_state.get(STARTED_KEY) != identity:
            with place.container(border=True):
                _offer(job, seconds, identity)
            return None
        with place.container(border=True):
            _watch(job, seconds, pausable=not small)
    with place, st.spinner("Comparing", show_time=True):
        return remember("compare-result", (identity, test.level), lambda: job.result(test.level))


def _set_started(identity: object) -> None:
    st.session_state[STARTED_KEY] = identity


def _offer(job: Job, seconds: float, identity: object) -> None:
    plan = job.plan
    st.subheader(f"This will take about {duration(seconds)}", anchor=False)
    st.write(
        f"There are {plan.m + plan.n:,} rows and {count(len(plan.used), 'column')} to compare, "
        f"with {count(job.n_resamples, 'shuffle')}. Check the columns below first. Fewer shuffles "
        "or fewer columns are quicker."
    )
    st.button("Compare", type="primary", on_click=_set_started, args=(identity,))


def _watch(job: Job, seconds: float, pausable: bool) -> None:
    """Each update of the bar lets Streamlit interrupt the run, which keeps what it has."""
    bar = st.progress(0.0, "Comparing")
    if pausable:
        st.button("Pause", on_click=_set_started, args=(None,))

    def advance(done: int, total: int) -> None:
        left = job.seconds_left()
        bar.progress(max(1 - left / seconds, 0.0), f"Comparing: about {duration(left)} left")

    job.finish(progress=advance)
