"""The five views of the Experiments screen, each from top to bottom."""

import streamlit as st

from lstt_core.experiments import ladders
from lstt_core.experiments.designs import ScenarioDesign, TableDesign
from lstt_core.experiments.panels import paper_sheet
from lstt_core.experiments.paper import CREDIT, stored_csv, stored_results
from lstt_core.experiments.rows_needed import SEARCH_SIZES
from lstt_core.experiments.study import Study
from lstt_core.experiments.wording import how_made, percent
from lstt_core.scenarios import SCENARIOS, Scenario
from lstt_core.tables.encode import encode
from lstt_core.views.sources import MAX_ROWS
from pages.ui.data_source import choose_data
from pages.ui.experiments_controls import pick_tests, study_settings
from pages.ui.experiments_live import live_study, show_sheet
from pages.ui.plan_editor import plan_editor
from pages.ui.scenario_picker import SIZES, pick_dimension, pick_effect, pick_scenario
from pages.ui.state import kept, remember
from pages.ui.text import plain, show_notes
from pages.ui.widgets import ladder

SIZE_RATIOS = (1, 2, 4, 10)
TARGETS = (0.5, 0.7, 0.8, 0.9, 0.95)


def paper() -> None:
    st.subheader("The paper's experiment on its six data sets", anchor=False)
    settings = next(iter(stored_results().values())).settings
    st.markdown(
        f":gray-badge[:material/inventory_2: Stored results] "
        f"How often a test fails to reject H₀ as the samples grow. {how_made(settings)}"
    )
    show_sheet(paper_sheet(), "paper")
    st.caption(f"{CREDIT} The data are not part of the app; **Your table** runs it on any other.")
    st.download_button(
        "CSV", stored_csv, "paper.csv", "text/csv", on_click="ignore", icon=":material/download:"
    )


def table() -> None:
    st.subheader("The paper's experiment on your table", anchor=False)
    data = choose_data()
    if data is None:
        return
    p, q = (plain(name) for name in data.pair.names)
    st.markdown(
        f"Each trial tests a share η of the rows of {p} against the same share of {q}, "
        "and then two samples of those sizes from both mixed."
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        tests = pick_tests()
    stage = st.container()
    with st.expander("Columns"):
        plan = plan_editor(data.pair, data.columns)
    show_notes(plan.notes)
    samples = remember("experiment-samples", plan.fingerprint, lambda: encode(plan))
    shares = ladders.usable_shares(plan.m, plan.n, 2 * MAX_ROWS)
    ends = ladders.opening_shares(shares, plan.m, plan.n)
    if len(shares) > 1:
        with right:
            ends = ladder("Share of rows (η)", shares, f"experiment-eta-{plan.m}-{plan.n}", ends)
    etas = ladders.spread(*ends)
    design = remember(
        "experiment-design",
        (plan.fingerprint, data.title, etas),
        lambda: TableDesign(data.title, samples, etas),
    )
    with stage:
        live_study(lambda: Study(design, tests, **study_settings()))


def power() -> None:
    st.subheader("How often does each test find the difference?", anchor=False)
    with st.sidebar:
        scenario = pick_scenario()
        against = st.segmented_control(
            "Power against",
            ("Sample size", "Effect size"),
            required=True,
            disabled=not scenario.effect.adjustable,
            width="stretch",
            **kept("experiment-against", "Sample size"),
        )
        if against == "Effect size" and scenario.effect.adjustable:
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
        design = _scenario_design(scenario, sizes, effects)
    st.markdown(f"{scenario.description} Every trial draws fresh samples, and all tests see them.")
    tests = pick_tests()
    live_study(lambda: Study(design, tests, **study_settings()))


def rows() -> None:
    with st.sidebar:
        scenario = pick_scenario()
        design = _scenario_design(scenario, SEARCH_SIZES, (pick_effect(scenario),))
        target = st.select_slider(
            "Target power", TARGETS, format_func=percent, **kept("experiment-target", 0.8)
        )
    st.subheader(f"How many rows do I need for {percent(target)} power?", anchor=False)
    st.markdown(f"{scenario.description} The search tries ever larger samples.")
    tests = pick_tests()
    live_study(lambda: Study(design, tests, target_power=target, **study_settings()))


def null() -> None:
    st.subheader("What does p look like when nothing differs?", anchor=False)
    with st.sidebar:
        scenario = SCENARIOS["none"]
        size = ladder("Rows of P", SIZES, "experiment-rows", 50)
        design = _scenario_design(scenario, (size,), ())
    st.markdown(f"{scenario.description} A valid test gives every p the same chance.")
    tests = pick_tests()
    live_study(lambda: Study(design, tests, **study_settings(pvalues=True)))


def _scenario_design(
    scenario: Scenario, sizes: tuple[int, ...], effects: tuple[float, ...]
) -> ScenarioDesign:
    ratio = ladder("Rows of Q for each row of P", SIZE_RATIOS, "experiment-ratio", 1)
    return ScenarioDesign(scenario.key, sizes, effects, pick_dimension(scenario), ratio)
