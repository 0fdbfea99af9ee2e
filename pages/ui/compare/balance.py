"""How much the tables differ, with the summary table and the weights one click away."""

import streamlit as st

from lstt_core.comparison.effect.rows import weights_csv
from lstt_core.comparison.report.page import render_part
from lstt_core.comparison.report.size_words import SizeWords
from lstt_core.comparison.result import Comparison
from pages.ui.common.widgets import download


def how_much(result: Comparison) -> None:
    size = SizeWords(result)
    st.html(render_part("section", "How much", "") + render_part("how_much", size, file="size"))
    with st.expander(size.table_title):
        st.html(render_part("summary", size, file="size"))
        with st.container(horizontal=True):
            download("Download the table", result.summary_csv, "summary.csv")
            if result.effect is not None:
                download("Download the weights", lambda: weights_csv(result.weights), "weights.csv")
