"""Two further questions: what differs with some columns held fixed, and is it close enough?"""

from dataclasses import replace

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.base.wording import printable
from lstt_core.findings.equivalence import measured
from lstt_core.phrasebook.differences import margin_unit
from lstt_core.report.model import Card
from lstt_core.tables.plan import ColumnPlan
from pages.ui.common.text import plain
from pages.ui.data.chooser import Data
from pages.ui.data.plan_editor import choices_key, choosing, current_choices

HELD_KEY, MARGINS_KEY = "compare-held", "compare-margins"


def choose_held(data: Data) -> Data:
    """Draw the picker, and return the data under the design that it asks for."""
    state, place = st.session_state, _place(data)
    choices = current_choices(data.tables, data.columns)
    options = [str(name) for name in data.tables.a.columns]
    _show(HELD_KEY, held := [name for name in choices.adjust if name in options])
    st.sidebar.multiselect(
        "Hold fixed",
        options,
        key=HELD_KEY,
        on_change=lambda: state.update({place: replace(choices, adjust=tuple(state[HELD_KEY]))}),
        placeholder="Nothing",
        help="Ask whether anything else differs among rows that are alike in these columns.",
    )
    return replace(data, design=data.design | {"adjust": held}) if held else data


def hold_button(data: Data, plan: ColumnPlan, card: Card, key: str) -> None:
    """Under a finding, if its column can be held fixed and leaves another to compare."""
    try:
        held = plan.design.holding([*plan.design.held, card.column]).held
    except InputError:
        return
    if card.column and card.differs and len(plan.used) > 1:
        choices = replace(current_choices(data.tables, data.columns), adjust=held)
        if st.button("Hold this fixed", key=key, icon=":material/push_pin:", type="tertiary"):
            choosing(data.tables, data.columns, choices)()
            st.rerun()


def choose_margin(data: Data, plan: ColumnPlan) -> dict[str, float] | None:
    """An amount for each picked column, in its own units."""
    state, place = st.session_state, _place(data)
    choices, columns = current_choices(data.tables, data.columns), {c.name: c for c in plan.used}
    margin = {name: size for name, size in choices.margin.items() if name in columns}
    # A column that is picked waits for its amount.
    picked = [name for name in state.get(MARGINS_KEY, ()) if name in columns]
    _show(MARGINS_KEY, picked := list(dict.fromkeys([*picked, *margin])))

    def take() -> None:
        typed = {name: state.get(f"margin-{name}") for name in state[MARGINS_KEY]}
        state[place] = replace(choices, margin={n: x for n, x in typed.items() if x})

    st.multiselect(
        "Close enough in",
        columns,
        key=MARGINS_KEY,
        on_change=take,
        placeholder="No margin",
        help="Say for some columns how large a difference would not matter.",
    )
    for name in picked:
        _show(key := f"margin-{name}", margin.get(name))
        unit = margin_unit(next(measured(columns[name].typed(plan.m))))
        label = plain(f"Margin for {printable(name)}{unit and f', in {unit}'}")
        st.number_input(label, 0.0, value=None, format="%g", key=key, on_change=take)
    return margin or None


def _show(key: str, value: object) -> None:
    """Setting a control that has the value already would undo a pick that is on its way."""
    if st.session_state.get(key) != value:
        st.session_state[key] = value


def _place(data: Data) -> str:
    return choices_key(data.tables.origin is not None, data.columns)
