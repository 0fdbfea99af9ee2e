"""What Compare tables shows before there are any: a place for files, and questions to try."""

from functools import cache

import numpy as np
import streamlit as st

from lstt_core.plots.offline import TEMPLATES
from lstt_core.scenarios.examples import QUESTIONS, Example
from lstt_core.workbench.sources import FromExample, Generated, Source
from pages.ui.common.component import source
from pages.ui.data.chooser import restore_data
from pages.ui.data.design_question import given_answer, set_answer
from pages.ui.data.upload_card import card
from pages.ui.data.upload_slot import slot

BARS = 22


def door() -> None:
    with st.container(key="door"):
        st.title("Do two tables differ, and where?", anchor=False)
        st.markdown(
            "Get a verdict, the columns and rows behind it, the size of the difference, and a "
            "report to pass on."
        )
        card(slot("A"), "Drop two files here, or one that holds both groups")
        st.subheader("Or try a question on real data", anchor=False)
        with st.container(key="questions"):
            for number, example in enumerate(QUESTIONS):
                with st.container(border=True, gap="xsmall", key=f"question-{number}"):
                    st.html(_glimpse(example))
                    st.button(
                        example.question,
                        type="tertiary",
                        wrap=True,
                        on_click=_open,
                        args=(_source(example),),
                    )
                    st.caption(example.about)


def introduce(chosen: Source) -> None:
    """One line on data that are not the visitor's own."""
    if isinstance(chosen, Generated):
        st.caption("These are generated data. For your own tables, choose Upload in the sidebar.")
    for example in QUESTIONS:
        if chosen == _source(example) and given_answer(chosen) is None:
            st.markdown(f"**{example.question}** {example.about}.")


def _open(chosen: FromExample) -> None:
    restore_data(chosen)
    set_answer(chosen, None)


def _source(example: Example) -> FromExample:
    return FromExample(example.key, example.group, example.groups, example.columns)


@cache
def _glimpse(example: Example) -> str:
    """The first column's histogram in both groups, one upward and one downward."""
    chosen = _source(example)
    tables = chosen.tables()
    sides = [side[chosen.columns[0]].dropna() for side in (tables.a, tables.b)]
    edges = np.histogram_bin_edges(np.concatenate(sides), BARS)
    shares = np.array([np.histogram(side, edges)[0] / len(side) for side in sides])
    heights = np.rint(100 * shares / shares.max())
    return TEMPLATES.from_string(source("compare/glimpse.html")).render(heights=heights)
