"""The controls of the generated scenarios."""

import streamlit as st

from lstt_core.scenarios import SCENARIOS
from lstt_core.views.sources import MAX_DIMENSION, MAX_ROWS, MAX_SEED, Generated
from lstt_core.views.view import OPENING_SOURCE
from pages.ui.state import kept
from pages.ui.widgets import ladder, next_seed

SIZES = (5, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, MAX_ROWS)


def pick() -> Generated:
    key = st.pills(
        "Scenario",
        SCENARIOS,
        format_func=lambda key: SCENARIOS[key].title,
        required=True,
        label_visibility="collapsed",
        size="small",
        **kept("scenario", OPENING_SOURCE.scenario),
    )
    scenario = SCENARIOS[key]
    effect = scenario.effect.default
    if scenario.effect.adjustable:
        effect = st.slider(
            scenario.effect.label,
            scenario.effect.minimum,
            scenario.effect.maximum,
            step=scenario.effect.step,
            **kept(f"effect-{key}", effect),
        )
    left, right = st.columns(2, wrap=False)
    with left:
        m = ladder("Rows of P (m)", SIZES, "rows-m", OPENING_SOURCE.m)
    with right:
        n = ladder("Rows of Q (n)", SIZES, "rows-n", OPENING_SOURCE.n)

    st.session_state["dimension"] = max(
        st.session_state.get("dimension", OPENING_SOURCE.d), scenario.min_dimension
    )
    left, right = st.columns(2, wrap=False)
    left.button(
        "New data",
        icon=":material/casino:",
        on_click=next_seed,
        args=("data-seed",),
        width="stretch",
    )
    with right.popover("Dimension", width="stretch"):
        d = st.slider("Dimension (d)", scenario.min_dimension, MAX_DIMENSION, **kept("dimension"))
        st.caption("P and Q differ in the first two columns only. The others are noise.")
        seed = st.number_input("Data seed", 0, MAX_SEED, **kept("data-seed", OPENING_SOURCE.seed))
    # A slider's steps carry rounding error, which would show in links and code.
    return Generated(key, m, n, d, round(effect, 10), seed)


def restore(spec: Generated) -> None:
    st.session_state.update(
        {
            "scenario": spec.scenario,
            f"effect-{spec.scenario}": spec.effect,
            "rows-m": spec.m,
            "rows-n": spec.n,
            "dimension": spec.d,
            "data-seed": spec.seed,
        }
    )
