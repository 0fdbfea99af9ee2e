"""What lies on the workbench: the samples, and the test that is running on them."""

from dataclasses import dataclass

import streamlit as st

from lstt_core.base.wording import count
from lstt_core.design.roles import DesignColumns
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.tables.plan import ColumnPlan, plan_columns
from lstt_core.workbench.sources import FromExample, Generated, Uploaded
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


@dataclass(frozen=True)
class Bench:
    data: Data
    settings: Settings
    plan: ColumnPlan | None
    live: LiveRun

    @property
    def samples(self) -> Samples:
        return self.live.run.statistic.samples

    @property
    def notes(self) -> tuple[str, ...]:
        return self.plan.notes if self.plan else ()

    @property
    def summary(self) -> str:
        """What is compared, as Markdown."""
        samples, source = self.samples, self.data.spec
        if isinstance(source, Generated):
            return source.recipe.description
        p, q = map(plain, self.data.tables.names)
        sides = f"{p} ({samples.m:,} rows) against {q} ({samples.n:,} rows)"
        return f"{sides}, on {count(len(self.plan.used), 'column')}" if self.plan else sides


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
    source = plan.fingerprint if plan and isinstance(data.spec, Uploaded) else data.spec
    # The level and the number of shuffles are not in it: changing them keeps the values so far.
    identity = (source, repr(data.design), settings.method, settings.model, settings.seed)
    rows = len(data.tables.a) + len(data.tables.b)
    public = isinstance(data.spec, Generated | FromExample) and rows <= SHARED_ROWS

    def samples() -> Samples:
        return plan.samples() if plan else as_samples(data.tables.a, data.tables.b)

    live = live_run("workbench", identity, lambda: settings.start(samples()), shared=public)
    return Bench(data, settings, plan, live)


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
