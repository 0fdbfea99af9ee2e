import pytest

from lstt_core.scenarios import SCENARIOS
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
        ({"experiment": "power", "experiment-against": "Effect size"}, 60),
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
    state = {"experiment": "power", "experiment-against": "Effect size", "scenario": scenario}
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
