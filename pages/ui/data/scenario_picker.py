"""The controls of the generated scenarios."""

import streamlit as st

from lstt_core.scenarios import SCENARIOS, Scenario
from lstt_core.scenarios.dependent import ALL_SCENARIOS
from lstt_core.workbench.sources import MAX_DIMENSION, MAX_ROWS, MAX_SEED, Generated
from lstt_core.workbench.view import OPENING_SOURCE
from pages.ui.common.state import kept
from pages.ui.common.widgets import ladder, next_seed, tidy

SIZES = (5, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, MAX_ROWS)


def pick(dependent: bool) -> Generated:
    scenario = pick_scenario(dependent)
    effect = pick_effect(scenario)
    left, right = st.columns(2, wrap=False)
    with left:
        m = ladder("Rows of P (m)", SIZES, "data-m", OPENING_SOURCE.m)
    with right:
        n = ladder("Rows of Q (n)", SIZES, "data-n", OPENING_SOURCE.n)

    left, right = st.columns(2, wrap=False)
    left.button(
        "New data",
        icon=":material/casino:",
        on_click=next_seed,
        args=("data-seed",),
        width="stretch",
    )
    with right.popover("Dimension", width="stretch"):
        d = pick_dimension(scenario)
        st.caption("P and Q differ only in the first two columns. The other columns are noise.")
        if scenario.min_dimension > 1:
            st.caption(f"This scenario needs at least {scenario.min_dimension} columns.")
        seed = st.number_input("Data seed", 0, MAX_SEED, **kept("data-seed", OPENING_SOURCE.seed))
    return Generated(scenario.key, m, n, d, effect, seed)


def pick_scenario(dependent: bool = False) -> Scenario:
    """Scenarios with `dependent` rows are only for screens that follow a design."""
    offered = ALL_SCENARIOS if dependent else SCENARIOS
    if st.session_state.get("scenario") not in offered:
        st.session_state["scenario"] = OPENING_SOURCE.scenario
    key = st.pills(
        "Scenario",
        offered,
        format_func=lambda key: offered[key].title,
        required=True,
        label_visibility="collapsed",
        size="small",
        **kept("scenario", OPENING_SOURCE.scenario),
    )
    return offered[key]


def pick_effect(scenario: Scenario) -> float:
    effect = scenario.effect
    if not effect.adjustable:
        return effect.default
    state = kept(f"effect-{scenario.key}", effect.opening or effect.default)
    value = st.slider(effect.label, effect.minimum, effect.maximum, step=effect.step, **state)
    return tidy(value)


def pick_dimension(scenario: Scenario) -> int:
    state = kept("dimension", OPENING_SOURCE.d)
    if st.session_state["dimension"] < scenario.min_dimension:
        st.session_state["dimension"] = scenario.min_dimension
    # The limits stay fixed, because Streamlit resets a slider whose limits change.
    return st.slider("Number of columns (d)", 1, MAX_DIMENSION, **state)


def restore(spec: Generated) -> None:
    state = st.session_state
    state["scenario"], state[f"effect-{spec.scenario}"] = spec.scenario, spec.effect
    state.update({"data-m": spec.m, "data-n": spec.n, "dimension": spec.d, "data-seed": spec.seed})
