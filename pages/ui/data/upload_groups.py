"""The two groups of one uploaded table: named in a column, or each in a column of its own."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from lstt_core.base.wording import printable
from lstt_core.reading.read import Table
from lstt_core.tables.from_files import split_columns, split_table
from lstt_core.tables.groups import group_candidates, group_sizes
from lstt_core.tables.side_by_side import are_groups
from lstt_core.tables.two_tables import TwoTables
from pages.ui.common.state import remember
from pages.ui.common.text import plain

GROUP_KEY = "upload-group"
SIDE_BY_SIDE = "None: a column for each group"
MAX_OFFERED_GROUPS = 1000
SUGGESTED_COLUMNS = 5


def choose_groups(table: Table) -> TwoTables | None:
    frame = table.frame
    columns = list(dict.fromkeys([*_candidates(table), *frame.columns]))
    if len(columns) < 2:
        return None
    # Two full columns are more often two measurements than two groups.
    ragged = frame.iloc[-1].isna().sum() == 1
    obvious = ragged and remember("upload-side-by-side", table, lambda: are_groups(frame))
    options = {"placeholder": "Split the rows by…", "index": None}
    group = _pick(
        "Group column",
        [*columns, SIDE_BY_SIDE],
        GROUP_KEY,
        SIDE_BY_SIDE if obvious else None,
        **options,
    )
    if group is None:
        return None
    values: tuple[str, ...] | None
    if group == SIDE_BY_SIDE:
        values = _choose_sides(frame.count().to_dict(), group)
        return remember("upload-tables", (table, values), lambda: split_columns(table, values))
    sizes = remember("upload-sizes", (table, group), lambda: group_sizes(frame, group))
    values = _choose_sides(sizes, group) if len(sizes) > 1 else None
    return remember(
        "upload-tables", (table, group, values), lambda: split_table(table, group, values)
    )


def offer_groups(table: Table) -> None:
    """Say what a lone table lacks, and offer the likely ways to split it."""
    name, likely = printable(table.name), _candidates(table)[:SUGGESTED_COLUMNS]
    wide = table.frame.shape[1] > 1
    if likely and wide:
        lack = "Which of its columns names the two groups? Or add a second table in the sidebar."
    elif wide:
        lack = (
            "None of its columns looks as if it names groups. In the sidebar, add a second table, "
            "or choose the group column yourself."
        )
    else:
        lack = "It has only one column, so it needs a second table. Add that in the sidebar."
    st.info(plain(f"{name} is loaded. {lack}"), icon=":material/table:")
    offers = {column: f"Split by {plain(printable(column))}" for column in likely}
    offers[SIDE_BY_SIDE] = "Each group has its own column"
    with st.container(horizontal=True):
        for number, (option, label) in enumerate(offers.items() if wide else ()):
            st.button(label, key=f"split-{number}", on_click=_wish, args=(GROUP_KEY, option))


def _candidates(table: Table) -> list[str]:
    return remember("upload-candidates", table, lambda: group_candidates(table.frame))


def _choose_sides(sizes: dict[Any, int], group: str) -> tuple[str, ...]:
    """The two largest groups at first. Choosing one side's group for the other swaps them."""
    largest = sorted(sizes, key=lambda name: -sizes[name])[:MAX_OFFERED_GROUPS]
    offered = list(filter(set(largest).__contains__, sizes))
    keys = [f"upload-{side}-of-{group}" for side in "PQ"]
    wishes: list[Any] = [st.session_state.get(f"{key}-wish") for key in keys]
    spare = (name for name in offered if name in largest[:2] and name not in wishes)
    shown = [wish if wish in offered else next(spare) for wish in wishes]

    def choose(side: int) -> None:
        picked = st.session_state[keys[side]]
        _wish(keys[side], picked)
        _wish(keys[1 - side], shown[side] if picked == shown[1 - side] else shown[1 - side])

    for side, place in enumerate(st.columns(2, wrap=False)):
        st.session_state[keys[side]] = shown[side]
        place.selectbox(
            "PQ"[side],
            offered,
            format_func=lambda name: f"{name} ({sizes[name]:,})",
            key=keys[side],
            on_change=choose,
            args=(side,),
        )
    return tuple(shown)


def _pick(label: str, options: Sequence[str], key: str, fallback: str | None, **more: Any) -> Any:
    """A selectbox whose choice comes back whenever the options hold it again."""
    state = st.session_state
    wish = state.setdefault(f"{key}-wish", state.get(key))
    state[key] = wish if wish in options else fallback
    return st.selectbox(label, options, key=key, on_change=lambda: _wish(key, state[key]), **more)


def _wish(key: str, value: object) -> None:
    st.session_state[f"{key}-wish"] = value
