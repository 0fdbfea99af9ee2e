"""The line above the workbench: what is compared, and the ways to take it elsewhere."""

import streamlit as st

from lstt_core.base.wording import count
from lstt_core.workbench.sources import Generated
from lstt_core.workbench.view import View
from pages.ui.common.text import plain
from pages.ui.common.widgets import show_code
from pages.ui.workbench.bench import Bench
from pages.ui.workbench.display import set_talking
from pages.ui.workbench.export import export
from pages.ui.workbench.layout import Layout
from pages.ui.workbench.share import show_link


def toolbar(screen: Layout, bench: Bench, view: View) -> None:
    screen.summary.markdown(f"**{view.source.title}** · {_summary(bench)}")
    with screen.tools:
        st.button(
            "Talk",
            icon=":material/co_present:",
            type="tertiary",
            on_click=set_talking,
            args=(True,),
        )
        if st.button("Share", icon=":material/link:", type="tertiary"):
            show_link(view)
        if st.button("Export", icon=":material/download:", type="tertiary"):
            export(bench, view.display)
        if st.button("Code", icon=":material/code:", type="tertiary"):
            show_code(view.code(bench.plan))


def _summary(bench: Bench) -> str:
    samples, source = bench.samples, bench.data.spec
    if isinstance(source, Generated):
        return source.recipe.description
    p, q = map(plain, bench.data.tables.names)
    summary = f"{p} ({samples.m:,} rows) against {q} ({samples.n:,} rows)"
    return f"{summary}, on {count(len(bench.plan.used), 'column')}" if bench.plan else summary
