import json
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.workbench.view import Settings
from pages.ui.data.upload_slot import Slot
from pages.ui.experiments import live as experiments_live

QUICK = {"experiment-tests": ["mmd"], "experiment-trials": 10, "experiment-null-trials": 10}


def status(screen):
    return screen.get("progress")[0].proto.text


def to_the_end(screen):
    screen.button("experiment-go").click().run()
    while not screen.button("experiment-go").disabled:
        screen.run()
        assert not screen.exception
    return screen


def test_it_opens_on_six_stored_panels(open_screen):
    screen = open_screen("experiments")
    assert len(screen.get("plotly_chart")) == 6
    assert "Stored results" in screen.markdown[0].value


@pytest.mark.parametrize(
    ("state", "trials"),
    [
        ({"experiment": "table", "scenario": "banana"}, 120),
        ({"experiment": "table", "data-kind": "example"}, 120),
        ({"experiment": "power"}, 60),
        ({"experiment": "power", "experiment-against": "effect"}, 60),
        ({"experiment": "null"}, 10),
    ],
)
def test_each_study_runs_to_its_end(open_screen, state, trials):
    screen = open_screen("experiments", state=QUICK | state)
    assert status(screen) == f"Not started: {trials} trials to run."
    assert status(to_the_end(screen)) == f"Finished: {trials} trials."


def test_rows_needed_ends_in_an_answer(open_screen):
    screen = open_screen("experiments", state=QUICK | {"experiment": "rows"})
    assert screen.metric[0].value == "…"
    assert to_the_end(screen).metric[0].value.startswith("about ")


def test_stop_continue_and_changed_settings(open_screen, monkeypatch):
    monkeypatch.setattr(experiments_live, "SLICE_SECONDS", 0.05)
    screen = open_screen(
        "experiments", state=QUICK | {"experiment": "power", "experiment-trials": 2000}
    )
    for label in ("Start", "Stop"):
        assert screen.button("experiment-go").label == label
        screen.button("experiment-go").click().run()
    stopped = status(screen)
    assert stopped.startswith("Stopped at")
    assert status(screen.run()) == stopped

    assert status(screen.number_input("experiment-seed").set_value(1).run()).startswith("Not start")
    assert status(screen.number_input("experiment-seed").set_value(0).run()) == stopped
    assert screen.button("experiment-go").label == "Continue"


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_scenario_can_be_studied_against_its_effect(open_screen, scenario):
    state = {"experiment": "power", "experiment-against": "effect", "scenario": scenario}
    screen = open_screen("experiments", state=state | {"dimension": 1})
    assert not screen.error
    assert len(screen.get("plotly_chart")) == 1


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"experiment": "power", "experiment-tests": []}, "Choose at least one test"),
        ({"experiment": "rows", "scenario": "none"}, "P equals Q"),
    ],
)
def test_a_study_that_cannot_run_says_why(open_screen, state, cause):
    assert cause in open_screen("experiments", state=state).error[0].value


def address(screen):
    (component,) = screen.get("bidi_component")[-1:]
    return json.loads(component.proto.json)["query"]


@pytest.mark.parametrize(
    "query",
    [
        "view=power&d=3&scenario=scale&tests=mmd,holdout&trials=20&shuffles=199&seed=4&level=0.1"
        "&ratio=2&against=effect&largest=0.4&rows=30&v=1",
        "view=power&d=2&scenario=shift&effect=0.3&tests=&trials=20&shuffles=99&seed=0&level=0.05"
        "&ratio=1&against=size&sizes=20,300&v=1",
        "view=rows&d=5&scenario=tails&tests=energy&trials=50&shuffles=99&seed=1&level=0.01"
        "&ratio=4&target=0.9&v=1",
        "view=null&d=1&tests=mmd&trials=200&shuffles=499&seed=2&ratio=1&rows=15&v=1",
        "view=table&data=example&example=penguins&group=species&p=Adelie&q=Gentoo&column=sex"
        "&column=year&exclude=year&tests=mmd&trials=10&shuffles=99&seed=0&level=0.05&eta=0.1,0.5&v=1",
    ],
)
def test_a_link_sets_every_control_and_comes_back_as_the_address(open_screen, query):
    asked = parse_qs(query, keep_blank_values=True)
    screen = open_screen("experiments", query=asked)
    assert not screen.warning
    assert parse_qs(address(screen), keep_blank_values=True).items() >= asked.items()


def test_a_damaged_link_keeps_the_rest_and_says_so(open_screen):
    query = parse_qs("view=power&trials=9999999&sizes=5&tests=mmd&largest=nan&v=1")
    screen = open_screen("experiments", query=query)
    assert "(trials, sizes, largest)" in screen.warning[0].value
    assert status(screen) == "Not started: 600 trials to run."


def test_an_upload_is_studied_under_the_design_that_is_read_or_given(open_screen):
    (place := Slot("A")).load(
        "schools.csv", (Path(__file__).parents[1] / "experiments/schools.csv").read_bytes()
    )
    state = {"experiment": "table", "data-kind": "upload", "upload-A": place, "upload-group": "arm"}
    screen = open_screen("experiments", state=state)
    assert screen.selectbox(key="design-parts").value == ("cluster",)
    assert any("share η of the clusters" in text.value for text in screen.markdown)
    screen.selectbox(key="design-parts").set_value(()).run()
    assert any("share η of the rows" in text.value for text in screen.markdown)


@pytest.mark.parametrize(
    ("state", "key", "wider"),
    [
        ({"experiment": "table"}, "experiment-eta", (0.02, 1.0)),
        ({"experiment": "power"}, "experiment-sizes", (5, 150)),
        ({"experiment": "power", "experiment-against": "effect"}, "experiment-effect-shift", 0.95),
        ({"experiment": "rows"}, "experiment-target", 0.9),
    ],
)
def test_a_wider_range_or_another_target_keeps_the_trials(open_screen, state, key, wider):
    screen = to_the_end(open_screen("experiments", state=QUICK | state))
    before = screen.session_state["experiment-memory"]._run
    screen.session_state[key] = wider
    after = screen.run().session_state["experiment-memory"]._run
    assert after.study.settings != before.study.settings and after.done == before.done > 0


def test_it_opens_on_the_tests_that_the_other_screens_run(open_screen):
    screen = open_screen("experiments", state={"experiment": "power"})
    assert {Settings.method, COMPARE_METHOD} <= set(screen.session_state["experiment-tests"])
