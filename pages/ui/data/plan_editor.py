"""The column plan, shown and changed. The choices are shared by all screens."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.base.wording import printable
from lstt_core.tables.kinds import KINDS
from lstt_core.tables.plan import ColumnPlan, plan_columns
from lstt_core.tables.summary import describe_values
from lstt_core.tables.two_tables import TwoTables
from pages.ui.common.state import remember
from pages.ui.common.text import show_error

ROW_PIXELS, VISIBLE_ROWS = 30, 12


@dataclass
class Choices:
    wanted: dict[str, bool] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)
    error: str = ""
    # The grid lays its own edits over the data, until it is given a new key.
    revision: int = 0

    def replace(self, wanted: dict[str, bool], kinds: dict[str, str]) -> None:
        self.wanted, self.kinds = wanted, kinds
        self.revision += 1


def current_plan(tables: TwoTables, columns: Sequence[str] | None = None) -> ColumnPlan:
    """The plan with the user's changes. `columns` are the ones used before any change."""
    choices = _choices(tables, columns)
    return _plan(tables, columns, choices.wanted, choices.kinds)


def plan_editor(tables: TwoTables, columns: Sequence[str] | None = None) -> ColumnPlan:
    """Draw the plan as a grid in which "Use" and "Kind" can be changed, and return it."""
    choices, plan = _choices(tables, columns), current_plan(tables, columns)
    rows = remember("plan-rows", plan, lambda: _rows(plan))
    config, (a, b) = st.column_config, (printable(name, 14) for name in tables.names)
    key = f"plan-{tables.fingerprint}-{id(choices)}-{choices.revision}"
    st.container(key="user-grid-plan").data_editor(
        rows,
        key=key,
        on_change=_apply,
        args=(key, plan, columns, choices),
        hide_index=True,
        row_height=ROW_PIXELS,
        height=ROW_PIXELS * min(len(rows), VISIBLE_ROWS) + 38,
        disabled=["name", "missing_a", "missing_b", "about"],
        column_config={
            "used": config.CheckboxColumn("Use", width=48),
            "name": config.TextColumn("Column"),
            "kind": config.SelectboxColumn("Kind", options=KINDS, required=True, width=90),
            "missing_a": config.NumberColumn(f"Missing in {a}", format="%.3g%%"),
            "missing_b": config.NumberColumn(f"Missing in {b}", format="%.3g%%"),
            "about": config.TextColumn("Values, or why it is left out", width="large"),
        },
        alt="The columns, their kinds, and whether they are compared",
    )
    if choices.error:
        show_error(choices.error)
        choices.error = ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Tick a column to use it. Double-click a kind to change it.", width="stretch")
        none = choices.wanted | {column.name: False for column in plan.used}
        st.button(
            "Untick all", type="tertiary", on_click=choices.replace, args=(none, choices.kinds)
        )
        same = not (choices.wanted or choices.kinds)
        st.button("Reset", type="tertiary", on_click=choices.replace, args=({}, {}), disabled=same)
    return plan


def _rows(plan: ColumnPlan) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "used": column.used,
            "name": column.name,
            "kind": column.kind,
            "missing_a": 100 * column.missing[0],
            "missing_b": 100 * column.missing[1],
            "about": f"Left out: {column.reason}" if column.reason else describe_values(column),
        }
        for column in plan.columns
    )


def _choices(tables: TwoTables, columns: Sequence[str] | None) -> Choices:
    kept = st.session_state.setdefault("plan-choices", {})
    return kept.setdefault((tables.fingerprint, columns and tuple(columns)), Choices())


def _plan(
    tables: TwoTables, columns: Sequence[str] | None, wanted: dict[str, bool], kinds: dict[str, str]
) -> ColumnPlan:
    include = [name for name, used in wanted.items() if used]
    exclude = [name for name, used in wanted.items() if not used]
    return remember(
        "plan",
        (tables.fingerprint, repr((columns, wanted, kinds))),
        lambda: plan_columns(tables, columns, include=include, exclude=exclude, kinds=kinds),
    )


def _apply(key: str, plan: ColumnPlan, columns: Sequence[str] | None, choices: Choices) -> None:
    """Take over the grid's edits, unless they make no plan."""
    edits = st.session_state[key]["edited_rows"]
    wanted, kinds = dict(choices.wanted), dict(choices.kinds)
    for row, cells in edits.items():
        column = plan.columns[int(row)]
        if cells.get("used", column.used) != column.used:
            wanted[column.name] = cells["used"]
        if cells.get("kind", column.kind) != column.kind:
            kinds[column.name] = cells["kind"]
            if cells["kind"] in ("id", "text", "constant"):
                wanted.pop(column.name, None)
    try:
        plan = _plan(plan.tables, columns, wanted, kinds)
        choices.wanted, choices.kinds = wanted, kinds
    except InputError as error:
        choices.error = str(error)
    if any(
        getattr(plan.columns[int(row)], name) != value
        for row, cells in edits.items()
        for name, value in cells.items()
    ):
        choices.revision += 1
