"""A report on the screen. A view brings its own controls for the blocks that have any."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from lstt_core.plots.paint_plotly import to_figure
from lstt_core.render.html import part, to_page
from lstt_core.report.model import Block, Card, Fold, Picture, Report, Section, Table
from lstt_core.workbench.sources import Source
from pages.ui.common.text import plain
from pages.ui.common.widgets import chart, download, show_code
from pages.ui.data.design_question import answer_button

MOST_CARDS = 9

# By a block's kind and key: what draws it in place of `block`.
Controls = Mapping[tuple[str, str], Callable[[Any], object]]
# Draws the controls of a card, given a key for them.
Below = Callable[[Card, str], None]


def design_buttons(report: Report, source: Source) -> None:
    for doubt in filter(None, [report.basis, *report.doubts]):
        if doubt.design is not None:
            weight = "tertiary" if doubt is report.basis else "primary"
            answer_button(source, doubt.cure, doubt.design, type=weight)


def downloads(report: Report, record: Callable[[], dict[str, Any]], name: str) -> None:
    def page() -> bytes:
        return to_page(report).encode(errors="replace")

    def as_json() -> str:
        return json.dumps(record(), indent=2, allow_nan=False)

    # A report on a p that is in doubt is not the next thing to do.
    weight = "secondary" if any(doubt.cure for doubt in report.doubts) else "primary"
    download("Download the report", page, f"{name}.html", "description", type=weight)
    download("JSON", as_json, f"{name}.json", type="tertiary")
    if st.button("Code", icon=":material/code:", type="tertiary"):
        show_code(report.code)


def body(report: Report, controls: Controls) -> None:
    for section in report.sections:
        _section(section, report, controls)
    if notes := len(report.notes) + bool(report.caveat):
        with st.expander(f"Notes ({notes})", key="compare-notes"):
            st.html(part("notes", report))


def tabs(report: Report, controls: Controls) -> None:
    """As `body`, with one section in sight at a time."""
    *places, notes = st.tabs([*(section.title for section in report.sections), "Notes"])
    for place, section in zip(places, report.sections, strict=True):
        with place:
            _section(replace(section, title=""), report, controls)
    notes.html(part("notes", report))


@st.fragment
def _section(section: Section, report: Report, controls: Controls) -> None:
    if section.title or section.opening:
        st.html(part("heading", section.title, section.opening))
    for one in section.blocks:
        block(one, report, controls)


def block(shown: Block, report: Report, controls: Controls) -> None:
    if own := controls.get((shown.kind, shown.key)):
        own(shown)
    elif isinstance(shown, Fold):
        panel = st.expander(plain(shown.title), key=f"compare-{shown.key}", on_change="rerun")
        if panel.open:
            inside = panel.container(key="where" if shown.beside else None)
            places = (
                inside.columns(2, gap="medium") if shown.beside else [inside] * len(shown.blocks)
            )
            for place, inner in zip(places, shown.blocks, strict=True):
                with place:
                    block(inner, report, controls)
    elif isinstance(shown, Picture):
        picture(shown)
    else:
        st.html(part(shown.kind, shown))


def cards(
    shown: Sequence[Card], report: Report, key: str, below: Below, first: Picture | None = None
) -> None:
    with st.container(key=f"cards-{key}"):
        if first:
            with st.container(border=True, gap=None):
                picture(first)
        for number, card in enumerate(shown):
            with st.container(border=True, gap=None):
                st.html(part("card", card, report.names))
                if card.chart:
                    alt = f"{card.title} in both tables"
                    chart(to_figure(card.chart()), f"finding-{key}-{number}", height=160, alt=alt)
                below(card, f"below-{key}-{number}")


def picture(shown: Picture, hint: str = "", **options: Any) -> None:
    figure = to_figure(shown.chart())
    chart(figure, shown.key, height=figure.layout.height or 400, alt=shown.title, **options)
    st.caption(plain(f"{hint} {shown.caption}".strip()))


def grid(shown: Table, hint: str, **options: Any) -> Any:
    """A table whose rows can be ticked. Keywords go to `st.dataframe`."""
    frame = pd.DataFrame(shown.rows, columns=shown.heads)
    frame.insert(2, "Differs", ["yes" * marked for marked in shown.marked])
    picked = st.dataframe(frame, hide_index=True, **options)
    st.caption(f"{hint} {shown.caption}")
    return picked
