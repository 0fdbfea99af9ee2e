"""The switch between all groups of a table and two of them."""

from dataclasses import dataclass

import streamlit as st

from lstt_core.phrasebook.groups import short
from lstt_core.reading.read import Table
from lstt_core.tables.many_groups import (
    MAX_AGAINST_REFERENCE,
    MAX_GROUPS,
    PREVIOUS,
    YEAR_BEFORE,
    years_apart,
)
from lstt_core.workbench.sources import FromExample, example_groups, example_table
from lstt_core.workbench.view import Settings
from pages.ui.common.state import kept, remember
from pages.ui.data.chooser import Data
from pages.ui.data.upload_groups import sizes_of
from pages.ui.data.upload_slot import slot

OVERVIEW_KEY, REFERENCE_KEY = "compare-overview", "compare-reference"
SHOWN_KEY = "compare-split"


@dataclass(frozen=True)
class Split:
    table: Table
    group: str
    every: str | None
    names: tuple[str, ...]


def choose_overview(data: Data, test: Settings) -> Split | None:
    """The switch between all groups and two of them. Returns the groups if all are chosen."""
    state, split = st.session_state, _split(data)
    if split is None or len(split.names) <= (1 if split.every else 2):
        state[OVERVIEW_KEY] = False
        return None
    # An upload opens on all its groups, an example on its question. Picking P or Q means two.
    before = state.get(SHOWN_KEY)
    now = data.spec.kind, split.group, split.every, data.tables.names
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


def chosen_overview() -> tuple[bool, str | None]:
    """Whether all groups are shown, and against which one."""
    overview = st.session_state.get(OVERVIEW_KEY, False)
    return overview, st.session_state.get(REFERENCE_KEY) if overview else None


def restore_overview(overview: bool, reference: str | None = None) -> None:
    st.session_state.update({OVERVIEW_KEY: overview, REFERENCE_KEY: reference, SHOWN_KEY: None})


def _split(data: Data) -> Split | None:
    spec, origin = data.spec, data.tables.origin
    if isinstance(spec, FromExample):
        table = remember(
            "groups-example", spec.example, lambda: Table(example_table(spec.example), (), "")
        )
        return Split(table, spec.group, None, example_groups(spec.example)[spec.group])
    if origin is None or origin.group is None or (upload := slot("A").table) is None:
        return None
    names = tuple(sizes_of(upload, origin.group, origin.every))
    return Split(upload, origin.group, origin.every, names)


def _choose_reference(split: Split) -> None:
    """None is all pairs, or among periods the first full one."""
    may_be_none = split.every or len(split.names) <= MAX_GROUPS
    moving = [PREVIOUS, *[YEAR_BEFORE] * bool(years_apart(split.names))] if split.every else []
    options = [*([None] if may_be_none else []), *moving, *split.names[:MAX_AGAINST_REFERENCE]]
    if st.session_state.get(REFERENCE_KEY) not in options:
        st.session_state[REFERENCE_KEY] = options[0]
    default = f"Against the first {split.every}" if split.every else "Every pair"
    words = {None: default, PREVIOUS: f"Against the {split.every} before"}
    words[YEAR_BEFORE] = "Against a year before"
    st.selectbox(
        "Reference",
        options,
        format_func=lambda name: (
            f"Against {short(name, split.names)}" if name in split.names else words[name]
        ),
        placeholder=default,
        label_visibility="collapsed",
        width=240,
        **kept(REFERENCE_KEY),
    )
