import re
from urllib.parse import parse_qs, urlsplit

import pytest

from lstt_core.lesson.simulations import SIMULATIONS, Simulation, puzzle
from lstt_core.workbench.link import read_link
from pages.ui.lesson.beyond import CODE, DIGITS, QUESTIONS, RING
from pages.ui.lesson.outline import CARDS, STEPS

# Links hold these, so they may be added to but never changed.
LINKED = (
    "guess ratio direct model tuning divergence shuffle p-value errors frozen dependent direction "
    "huge cost aggregated recap"
)
TITLES = {card.key: card.title for card in CARDS}


def text(screen):
    assert not screen.exception
    return "\n".join(block.value for block in screen.markdown)


def press(screen, label):
    next(button for button in screen.button if button.label == label).click().run()
    return text(screen)


@pytest.mark.parametrize("key", LINKED.split())
def test_every_card_opens_by_link_with_a_task_and_a_formula(open_screen, key):
    screen = open_screen("learn", query={"step": key})
    assert screen.header[0].value == TITLES[key]
    assert "**Try it.**" in text(screen)
    assert "$$" in text(screen) or key == "recap"


def test_a_step_opens_by_its_number(open_screen):
    assert len(STEPS) == 10
    assert open_screen("learn", query={"step": "8"}).header[0].value == TITLES["frozen"]


@pytest.mark.parametrize("step", ["", "0", "11", "²", "![x](nowhere.png)"])
def test_a_damaged_link_opens_the_first_step_with_a_note(open_screen, step):
    screen = open_screen("learn", query={"step": step})
    assert screen.header[0].value == TITLES["guess"]
    assert screen.info[0].value.startswith("That link names no step")


def test_a_visitor_comes_back_to_the_card_they_left(open_screen):
    assert open_screen("learn", state={"lesson-card": "cost"}).header[0].value == TITLES["cost"]


def test_the_game_keeps_the_score(open_screen):
    screen = open_screen("learn")
    right, wrong = ("Same", "Different")[puzzle(0).differ], ("Different", "Same")[puzzle(1).differ]
    assert "**Right:" in press(screen, right)
    assert "Round 2" in press(screen, "Next round")
    outcome = press(screen, wrong)
    assert "Not this time" in outcome
    assert "you have 1 of 2" in outcome


def test_experiments_run_only_when_asked_for(open_screen):
    screen = open_screen("learn", query={"step": "dependent"})
    assert screen.session_state["lesson-tally-dependent"] == (0, 0)
    press(screen, "Run one")
    assert screen.session_state["lesson-tally-dependent"] == (1, 1)
    press(screen, "Clear")
    assert screen.session_state["lesson-tally-dependent"] == (0, 0)


def test_the_closing_sentence_comes_with_the_last_square(open_screen, monkeypatch):
    # On a slow server, the redraw of the whole page that follows it can be lost.
    monkeypatch.setattr("streamlit.rerun", lambda: None)
    monkeypatch.setitem(SIMULATIONS, "huge", Simulation(SIMULATIONS["huge"].arms[0], trials=6))
    screen = open_screen("learn", query={"step": "huge"}, state={"lesson-tally-huge": (5, 6)})
    assert "A small p-value says that there is a difference" in text(screen)


def test_the_count_of_solves_follows_from_the_cards_own_figures(open_screen):
    words = " ".join(text(open_screen("learn", query={"step": "cost"})).split()).replace(",", "")
    sums = r"(\d+) cells × (\d+) folds \+ 1 = (\d+) .* (\d+) shuffles need (\d+) .*\*(\d+) solves"
    cells, folds, each, shuffles, fits, solves = map(int, re.search(sums, words).groups())
    assert (cells * folds + 1, shuffles + 1, each * fits) == (each, fits, solves)


def test_the_questions_tell_right_from_wrong(open_screen):
    screen = open_screen("learn", query={"step": "recap"})
    for radio, question in zip(screen.radio, QUESTIONS, strict=True):
        radio.set_value(question.right)
    assert text(screen.run()).count("Right.") == len(QUESTIONS)
    assert "Not quite" in text(screen.radio[0].set_value("P equals Q").run())


@pytest.mark.parametrize(("link", "title"), [(RING, "Ring"), (DIGITS, "Handwritten digits")])
def test_the_recaps_links_open_the_two_surprising_cases(link, title):
    view, notes = read_link(parse_qs(urlsplit(link).query))
    assert (view.source.title, notes) == (title, [])


def test_the_recaps_code_runs(capsys):
    exec(CODE.replace("rng=1)", "rng=1, n_resamples=19)"), {})
    assert capsys.readouterr().out.count("level 0.05") == 2
