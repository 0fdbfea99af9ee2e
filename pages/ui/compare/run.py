"""The settings of a comparison, and its run: at once if it is short, or when the user says so."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.pace import duration
from lstt_core.base.wording import count
from lstt_core.comparison.job import Job
from lstt_core.comparison.result import Comparison
from lstt_core.stats.aggregated.statistic import AggregatedStatistic
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.tables.plan import ColumnPlan
from lstt_core.workbench.view import Settings
from pages.ui.common.state import remember
from pages.ui.common.widgets import choose_method, choose_run

# A run that is expected to take longer waits for a click.
PATIENCE_SECONDS = 10.0
# Up to this many cells × shuffles, a long estimate says that the server is busy, not the job.
SMALL_JOB = 5_000_000
STARTED_KEY = "compare-started"


def choose_test() -> Settings:
    with st.sidebar.expander("Test settings", key="compare-settings"):
        advice = (
            "Choose before you look: trying tests until one finds a difference makes p too small."
        )
        method = choose_method("compare-method", AggregatedStatistic.method, help=advice)
        return Settings(method, None, **choose_run("compare-"))


def run_comparison(plan: ColumnPlan, test: Settings, place: DeltaGenerator) -> Comparison | None:
    """None while a long run waits to be started. Raises InputError if the plan cannot be tested."""
    identity = (plan.fingerprint, test.method, test.shuffles, test.seed)
    with place, st.spinner("Preparing the tables", show_time=True):
        job = remember(
            "compare-job", identity, lambda: Job(plan, test.method, test.shuffles, test.seed)
        )
        seconds = job.seconds_left()
    if seconds > PATIENCE_SECONDS:
        work = (plan.m + plan.n) * len(plan.used) * test.shuffles
        small = work <= SMALL_JOB and test.method != ClassicStatistic.method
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
