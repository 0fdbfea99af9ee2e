"""What Compare tables shows for two tables: their report, with its controls."""

from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.api.comparisons import Comparison
from lstt_core.base.errors import InputError
from lstt_core.base.wording import count, printable
from lstt_core.findings.size.surface import surface_on
from lstt_core.findings.two_tables import Job
from lstt_core.phrasebook.findings import rule
from lstt_core.render.html import part
from lstt_core.render.spreadsheets import weights_csv
from lstt_core.report.model import Card, Cards, Picture, Report, Table
from lstt_core.report.two_tables import Story
from lstt_core.workbench.view import Settings
from pages.ui.common.state import remember
from pages.ui.common.text import plain, show_error
from pages.ui.common.widgets import download
from pages.ui.compare import screen
from pages.ui.compare.asks import choose_margin, hold_button
from pages.ui.compare.run import finished
from pages.ui.data.chooser import Data
from pages.ui.data.example_picker import credit
from pages.ui.data.plan_editor import choosing, current_choices, current_plan, plan_editor

SHOWN_ROWS, SHOWN_COLUMNS = 200, 50
OPEN_CARDS = 2


def show_comparison(data: Data, test: Settings, margins: DeltaGenerator) -> None:
    # The columns stand above all that changes with them, so they stay under the pointer.
    editor = st.container()
    with st.container(key="compare-result"):
        # Both places are emptied before the run, so an old result never stands beside new settings.
        top, body = st.empty(), st.empty()
    try:
        plan = current_plan(data.tables, data.columns, **data.design)
        with editor.expander("Columns: which are compared, and as what", key="compare-plan"):
            plan_editor(data.tables, data.columns, **data.design)
        with margins:
            margin = choose_margin(data, plan)
        identity = (plan.fingerprint, test.method, test.shuffles, test.seed)
        job = finished("compare", identity, partial(Job, plan, *identity[1:]), top)
    except InputError as error:
        with top:
            show_error(error)
        return
    if job is None:
        return
    result = remember(
        "compare-result",
        (identity, test.level, repr(margin)),
        lambda: Comparison.of(job.result(test.level, margin)),
    )
    report = Story(result).report(data.spec.code())
    with top.container():
        st.html(part("verdict", report))
        with st.container(horizontal=True, vertical_alignment="center"):
            _cures(report, data)
            screen.downloads(report, result.to_dict, "comparison")
    hold = partial(hold_button, data, result.plan)
    controls: screen.Controls = {
        ("picture", "forest"): lambda _: None,  # it stands among the findings
        ("cards", ""): partial(_findings, Story(result).forest(), report, hold),
        ("table", "ranking"): partial(_ranking, result, report, hold),
        ("cards", "echoes"): partial(_rules, result, report),
        ("cards", "rules"): partial(_rules, result, report),
        ("picture", "map"): partial(_map, result),
        ("table", "balance"): partial(_summary, result),
    }
    with body.container():
        screen.tabs(report, controls)
        credit(data.spec)


def _cures(report: Report, data: Data) -> None:
    screen.design_buttons(report, data.spec)
    choices = current_choices(data.tables, data.columns)
    for doubt in report.doubts:
        if doubt.cure and doubt.design is None:
            click = choosing(data.tables, data.columns, choices.taking(**doubt.keywords))
            st.button(plain(doubt.cure[0].upper() + doubt.cure[1:]), on_click=click)


def _findings(forest: Picture, report: Report, hold: screen.Below, found: Cards) -> None:
    screen.cards(found.leading(OPEN_CARDS), report, "leading", hold, forest)
    if more := found.marked[OPEN_CARDS:]:
        panel = st.expander(count(len(more), "more change"), key="compare-more", on_change="rerun")
        with panel:
            screen.cards(more[: screen.MOST_CARDS] if panel.open else (), report, "further", hold)


def _ranking(result: Comparison, report: Report, hold: screen.Below, table: Table) -> None:
    story, hint = Story(result), "Tick rows to see their pictures."
    # A new result starts with nothing picked.
    options = {"key": f"ranking-{id(result)}", "on_select": "rerun", "selection_mode": "multi-row"}
    picked = screen.grid(table, hint, alt="Columns and pairs, ranked", **options).selection.rows
    chosen = [story.card(story.ranking()[row]) for row in picked[: screen.MOST_CARDS]]
    screen.cards(chosen, report, "picked", hold)


def _rules(result: Comparison, report: Report, rules: Cards) -> None:
    def button(card: Card, key: str) -> None:
        if st.button("Show these rows", type="tertiary", key=key):
            _rows(result, report, list(map(rule, result.found_regions)).index(card.title))

    screen.cards(rules.cards, report, rules.key, button)


@st.dialog("The rows of this rule", width="large")
def _rows(result: Comparison, report: Report, number: int) -> None:
    region, given = result.found_regions[number], result.plan.given
    st.markdown(plain(rule(region)))
    ids = [column.name for column in result.plan.columns if column.kind == "id"]
    inside = np.split(result.in_region(number), [len(given.a)])
    # In a table of counts, a row stands for many cases.
    noun = "cases" if "count" in result.design else "rows"
    each = report.names, (given.a, given.b), inside, region.crude_shares, result.test.sizes
    sides = sorted(zip(*each, strict=True), key=lambda side: -side[3])
    tabs = st.tabs(
        [plain(f"{name}: {share * n:,.0f} of {n:,} {noun}") for name, *_, share, n in sides]
    )
    for place, (tab, (name, whole, met, *_)) in enumerate(zip(tabs, sides, strict=True)):
        table = whole.drop(columns=list(result.plan.excluded), errors="ignore")
        leading = [one for one in ids if one in table][:1]
        leading += [one for one in region.columns if one in table]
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


def _map(result: Comparison, picture: Picture) -> None:
    variables = {finding.names[0]: finding.variables[0] for finding in result.column_findings}
    own = [axis.name for axis in result.surface.axes] if result.surface else []
    names = st.multiselect(
        "The map's columns", variables, own, max_selections=2, placeholder="Choose one or two"
    )
    if names and names != own:
        fit = partial(surface_on, [variables[n] for n in names], result.shuffling.rows(result.seed))
        picture = Story(result).map(remember("compare-map", (result, tuple(names)), fit))
    screen.picture(picture)


def _summary(result: Comparison, table: Table) -> None:
    st.html(part("table", table))
    with st.container(horizontal=True):
        download("Download the table", result.summary_csv, "summary.csv")
        if result.effect is not None:
            download(
                "Download the weights",
                lambda: weights_csv(result.weights, result.plan),
                "weights.csv",
            )
