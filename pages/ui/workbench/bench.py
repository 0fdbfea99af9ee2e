"""What lies on the workbench: the samples, and the test that is running on them."""

import contextlib
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from lstt_core.base.wording import count
from lstt_core.design.roles import DesignColumns
from lstt_core.samples.samples import Samples
from lstt_core.tables.plan import ColumnPlan, plan_columns
from lstt_core.workbench.moves import MAX_MOVES, Move, Moves
from lstt_core.workbench.sources import FromExample, Generated, Uploaded
from lstt_core.workbench.staging import StageRows
from lstt_core.workbench.view import Settings
from pages.ui.common.state import remember
from pages.ui.common.text import plain, show_notes
from pages.ui.data.chooser import Data
from pages.ui.data.design_question import answer_button
from pages.ui.data.plan_editor import current_plan, plan_editor
from pages.ui.player.feed import LiveRun
from pages.ui.player.player import live_run

# Larger runs hold too much memory to be kept for other visitors.
SHARED_ROWS = 600
# Moves belong to their data, and come back with them. Those of so many data are kept.
KEPT_EDITS = 20


@dataclass(frozen=True)
class Bench:
    data: Data
    settings: Settings
    plan: ColumnPlan | None
    live: LiveRun
    rows: StageRows

    @property
    def samples(self) -> Samples:
        return self.live.run.statistic.samples

    @property
    def notes(self) -> tuple[str, ...]:
        dragged = ["Points were dragged, so these are not the original data."] * bool(
            self.rows.made
        )
        return (*dragged, *(self.plan.notes if self.plan else ()))

    @property
    def summary(self) -> str:
        """What is compared, as Markdown."""
        samples, source = self.samples, self.data.spec
        moved = f"after {count(len(self.rows.made), 'move')} by hand" if self.rows.made else ""
        if isinstance(source, Generated):
            return f"Generated samples, {moved}" if moved else source.recipe.description
        p, q = map(plain, self.data.tables.names)
        sides = f"{p} ({samples.m:,} rows) against {q} ({samples.n:,} rows)"
        columns = f"on {count(len(self.plan.used), 'column')}" if self.plan else ""
        return ", ".join(filter(None, [sides, columns, moved]))

    def take_moves(self, sent: Any) -> None:
        """As the stage sends them."""
        with contextlib.suppress(KeyError, TypeError, ValueError):
            moves = tuple(
                Move(int(one["side"]), one["row"] and int(one["row"]), (*map(float, one["by"]),))
                for one in sent[:MAX_MOVES]
            )
            set_moves(_owner(self.data, self.plan), moves)


def choose_columns(data: Data) -> ColumnPlan | None:
    """The column plan of a table; for an upload, with a button that opens its editor."""
    if data.columns:
        identity = (data.spec, repr(data.design))
        return remember(
            "example-plan", identity, lambda: plan_columns(data.tables, data.columns, **data.design)
        )
    if not isinstance(data.spec, Uploaded):
        return None
    plan = current_plan(data.tables, **data.design)
    label = f"Columns: {len(plan.used)} of {len(plan.columns)}"
    if st.button(label, icon=":material/view_column:", width="stretch"):
        _edit_columns(data)
    return plan


def set_up(data: Data, plan: ColumnPlan | None, settings: Settings) -> Bench:
    """Start the test, unless it is running already. Raises InputError if it cannot be."""
    owner = _owner(data, plan)
    moves = st.session_state.get("moves", {}).get(owner, ())
    same_rows = (owner, repr(data.design), moves)
    rows = remember("stage-rows", same_rows, lambda: StageRows(data.spec, data.tables, plan, moves))
    if rows.made != moves:
        st.warning("The dragged points of this link do not fit its data, so they were left out.")
    # The level and the number of shuffles are not in it: changing them keeps the values so far.
    identity = (*same_rows, settings.method, settings.model, settings.seed)
    size = len(data.tables.a) + len(data.tables.b)
    public = isinstance(data.spec, Generated | FromExample) and size <= SHARED_ROWS
    live = live_run("workbench", identity, lambda: settings.start(rows.samples), shared=public)
    return Bench(data, settings, plan, live, rows)


def set_moves(owner: Hashable, moves: Moves) -> None:
    held = [item for item in st.session_state.get("moves", {}).items() if item[0] != owner]
    st.session_state["moves"] = dict([*held, (owner, moves)][-KEPT_EDITS:])


def _owner(data: Data, plan: ColumnPlan | None) -> Hashable:
    return plan.fingerprint if plan and isinstance(data.spec, Uploaded) else data.spec


def show_basis(bench: Bench) -> None:
    """Why the rows are not shuffled freely, if nobody asked for that."""
    if bench.plan and bench.plan.sign:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                plain(f"{bench.plan.sign.reason} {bench.samples.design.account.shuffled}"),
                width="stretch",
            )
            answer_button(
                bench.data.spec, "shuffle the rows freely", DesignColumns(), type="tertiary"
            )


@st.dialog("Columns to compare", width="large", on_dismiss="rerun")
def _edit_columns(data: Data) -> None:
    show_notes(plan_editor(data.tables, **data.design).notes)
    if st.button("Done", type="primary"):
        st.rerun()
