"""The column plan, shown and changed."""

from collections.abc import Sequence

import streamlit as st

from lstt_core.tables.pair import TablePair
from lstt_core.tables.plan import ColumnPlan, plan_columns


def plan_editor(pair: TablePair, columns: Sequence[str] | None = None) -> ColumnPlan:
    plan = plan_columns(pair, columns)
    st.dataframe(plan.to_records())
    return plan
