"""The parts of a comparison that need Streamlit: pictures, the ranking and the downloads."""

import json
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from lstt_core.base.wording import count, listing, printable
from lstt_core.comparison.report.page import python_code, render_part, render_report
from lstt_core.comparison.report.plots.figures import finding_figure
from lstt_core.comparison.report.story import Card, Story
from lstt_core.comparison.result import Comparison
from pages.ui.common.chart import chart
from pages.ui.common.text import plain
from pages.ui.common.widgets import download, show_code
from pages.ui.data.chooser import Data
from pages.ui.data.design_question import advice_buttons
from pages.ui.data.plan_editor import choosing, current_choices

OPEN_CARDS, MOST_CARDS = 3, 9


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
    _cards(story, story.pictured(OPEN_CARDS), "leading")
    _further(story)


def notes(story: Story) -> None:
    with st.expander(f"Notes ({len(story.notes) + 1})", key="compare-notes"):
        st.html(render_part("notes", story))


def _cards(story: Story, cards: Sequence[Card], key: str) -> None:
    with st.container(key=f"cards-{key}"):
        for number, card in enumerate(cards):
            with st.container(border=True, gap=None):
                st.html(render_part("finding", story, card))
                figure = finding_figure(card.pictured, story.names)
                chart(
                    figure,
                    f"finding-{key}-{number}",
                    height=180,
                    alt=f"{card.title} in both tables",
                )


@st.fragment
def _further(story: Story) -> None:
    more = story.changes[OPEN_CARDS:]
    label = (
        f"{count(len(more), 'more change')}, and the whole ranking" if more else "The whole ranking"
    )
    panel = st.expander(label, key="compare-ranking", on_change="rerun")
    if panel.open:
        with panel:
            _cards(story, more[:MOST_CARDS], "further")
            _ranking(story)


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
    chosen = [findings[row] for row in picked[:MOST_CARDS] if row < len(findings)]
    _cards(story, [Card(story.title(f), f.change.words, f) for f in chosen], "picked")
