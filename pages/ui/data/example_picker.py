"""The controls of the example tables."""

import streamlit as st

from lstt_core.plots.marks import P_COLOR, Q_COLOR
from lstt_core.render.html import TEMPLATES
from lstt_core.scenarios.examples import EXAMPLES
from lstt_core.workbench.pixels import compare_pixels
from lstt_core.workbench.sources import FromExample, Source, example_groups, example_table
from pages.ui.common import component
from pages.ui.common.state import kept
from pages.ui.common.text import plain


def pick() -> FromExample:
    state = st.session_state
    key = st.selectbox(
        "Table",
        [key for key in EXAMPLES if EXAMPLES[key].listed or key == state.get("linked-example")],
        format_func=lambda key: EXAMPLES[key].title,
        **kept("example", next(iter(EXAMPLES))),
    )
    example, groups = EXAMPLES[key], example_groups(key)
    group = st.selectbox("Group column", groups, **kept(f"group-{key}", example.group))
    first = example.groups if group == example.group else groups[group]
    p, q = (
        place.selectbox(side, groups[group], **kept(f"{side}-{key}-{group}", value))
        for place, side, value in zip(st.columns(2, wrap=False), "PQ", first, strict=False)
    )
    columns = st.multiselect(
        "Columns to compare",
        [column for column in example_table(key).columns if column != group],
        **kept(f"columns-{key}-{group}", [name for name in example.columns if name != group]),
    )
    return FromExample(key, group, (p, q), tuple(columns))


def credit(source: Source, pixels: bool = True) -> None:
    """Where an example comes from, and for images a picture of the `pixels` that differ."""
    if isinstance(source, FromExample):
        example = EXAMPLES[source.example]
        if pixels and example.pixels:
            with st.spinner("Testing each pixel"):
                found = compare_pixels(source)
            template = TEMPLATES.from_string(component.source("data/pixels.html"))
            st.html(template.render(found=found, names=source.values, colors=(P_COLOR, Q_COLOR)))
        st.caption(plain(f"{example.description} {example.credit}"))


def restore(spec: FromExample) -> None:
    state, split = st.session_state, f"{spec.example}-{spec.group}"
    if not EXAMPLES[spec.example].listed:
        state["linked-example"] = spec.example
    state["example"], state[f"group-{spec.example}"] = spec.example, spec.group
    state[f"P-{split}"], state[f"Q-{split}"] = spec.values
    state[f"columns-{split}"] = list(spec.columns)
