"""A study that fills in on the screen, with its settings and buttons."""

import json
import sys
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.errors import InputError
from lstt_core.experiments.panels import Sheet, study_sheet
from lstt_core.experiments.run import StudyMemory, StudyRun
from lstt_core.experiments.samplers import Sampler
from lstt_core.experiments.study import CONTENDERS, PVALUE_LEVELS, Study
from lstt_core.experiments.study_file import study_csv
from lstt_core.experiments.wording import how_made, rows_unit, status
from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.workbench.sources import MAX_SEED
from pages.ui.common.state import kept
from pages.ui.common.text import plain, show_error
from pages.ui.common.widgets import chart, download, ladder, watch

TRIALS = (10, 20, 50, 100, 200, 500, 1000, 2000)
SHUFFLES = (99, 199, 499, 999)
LEVELS = (0.01, 0.05, 0.1)
SIZE_RATIOS = (1, 2, 4, 10)
TARGETS = (0.5, 0.7, 0.8, 0.9, 0.95)
AGAINST = {"size": "Sample size", "effect": "Effect size"}
RUNNING = "experiment-running"
FAILURE = "experiment-failure"
PANELS_IN_A_ROW = 3
PROMPT = {
    "text": "Press Start to run the trials",
    "showarrow": False,
    "font": {"size": 15},
    "xref": "paper",
    "x": 0.5,
    "yref": "paper",
    "y": 0.55,
}
SLICE_SECONDS = 1.0


def pick_tests() -> tuple[str, ...]:
    chosen = st.pills(
        "Tests",
        CONTENDERS,
        format_func=CONTENDERS.__getitem__,
        selection_mode="multi",
        wrap=True,
        help=f"The Workbench opens with {CONTENDERS['classic']}, and Compare tables with "
        f"{CONTENDERS[COMPARE_METHOD]}.",
        **kept("experiment-tests", ["classic", COMPARE_METHOD, "mmd"]),
    )
    return tuple(chosen)


def live_study(
    sampler: Sampler, tests: tuple[str, ...], pvalues: bool = False, target: float | None = None
) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    buttons = bar.container(horizontal=True, width="content")
    with bar:
        study = _ask_study(sampler, tests, pvalues, target)
    identity = json.dumps(study.settings)
    run = st.session_state.setdefault("experiment-memory", StudyMemory()).run_of(study)
    running = st.session_state.get(RUNNING) == identity and not run.finished
    if not running:
        st.session_state[RUNNING] = None

    with buttons:
        st.button(
            "Stop" if running else "Continue" if run.done and not run.finished else "Start",
            key="experiment-go",
            type="primary",
            icon=":material/pause:" if running else ":material/play_arrow:",
            disabled=run.finished,
            on_click=st.session_state.update,
            args=({RUNNING: None if running else identity},),
            width=120,
        )
        file, empty = partial(study_csv, run), not (running or run.done)
        download("CSV", file, "study.csv", mime="text/csv", key="experiment-csv", disabled=empty)
    if failure := st.session_state.pop(FAILURE, None):
        show_error(failure)
    progress = bar.container().empty()
    watch(lambda: _draw(run, running, progress), (lambda: _work(run)) if running else None)


def show_sheet(sheet: Sheet, key: str) -> None:
    if sheet.legend:
        st.html(sheet.legend)
    across = min(len(sheet.panels), PANELS_IN_A_ROW)
    height = 340 if len(sheet.panels) <= PANELS_IN_A_ROW else 215
    for number, panel in enumerate(sheet.panels):
        if number % across == 0:
            places = st.columns(across)
        with places[number % across].container(gap=None):
            st.markdown(f"**{plain(panel.title)}** &nbsp; :small[:gray[{panel.detail}]]")
            alt = f"{panel.title}, {panel.detail}"
            chart(panel.figure, f"{key}-{number}", height=height, alt=alt)
    st.caption(sheet.caption)


def _ask_study(
    sampler: Sampler, tests: tuple[str, ...], pvalues: bool, target: float | None
) -> Study:
    """The study's other settings are one click away."""
    # A histogram needs more trials than a single rate does.
    key, usual = ("experiment-null-trials", 500) if pvalues else ("experiment-trials", 100)
    with st.popover("Settings", icon=":material/tune:"):
        trials = ladder("Trials at each point", TRIALS, key, usual)
        shuffles = ladder("Shuffles in each trial", SHUFFLES, "experiment-shuffles", 99)
        levels = PVALUE_LEVELS
        if not pvalues:
            levels = (ladder("Significance level", LEVELS, "experiment-level", 0.05),)
        seed = st.number_input("Seed", 0, MAX_SEED, **kept("experiment-seed", 0))
    return Study(sampler, tests, trials, shuffles, levels, seed, target)


def _draw(run: StudyRun, running: bool, progress: DeltaGenerator) -> None:
    if run.study.target_power is None:
        progress.progress(run.done / run.total, status(run, running))
        figures = st.container()
    else:
        # A search does not know how far it has to go.
        progress.markdown(f":small[{status(run, running)}]")
        answers, figures = st.columns([1, 3], gap="medium")
        with answers:
            _show_answers(run)
    sheet = study_sheet(run)
    if not (running or run.done):
        for panel in sheet.panels:
            panel.figure.add_annotation(PROMPT)
    with figures:
        show_sheet(sheet, "study")
        st.caption(how_made(run.study.settings))


def _show_answers(run: StudyRun) -> None:
    answers, unit = run.answers(), rows_unit(run.study.settings)
    for method in run.study.options:
        needed = answers.get(method)
        st.metric(
            f"{CONTENDERS[method]}, {unit}",
            needed.answer if needed else "…",
            delta_description=needed.uncertainty if needed else "no answer yet",
            border=True,
        )


def _work(run: StudyRun) -> bool:
    try:
        # Reading the session's state lets Streamlit end this run when a control is used.
        run.extend_for(SLICE_SECONDS, sys.maxsize, lambda *_: st.session_state[RUNNING])
    except InputError as error:
        st.session_state.update({RUNNING: None, FAILURE: str(error)})
    return run.finished or not st.session_state[RUNNING]
