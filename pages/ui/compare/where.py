"""Where the tables differ: the rules with their rows, and a map on columns of one's choice."""

import numpy as np
import streamlit as st

from lstt_core.base.wording import printable
from lstt_core.comparison.effect.surface import Surface, surface_on
from lstt_core.comparison.report.page import render_part
from lstt_core.comparison.report.plots.figures import map_figure
from lstt_core.comparison.report.story import Story
from lstt_core.comparison.result import Comparison
from pages.ui.common.chart import chart
from pages.ui.common.state import remember
from pages.ui.common.text import plain

SHOWN_ROWS, SHOWN_COLUMNS = 200, 50


@st.fragment
def where(result: Comparison, story: Story) -> None:
    st.html(render_part("section", "Where", story.where.opening))
    if story.where.regions:
        with st.container(key="cards-rules"):
            for number, region in enumerate(story.where.regions):
                with st.container(border=True, gap=None):
                    st.html(render_part("region", story.where, region))
                    if st.button("Show these rows", type="tertiary", key=f"rule-{number}"):
                        _rows(result, story, result.found_regions.index(region))
    if result.surface is not None:
        label = "A map of the difference, and the most typical rows"
        panel = st.expander(label, key="compare-map", on_change="rerun")
        if panel.open:
            left, right = panel.container(key="where").columns(2, gap="medium")
            with left:
                _map(result, story, result.surface)
            right.html(render_part("typical", story))


@st.dialog("The rows of this rule", width="large")
def _rows(result: Comparison, story: Story, number: int) -> None:
    region, given = result.found_regions[number], result.plan.given
    st.markdown(plain(story.where.rule(region)))
    ids = [column.name for column in result.plan.columns if column.kind == "id"][:1]
    inside = np.split(result.in_region(number), [len(given.a)])
    sides = sorted(
        zip(story.names, (given.a, given.b), inside, strict=True), key=lambda side: -side[2].mean()
    )
    tabs = st.tabs([plain(f"{name}: {met.sum():,} of {len(met):,} rows") for name, _, met in sides])
    for place, (tab, (name, table, met)) in enumerate(zip(tabs, sides, strict=True)):
        leading = [column for column in (*ids, *region.columns) if column in table]
        order = list(dict.fromkeys([*leading, *table.columns]))[:SHOWN_COLUMNS]
        shown = table.iloc[np.flatnonzero(met)[:SHOWN_ROWS]][order]
        grid = tab.container(key=f"user-grid-rule-{place}")
        grid.dataframe(
            shown, placeholder="—", alt=f"The rows of {printable(name)} that meet the rule"
        )
        if met.sum() > SHOWN_ROWS:
            tab.caption(
                f"These are the first {SHOWN_ROWS}. In Python, `result.in_region({number})` marks "
                "all."
            )


def _map(result: Comparison, story: Story, surface: Surface) -> None:
    variables = {finding.names[0]: finding.variables[0] for finding in result.column_findings}
    own = [axis.name for axis in surface.axes]
    names = st.multiselect(
        "The map's columns", variables, own, max_selections=2, placeholder="Choose one or two"
    )
    if names and names != own:

        def fit() -> Surface:
            rows = result.plan.samples().design.rows(result.seed)
            return surface_on([variables[name] for name in names], rows)

        surface = remember("compare-map", (result, tuple(names)), fit)
    chart(
        map_figure(surface, story.names),
        "map",
        height=400,
        alt="The density ratio, with both tables' rows",
    )
    st.caption(plain(story.where.map_caption(surface)))
