"""What Compare tables shows for more than two groups, or for periods: all of them at once."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.base.matching import match_names
from lstt_core.base.wording import count
from lstt_core.comparison.report.page import render_part
from lstt_core.groups.job import GroupsJob
from lstt_core.groups.plan import MAX_AGAINST_REFERENCE, MAX_GROUPS, plan_groups
from lstt_core.groups.plots import groups_figure
from lstt_core.groups.record import python_code
from lstt_core.groups.report import render_notes, render_report, render_verdict
from lstt_core.groups.result import GroupComparison
from lstt_core.groups.story import GroupsStory, short
from lstt_core.reading.read import Table
from lstt_core.workbench.sources import FromExample, Source, example_groups, example_table
from lstt_core.workbench.view import Settings
from pages.ui.common.chart import chart
from pages.ui.common.state import kept, remember
from pages.ui.common.text import plain, show_error
from pages.ui.common.widgets import download, show_code
from pages.ui.compare.run import Run
from pages.ui.data import example_picker
from pages.ui.data.chooser import Data
from pages.ui.data.plan_editor import current_choices, plan_editor
from pages.ui.data.upload_groups import choose_pair, sizes_of
from pages.ui.data.upload_slot import slot

OVERVIEW_KEY, REFERENCE_KEY = "compare-overview", "compare-reference"
SHOWN_KEY = "compare-split"
# Beyond this many cells in all comparisons together, or this many comparisons, a run waits for a
# click.
QUICK_CELLS, QUICK_COMPARISONS = 200_000, 28


@dataclass(frozen=True)
class Split:
    table: Table
    group: str
    every: str | None
    names: tuple[str, ...]


def choose_overview(data: Data, test: Settings) -> Split | None:
    """The switch between all groups and two of them. Returns the groups if all are chosen."""
    state, split = st.session_state, _split(data)
    if split is None or len(split.names) <= 2:
        state[OVERVIEW_KEY] = False
        return None
    # An upload opens on all its groups, an example on its question. Picking P or Q means two.
    before, now = (
        state.get(SHOWN_KEY),
        (data.spec.kind, split.group, split.every, data.tables.names),
    )
    if not isinstance(data.spec, FromExample) and (before is None or before[:3] != now[:3]):
        state[OVERVIEW_KEY] = len(split.names) <= MAX_AGAINST_REFERENCE
    elif before is not None and before[:3] == now[:3] and before != now:
        state[OVERVIEW_KEY] = False
    state[SHOWN_KEY] = now

    # The labels must not change with the pair, or the widget would start anew.
    labels = {True: f"All {split.every or 'group'}s", False: "P against Q"}
    with st.container(horizontal=True, vertical_alignment="center"):
        overview = st.segmented_control(
            "Compare",
            labels,
            format_func=labels.__getitem__,
            required=True,
            label_visibility="collapsed",
            **kept(OVERVIEW_KEY, False),
        )
        if overview:
            _choose_reference(split)
            return split
        st.caption("This p is not adjusted for the other pairs.", width="content")
        if st.button("Watch the shuffles", icon=":material/shuffle:", type="tertiary"):
            state.update(method=test.method, seed=test.seed, level=test.level)
            st.switch_page("pages/workbench.py")
    return None


def _split(data: Data) -> Split | None:
    spec, origin = data.spec, data.tables.origin
    if isinstance(spec, FromExample):
        table = remember(
            "groups-example", spec.example, lambda: Table(example_table(spec.example), (), "")
        )
        return Split(table, spec.group, None, example_groups(spec.example)[spec.group])
    if origin is None or origin.group is None or (table := slot("A").table) is None:
        return None
    names = tuple(sizes_of(table, origin.group, origin.every))
    return Split(table, origin.group, origin.every, names)


def _choose_reference(split: Split) -> None:
    """None is all pairs, or among periods the first full one."""
    may_be_none = split.every or len(split.names) <= MAX_GROUPS
    options = [*([None] if may_be_none else []), *split.names[:MAX_AGAINST_REFERENCE]]
    if st.session_state.get(REFERENCE_KEY) not in options:
        st.session_state[REFERENCE_KEY] = options[0]
    default = f"Against the first {split.every}" if split.every else "Every pair"
    st.selectbox(
        "Reference",
        options,
        format_func=lambda name: default if name is None else f"Against {short(name)}",
        placeholder=default,
        label_visibility="collapsed",
        width=240,
        **kept(REFERENCE_KEY),
    )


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
