"""What Compare tables shows for more than two groups, or for periods: all of them at once."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.base.matching import match_names
from lstt_core.base.wording import count
from lstt_core.comparison.report.page import render_part
from lstt_core.groups.job import GroupsJob
from lstt_core.groups.plan import plan_groups
from lstt_core.groups.plots import groups_figure
from lstt_core.groups.record import python_code
from lstt_core.groups.report import render_notes, render_report, render_verdict
from lstt_core.groups.result import GroupComparison
from lstt_core.groups.story import GroupsStory
from lstt_core.workbench.sources import FromExample, Source
from lstt_core.workbench.view import Settings
from pages.ui.common.chart import chart
from pages.ui.common.state import remember
from pages.ui.common.text import plain, show_error
from pages.ui.common.widgets import download, show_code
from pages.ui.compare.overview import OVERVIEW_KEY, REFERENCE_KEY, Split
from pages.ui.compare.run import Run
from pages.ui.data import example_picker
from pages.ui.data.chooser import Data
from pages.ui.data.plan_editor import current_choices, plan_editor
from pages.ui.data.upload_groups import choose_pair

# Beyond this many cells in all comparisons together, or this many comparisons, a run waits for a
# click.
QUICK_CELLS, QUICK_COMPARISONS = 200_000, 28


def show_groups(split: Split, data: Data, test: Settings) -> None:
    editor = st.expander("Columns: which are compared, and as what", key="compare-plan")
    # The grid is that of P and Q. If those two cannot be compared, the others still can.
    with editor, contextlib.suppress(InputError):
        plan_editor(data.tables, data.columns, **data.design)
    place = st.empty()
    try:
        with place.container():
            result = _run(split, data, test)
    except InputError as error:
        with place:
            show_error(error)
        return
    if result is None:
        return
    story = GroupsStory(result)
    with place.container():
        st.html(render_verdict(story))
        _actions(result, data.spec)
        _picture(story, data.spec)
        _ranking(story, data.spec)
        if story.notes:
            with st.expander(f"Notes ({len(story.notes)})", key="compare-notes"):
                st.html(render_notes(story))
        example_picker.credit(data.spec)


def _run(split: Split, data: Data, test: Settings) -> GroupComparison | None:
    """None while a long run waits for a click."""
    choices, reference = current_choices(data.tables, data.columns), st.session_state[REFERENCE_KEY]
    chosen = list({**choices.wanted, **choices.kinds})
    others = [name for name in split.table.frame.columns if name != split.group]
    present = [chosen[position] for position in match_names(chosen, others)]
    keywords = {**choices.keywords(present), "columns": data.columns, **data.design}
    # The usual number stands for "as many as these comparisons need".
    shuffles = None if test.shuffles == Settings.shuffles else test.shuffles

    def start() -> GroupsJob:
        plan = plan_groups(split.table, split.group, reference, split.every, **keywords)
        return GroupsJob(plan, test.method, test.level, shuffles, test.seed)

    identity = (split.table, split.group, split.every, reference, repr(keywords), test)
    with st.spinner("Preparing the groups", show_time=True):
        job, run = remember("groups-job", identity, start), remember("groups-run", identity, Run)
    plan = job.plan
    pairs = len(plan.pairs)
    if len(job.done) < pairs:
        rows = sum(plan.sizes[name] for pair in plan.pairs for name in pair)
        is_quick = (
            pairs <= QUICK_COMPARISONS and rows * len(plan.settings["columns"]) <= QUICK_CELLS
        )
        if run.state == "paused":
            st.progress(
                run.share, f"Paused after {len(job.done):,} of {count(pairs, 'comparison')}"
            )
            st.button("Continue", type="primary", on_click=run.set, args=("running",))
            return None
        if run.state == "offered" and not is_quick:
            st.subheader(f"{count(pairs, 'comparison')} can take minutes", anchor=False)
            st.write("Check the columns above first. You can pause, and keep what is finished.")
            st.button("Compare", type="primary", on_click=run.set, args=("running",))
            return None
        _watch(job, run)
    return remember("groups-result", identity, job.result)


def _watch(job: GroupsJob, run: Run) -> None:
    """Each update of the bar lets Streamlit interrupt the run, which keeps the finished pairs."""
    bar, total = st.progress(run.share, "Comparing"), count(len(job.plan.pairs), "comparison")
    st.button("Pause", on_click=run.set, args=("paused",))

    def advance(done: int, steps: int) -> None:
        run.share = max(run.share, done / steps)
        bar.progress(run.share, f"{len(job.done):,} of {total} finished")

    job.finish(progress=advance)


def _actions(result: GroupComparison, spec: Source) -> None:
    code = python_code(result, spec.code()[:2] if isinstance(spec, FromExample) else None)

    def report() -> bytes:
        return render_report(result, code).encode(errors="replace")

    def record() -> str:
        return json.dumps(result.to_dict(), indent=2, allow_nan=False)

    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download the report", report, "groups.html", "description", type="primary")
        download("JSON", record, "groups.json", type="tertiary")
        if st.button("Code", icon=":material/code:", type="tertiary"):
            show_code(code)


def _picture(story: GroupsStory, spec: Source) -> None:
    st.html(render_part("section", "How much", f"{story.picture} Click one to open that pair."))
    pairs = [(contrast.first, contrast.second) for contrast in story.result.contrasts]

    def clicked(state: Any) -> list[int]:
        return [point["customdata"] for point in state.selection.points if "customdata" in point]

    figure = groups_figure(story.result)
    opening = _opening("groups-picture", clicked, pairs, story, spec)
    options = {"on_select": opening, "selection_mode": "points", "alt": story.picture}
    chart(figure, "groups-picture", height=figure.layout.height, **options)


def _ranking(story: GroupsStory, spec: Source) -> None:
    ranking = story.ranking
    table = pd.DataFrame(map(story.cells, ranking), columns=story.heads)
    table.insert(2, "Differs", ["yes" if contrast.differs else "" for contrast in ranking])
    pairs = [(contrast.first, contrast.second) for contrast in ranking]
    with st.expander(plain(f"All {count(len(ranking), 'comparison')}, with p")):
        st.dataframe(
            table,
            key="groups-ranking",
            hide_index=True,
            on_select=_opening("groups-ranking", lambda s: s.selection.rows, pairs, story, spec),
            selection_mode="single-row",
            alt="The comparisons",
        )
        st.caption(f"Tick a row to open that pair. {story.which}")


def _opening(
    key: str,
    picked: Callable[[Any], list[int]],
    pairs: list[tuple[str, str]],
    story: GroupsStory,
    spec: Source,
) -> Callable[[], None]:
    """A callback that makes the picked pair P and Q. It holds no table, as Streamlit keeps it."""
    group, every = story.plan.group, story.plan.every

    def open_pair() -> None:
        for position in picked(st.session_state[key])[:1]:
            if isinstance(spec, FromExample):
                example_picker.restore(replace(spec, values=pairs[position]))
            else:
                choose_pair(group, every, pairs[position])
            st.session_state[OVERVIEW_KEY] = False

    return open_pair
