"""The five views of the Experiments screen, each from top to bottom."""

from dataclasses import replace

import streamlit as st

from lstt_core.experiments import ladders
from lstt_core.experiments.panels import paper_sheet
from lstt_core.experiments.paper import CREDIT, stored_csv, stored_results
from lstt_core.experiments.rows_needed import SEARCH_SIZES
from lstt_core.experiments.samplers import ScenarioSampler, TableSampler
from lstt_core.experiments.wording import how_made, percent
from lstt_core.scenarios import SCENARIOS, Scenario
from lstt_core.workbench.sources import MAX_ROWS
from pages.ui.common.state import kept, remember
from pages.ui.common.text import plain, show_notes
from pages.ui.common.widgets import download, ladder
from pages.ui.data.chooser import choose_data
from pages.ui.data.design_question import ask_first
from pages.ui.data.plan_editor import current_plan, plan_editor
from pages.ui.data.scenario_picker import SIZES, pick_dimension, pick_effect, pick_scenario
from pages.ui.experiments.live import (
    AGAINST,
    SIZE_RATIOS,
    TARGETS,
    live_study,
    pick_tests,
    show_sheet,
)


def paper() -> None:
    st.subheader("The paper's experiment on its six data sets", anchor=False)
    settings = next(iter(stored_results().values())).settings
    st.markdown(
        ":gray-badge[:material/inventory_2: Stored results] "
        "The curves show how often a test does not reject the null hypothesis H₀, which says "
        f"that P and Q are the same distribution. {how_made(settings)}"
    )
    show_sheet(paper_sheet(), "paper")
    st.caption(
        f"{CREDIT} These data are not part of the app. Choose **Your table** to run the same "
        "experiment on other data."
    )
    download("CSV", stored_csv, "paper.csv", mime="text/csv")


def table() -> None:
    st.subheader("The paper's experiment on your table", anchor=False)
    data = choose_data(designs=True)
    if data is None:
        return
    plan = current_plan(data.tables, data.columns, **data.design)
    if ask_first(data.spec, plan):
        return
    p, q = (plain(name) for name in data.tables.names)
    about = st.empty()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        tests = pick_tests()
    stage = st.container()
    with st.expander("Columns"):
        plan_editor(data.tables, data.columns, **data.design)
    whole = remember(
        "experiment-whole", plan.fingerprint, lambda: TableSampler.of("", plan, (1.0,))
    )
    design = whole.table.design
    about.markdown(
        f"Each trial draws a share η of the {design.noun}s of {p} and of {q}, and tests these two "
        "samples. As a check, other trials mix the two groups first, so that nothing differs."
    )
    show_notes((*plan.notes, *design.account.notes))
    with right:
        etas = ladders.spread(*_pick_shares(design.m, design.n, design.most_folds))
    sampler = remember(
        "experiment-sampler",
        (plan.fingerprint, data.spec.title, etas),
        lambda: replace(whole, name=data.spec.title, etas=etas),
    )
    with stage:
        live_study(sampler, tests)


def power() -> None:
    st.subheader("How often does each test find the difference?", anchor=False)
    with st.sidebar:
        scenario = pick_scenario()
        against = st.segmented_control(
            "Plot the power against",
            AGAINST,
            format_func=AGAINST.__getitem__,
            required=True,
            disabled=not scenario.effect.adjustable,
            width="stretch",
            **kept("experiment-against", "size"),
        )
        if against == "effect" and scenario.effect.adjustable:
            effect = scenario.effect
            largest = st.slider(
                f"{effect.label}: from 0 up to",
                effect.step,
                effect.maximum,
                step=effect.step,
                **kept(f"experiment-effect-{scenario.key}", effect.default),
            )
            effects = ladders.effect_steps(effect, largest)
            sizes: tuple[int, ...] = (ladder("Rows of P", SIZES, "experiment-rows", 50),)
        else:
            effects = (pick_effect(scenario),)
            ends = ladder("Rows of P", SIZES, "experiment-sizes", (10, 100))
            sizes = ladders.spread_sizes(*ends)
        sampler = _scenario_sampler(scenario, sizes, effects)
    st.markdown(
        f"{scenario.description} Each trial draws new samples, and runs every test on them. A "
        "test's power is the share of the trials in which it finds the difference."
    )
    live_study(sampler, pick_tests())


def rows() -> None:
    with st.sidebar:
        scenario = pick_scenario()
        sampler = _scenario_sampler(scenario, SEARCH_SIZES, (pick_effect(scenario),))
        target = st.select_slider(
            "Target power", TARGETS, format_func=percent, **kept("experiment-target", 0.8)
        )
    st.subheader(f"How many rows do I need for {percent(target)} power?", anchor=False)
    st.markdown(
        f"{scenario.description} Power is the chance that a test finds this difference. The "
        "search tries larger and larger samples, until the power reaches your target."
    )
    live_study(sampler, pick_tests(), target=target)


def null() -> None:
    st.subheader("What does p look like when nothing differs?", anchor=False)
    with st.sidebar:
        scenario = SCENARIOS["none"]
        size = ladder("Rows of P", SIZES, "experiment-rows", 50)
        sampler = _scenario_sampler(scenario, (size,), ())
    st.markdown(
        f"{scenario.description} If a test is valid, every p from 0 to 1 is then equally likely."
    )
    live_study(sampler, pick_tests(), pvalues=True)


def _pick_shares(m: int, n: int, units: int) -> tuple[float, float]:
    """Each size of table has a slider of its own. "experiment-eta" is what the address says."""
    state, key = st.session_state, f"experiment-eta-{m}-{n}-{units}"
    shares = ladders.usable_shares(m, n, 2 * MAX_ROWS, units)
    ends = ladders.opening_shares(shares, m, n)
    linked = state.get("experiment-eta", ())
    if linked != state.get("experiment-eta-shown", ()) and set(linked) <= set(shares):
        state[key] = linked
    if len(shares) > 1:
        ends = ladder("Share of rows (η)", shares, key, ends)
    state["experiment-eta"] = state["experiment-eta-shown"] = ends
    return ends


def _scenario_sampler(
    scenario: Scenario, sizes: tuple[int, ...], effects: tuple[float, ...]
) -> ScenarioSampler:
    ratio = ladder("Rows of Q for each row of P", SIZE_RATIOS, "experiment-ratio", 1)
    return ScenarioSampler(scenario.key, sizes, effects, pick_dimension(scenario), ratio)
