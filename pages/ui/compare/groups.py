"""What Compare tables shows for more than two groups, or for periods: all of them at once."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.errors import InputError
from lstt_core.base.matching import match_names
from lstt_core.findings.groups import GroupsJob, GroupsOutcome
from lstt_core.findings.over_time import SeriesJob, start_groups
from lstt_core.render.groups_record import groups_record
from lstt_core.render.html import part
from lstt_core.report.groups import groups_report
from lstt_core.tables.many_groups import plan_groups
from lstt_core.workbench.sources import FromExample, Source
from lstt_core.workbench.view import Settings
from pages.ui.common.state import remember
from pages.ui.common.text import show_error
from pages.ui.compare import periods, screen
from pages.ui.compare.overview import OVERVIEW_KEY, REFERENCE_KEY, Split
from pages.ui.compare.run import finished
from pages.ui.data import example_picker
from pages.ui.data.chooser import Data
from pages.ui.data.plan_editor import current_choices, plan_editor
from pages.ui.data.upload_groups import choose_pair


def show_groups(split: Split, data: Data, test: Settings) -> None:
    editor = st.expander("Columns: which are compared, and as what", key="compare-plan")
    # The grid is that of P and Q. If those two cannot be compared, the others still can.
    with editor, contextlib.suppress(InputError):
        plan_editor(data.tables, data.columns, **data.design)
    place = st.empty()
    try:
        result = _run(split, data, test, place)
    except InputError as error:
        with place:
            show_error(error)
        return
    if result is None:
        return
    report = groups_report(
        result, data.spec.code()[:2] if isinstance(data.spec, FromExample) else ()
    )
    clicks = _opening("groups-picture", _clicked, "points", result, data.spec)
    ticks = _opening("groups-ranking", lambda s: s.selection.rows, "single-row", result, data.spec)
    ticks |= {"key": "groups-ranking", "alt": "The comparisons"}
    controls: screen.Controls = {
        ("picture", "groups-picture"): partial(
            screen.picture, hint="Click one to open that pair.", **clicks
        ),
        ("table", "comparisons"): partial(
            screen.grid, hint="Tick a row to open that pair.", **ticks
        ),
    }
    is_over_time = bool(result.plan.every and result.tracks)
    if is_over_time:
        controls = periods.controls(result)
    with place.container():
        if is_over_time and periods.show_opened(result):
            return
        st.html(part("verdict", report))
        with st.container(horizontal=True, vertical_alignment="center"):
            screen.design_buttons(report, data.spec)
            screen.downloads(report, partial(groups_record, result), "groups")
        screen.body(report, controls)
        example_picker.credit(data.spec, pixels=False)


def _run(split: Split, data: Data, test: Settings, place: DeltaGenerator) -> GroupsOutcome | None:
    """None while a long run waits for a click."""
    choices, reference = current_choices(data.tables, data.columns), st.session_state[REFERENCE_KEY]
    chosen = list({**choices.wanted, **choices.kinds})
    others = [name for name in split.table.frame.columns if name != split.group]
    present = [chosen[position] for position in match_names(chosen, others)]
    keywords = {**choices.keywords(present), "columns": data.columns, **data.design}
    # The usual number stands for "as many as these comparisons need".
    shuffles = None if test.shuffles == Settings.shuffles else test.shuffles

    def start() -> GroupsJob | SeriesJob:
        plan = plan_groups(split.table, split.group, reference, split.every, **keywords)
        return start_groups(plan, test.method, test.level, shuffles, test.seed)

    identity = (split.table, split.group, split.every, reference, repr(keywords), test)
    job = finished("groups", identity, start, place)
    return None if job is None else remember("groups-result", identity, job.result)


def _clicked(state: Any) -> list[int]:
    return [point["customdata"] for point in state.selection.points if "customdata" in point]


def _opening(
    key: str, picked: Callable[[Any], list[int]], mode: str, result: GroupsOutcome, spec: Source
) -> dict[str, Any]:
    """Options that make the picked pair P and Q. They hold no table, as Streamlit keeps them."""
    group, every = result.plan.group, result.plan.every
    pairs = [(pair.first, pair.second) for pair in result.ranking]

    def open_pair() -> None:
        for position in picked(st.session_state[key])[:1]:
            if isinstance(spec, FromExample):
                example_picker.restore(replace(spec, values=pairs[position]))
            else:
                choose_pair(group, every, pairs[position])
            st.session_state[OVERVIEW_KEY] = False
            st.rerun()

    return {"on_select": open_pair, "selection_mode": mode}
