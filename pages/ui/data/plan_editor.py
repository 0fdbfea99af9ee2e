"""The column plan, shown and changed. The choices are shared by all screens, and go by name."""

import uuid
import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from lstt_core.base.wording import printable
from lstt_core.tables.kinds import KINDS
from lstt_core.tables.plan import ColumnPlan
from lstt_core.tables.summary import describe_values
from lstt_core.tables.two_tables import TwoTables
from lstt_core.workbench.choices import Choices
from pages.ui.common.state import remember
from pages.ui.common.text import show_error

ROW_PIXELS, VISIBLE_ROWS = 30, 12
# The grid lays its own edits over the data, until it is given a new key.
REVISION_KEY = "plan-revision"

Columns = Sequence[str] | None


def choices_key(uploaded: bool, columns: Columns) -> str:
    """Where the session keeps its `Choices`. `columns` are the ones used before any change."""
    return f"plan-choices-{uploaded}-{columns!r}"


def current_choices(tables: TwoTables, columns: Columns = None) -> Choices:
    return st.session_state.get(choices_key(tables.origin is not None, columns), Choices())


def choosing(tables: TwoTables, columns: Columns, choices: Choices) -> Callable[[], None]:
    """A callback that makes these the choices.

    It does not hold the tables, since Streamlit keeps a widget's callback for the whole visit.
    """
    key = choices_key(tables.origin is not None, columns)
    return lambda: st.session_state.update({key: choices, REVISION_KEY: uuid.uuid4().hex})


def current_plan(tables: TwoTables, columns: Columns = None, **design: Any) -> ColumnPlan:
    return _plan(tables, columns, current_choices(tables, columns), design)[0]


def plan_editor(tables: TwoTables, columns: Columns = None, **design: Any) -> ColumnPlan:
    """Draw the plan as a grid in which "Use" and "Kind" can be changed, and return it."""
    choices, plan = current_choices(tables, columns), current_plan(tables, columns, **design)
    rows = remember("plan-rows", plan, lambda: _rows(plan))
    config, (a, b) = st.column_config, (printable(name, 14) for name in tables.names)
    key = (
        f"plan-{tables.fingerprint}-{columns!r}-{design!r}-{st.session_state.get(REVISION_KEY, 0)}"
    )
    st.container(key="user-grid-plan").data_editor(
        rows,
        key=key,
        on_change=_apply,
        args=(key, weakref.ref(plan), columns, design),
        hide_index=True,
        row_height=ROW_PIXELS,
        height=ROW_PIXELS * min(len(rows), VISIBLE_ROWS) + 38,
        disabled=["name", "missing_a", "missing_b", "about"],
        column_config={
            "used": config.CheckboxColumn("Use", width=48),
            "name": config.TextColumn("Column"),
            "kind": config.SelectboxColumn("Kind", options=list(KINDS), required=True, width=90),
            "missing_a": config.NumberColumn(f"Missing in {a}", format="%.3g%%"),
            "missing_b": config.NumberColumn(f"Missing in {b}", format="%.3g%%"),
            "about": config.TextColumn("Values, or why it is left out", width="large"),
        },
        alt="The columns, their kinds, and whether they are compared",
    )
    if error := st.session_state.pop("plan-error", ""):
        show_error(error)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Tick a column to use it. Double-click a kind to change it.", width="stretch")
        nothing = choices.without(column.name for column in plan.used)
        reset = Choices(adjust=choices.adjust, margin=choices.margin)
        for label, new in (("Untick all", nothing), ("Reset", reset)):
            click = choosing(tables, columns, new)
            st.button(label, type="tertiary", on_click=click, disabled=new == choices)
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


def _plan(
    tables: TwoTables, columns: Columns, choices: Choices, design: dict[str, Any]
) -> tuple[ColumnPlan, dict[str, str]]:
    identity = (tables.fingerprint, repr((columns, choices, design)))
    # The sidebar reads the design from a plan that holds nothing fixed, so each kind has a place.
    return remember(
        f"plan-{'adjust' in design}", identity, lambda: choices.plan(tables, columns, **design)
    )


def _apply(
    key: str, shown: weakref.ref[ColumnPlan], columns: Columns, design: dict[str, Any]
) -> None:
    """Take over the grid's edits, unless they make no plan."""
    if (plan := shown()) is None:
        return
    edits = {int(row): cells for row, cells in st.session_state[key]["edited_rows"].items()}
    tables, old = plan.given, current_choices(plan.given, columns)
    wanted, kinds, touched = dict(old.wanted), dict(old.kinds), set()
    for row, cells in edits.items():
        column = plan.columns[row]
        if cells.get("used", column.used) != column.used:
            wanted[column.name] = cells["used"]
            touched.add(column.name)
        if cells.get("kind", column.kind) != column.kind:
            kinds[column.name] = cells["kind"]
            touched.add(column.name)
            if cells["kind"] in ("id", "text", "constant"):
                wanted.pop(column.name, None)
    plan, refused = _plan(tables, columns, new := replace(old, wanted=wanted, kinds=kinds), design)
    if errors := [error for name, error in refused.items() if name in touched]:
        st.session_state["plan-error"] = " ".join(errors)
    overruled = any(
        getattr(plan.columns[row], name) != value
        for row, cells in edits.items()
        for name, value in cells.items()
    )
    if errors or overruled:
        choosing(tables, columns, old if errors else new)()
    else:
        st.session_state[choices_key(tables.origin is not None, columns)] = new
