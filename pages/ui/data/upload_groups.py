"""The two groups of one uploaded table: named in a column, or each in a column of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from lstt_core.base.wording import printable
from lstt_core.reading.read import Table
from lstt_core.tables.from_files import split_columns, split_periods, split_table
from lstt_core.tables.groups import group_candidates, group_sizes
from lstt_core.tables.periods import PERIODS, period_counts, periods_of
from lstt_core.tables.side_by_side import are_groups
from lstt_core.tables.two_tables import TwoTables
from pages.ui.common.state import bound, remember
from pages.ui.common.text import plain

GROUP_KEY = "upload-group"
# How the keys of all the choices here begin.
KEY_STARTS = (GROUP_KEY, "upload-every-", "upload-P-of-", "upload-Q-of-")
SIDE_BY_SIDE = "None: a column for each group"
EACH_DATE = "nothing: each value is a group"
FEW_PERIODS = 24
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

    def split(how: Callable[..., TwoTables], *by: Any) -> TwoTables:
        return remember("upload-tables", (table, *by), lambda: how(table, *by))

    if group == SIDE_BY_SIDE:
        return split(split_columns, _choose_sides(frame.count().to_dict(), group))
    every = _choose_period(table, group)
    sizes = sizes_of(table, group, every)
    if every:
        return split(split_periods, group, every, _choose_sides(sizes, f"{group}-{every}"))
    return split(split_table, group, _choose_sides(sizes, group) if len(sizes) > 1 else None)


def sizes_of(table: Table, group: str, every: str | None) -> dict[str, int]:
    def sizes() -> dict[str, int]:
        if every:
            return periods_of(table.frame[group], every).value_counts().to_dict()
        return group_sizes(table.frame, group)

    return remember("upload-sizes", (table, group, every), sizes)


def choose_pair(group: str, every: str | None, pair: tuple[str, str]) -> None:
    """Set P and Q. Call this before their controls are drawn."""
    for key, name in zip(_side_keys(f"{group}-{every}" if every else group), pair, strict=True):
        _wish(key, name)


def _side_keys(group: str) -> list[str]:
    return [f"upload-{side}-of-{group}" for side in "PQ"]


def _choose_period(table: Table, group: str) -> str | None:
    """Among those that give two periods or more, at first the shortest that gives few."""
    spans = remember("upload-periods", (table, group), lambda: period_counts(table.frame[group]))
    if not (offered := [every for every in PERIODS if spans.get(every, 0) > 1]):
        return None
    fitting = next((every for every in offered if spans[every] <= FEW_PERIODS), offered[-1])
    # A few dates, each on many rows, are groups like any others.
    fallback = EACH_DATE if spans["stamp"] <= FEW_PERIODS else fitting
    every = _pick("Cut by", [*offered, EACH_DATE], f"upload-every-{group}", fallback)
    return None if every == EACH_DATE else every


def offer_groups(table: Table) -> None:
    """Say what a lone table lacks, and offer the likely ways to split it."""
    name, likely = printable(table.name), _candidates(table)[:SUGGESTED_COLUMNS]
    wide = table.frame.shape[1] > 1
    dates = list(table.frame.select_dtypes(["datetime", "datetimetz"]).columns[:2])
    if (likely or dates) and wide:
        lack = "Which of its columns names the groups? Or add a second table in the sidebar."
    elif wide:
        lack = (
            "None of its columns looks as if it names groups. In the sidebar, add a second table, "
            "or choose the group column yourself."
        )
    else:
        lack = "It has only one column, so it needs a second table. Add that in the sidebar."
    st.info(plain(f"{name} is loaded. {lack}"), icon=":material/table:")
    offers = {column: f"Split by {plain(printable(column))}" for column in likely}
    for column in dates:
        offers.setdefault(column, f"Cut {plain(printable(column))} into periods")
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
    keys = _side_keys(group)
    wishes: list[Any] = [st.session_state.get(f"{key}-wish") for key in keys]
    spare = (name for name in offered if name in largest[:2] and name not in wishes)
    shown = [wish if wish in offered else next(spare) for wish in wishes]

    def choose(side: int, picked: str) -> None:
        _wish(keys[side], picked)
        _wish(keys[1 - side], shown[side] if picked == shown[1 - side] else shown[1 - side])

    for side, place in enumerate(st.columns(2, wrap=False)):
        state = bound(keys[side], shown[side], partial(choose, side))
        place.selectbox("PQ"[side], offered, format_func=lambda g: f"{g} ({sizes[g]:,})", **state)
    return tuple(shown)


def _pick(label: str, options: Sequence[str], key: str, fallback: str | None, **more: Any) -> Any:
    """A selectbox whose choice comes back whenever the options hold it again."""
    wish = st.session_state.setdefault(f"{key}-wish", st.session_state.get(key))
    state = bound(key, wish if wish in options else fallback, partial(_wish, key))
    return st.selectbox(label, options, **state, **more)


def _wish(key: str, value: object) -> None:
    st.session_state[f"{key}-wish"] = value
