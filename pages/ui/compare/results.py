"""The parts of a comparison that need Streamlit: pictures, the ranking and the downloads."""

import json
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from lstt_core.base.wording import listing, printable
from lstt_core.comparison.report.page import python_code, render_part, render_report
from lstt_core.comparison.report.plots.figures import finding_figure, map_figure
from lstt_core.comparison.report.story import Story
from lstt_core.comparison.result import Comparison
from lstt_core.comparison.search.findings import Finding
from pages.ui.common.chart import chart
from pages.ui.common.text import plain
from pages.ui.common.widgets import download, show_code
from pages.ui.data.chooser import Data
from pages.ui.data.design_question import advice_buttons
from pages.ui.data.plan_editor import choosing, current_choices

MOST_CARDS = 9


def actions(result: Comparison, data: Data) -> None:
    code = python_code(result, data.spec.code())

    def report() -> bytes:
        return render_report(result, code).encode(errors="replace")

    def record() -> str:
        return json.dumps(result.to_dict(), indent=2, allow_nan=False)

    # A report on a p that is in doubt is not the next thing to do.
    weight = "secondary" if result.plan.advice else "primary"
    with st.container(horizontal=True, vertical_alignment="center"):
        advice_buttons(data.spec, result.plan)
        if separating := result.plan.separating:
            choices = current_choices(data.tables, data.columns).without(separating)
            label = plain(f"Compare without {listing(map(printable, separating), 3)}")
            click = choosing(data.tables, data.columns, choices)
            st.button(label, icon=":material/filter_alt_off:", on_click=click)
        download("Download the report", report, "comparison.html", "description", type=weight)
        download("JSON", record, "comparison.json", type="tertiary")
        if st.button("Code", icon=":material/code:", type="tertiary"):
            show_code(code)


def which(story: Story) -> None:
    st.html(render_part("section", "Which columns", story.which))
    leading = story.pictured(MOST_CARDS)
    _cards(story, leading, "leading")
    more = sum(finding not in leading for finding in story.flagged)
    label = "The whole ranking" + (f", with {more:,} more that differ" if more else "")
    with st.expander(label):
        _ranking(story)


def _cards(story: Story, findings: Sequence[Finding], key: str) -> None:
    with st.container(key=f"cards-{key}"):
        for number, finding in enumerate(findings):
            with st.container(border=True, gap=None):
                st.html(render_part("finding", story, finding))
                figure = finding_figure(finding, story.names)
                alt = f"{story.title(finding)} in both tables"
                chart(figure, f"finding-{key}-{number}", height=180, alt=alt)


@st.fragment
def _ranking(story: Story) -> None:
    findings = story.ranking()
    table = pd.DataFrame(
        {
            "Column or pair": [story.title(finding) for finding in findings],
            "Adjusted p": [finding.pvalue for finding in findings],
            "Gap": [None if f.pair else 100 * f.distance for f in findings],
            "What changed": [story.words(finding) for finding in findings],
        }
    )
    config = st.column_config
    picked = st.dataframe(
        table,
        # A new result starts with nothing picked.
        key=f"ranking-{id(story.result)}",
        hide_index=True,
        placeholder="",
        on_select="rerun",
        selection_mode="multi-row",
        column_config={
            "Adjusted p": config.NumberColumn(format="%.3g"),
            "Gap": config.NumberColumn(format="%.1f%%"),
            "What changed": config.TextColumn(width="large"),
        },
        alt="Columns and pairs, ranked",
    ).selection.rows
    st.caption(f"Tick rows to see their pictures. {story.gap}")
    _cards(story, [findings[row] for row in picked[:MOST_CARDS] if row < len(findings)], "picked")


def where(story: Story) -> None:
    if story.result.surface is None:
        return
    st.html(render_part("section", "Where", story.where))
    left, right = st.container(key="where").columns(2, gap="medium")
    with left:
        figure = map_figure(story.result.surface, story.names)
        chart(figure, "map", height=430, alt="The density ratio, with both tables' rows")
    right.html(render_part("typical", story))
