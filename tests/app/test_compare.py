import gc
import html
import re
import weakref

import numpy as np
import pytest

from lstt_core import compare
from lstt_core.design.roles import DesignColumns
from lstt_core.findings.two_tables import Job
from lstt_core.scenarios.examples import QUESTIONS
from lstt_core.workbench.choices import Choices
from lstt_core.workbench.view import OPENING_SOURCE
from pages.ui.data.plan_editor import choices_key
from pages.ui.data.upload_slot import Slot
from tests.frames import measurements

FEW = {"compare-shuffles": 99, "data-kind": "generate"}


def page(screen):
    return html.unescape("".join(element.proto.body for element in screen.get("html")))


def shown_pvalue(screen):
    found = re.search(r'data-pvalue="(.*?)"', page(screen))
    return found and float(found[1])


def button(screen, label):
    return next(button for button in screen.button if button.label == label)


def slot(side, frame):
    place = Slot(side)
    place.load(f"{side}.csv", frame.to_csv(index=False).encode())
    return place


def uploads(a, b):
    return {**FEW, "data-kind": "upload", "upload-A": slot("A", a), "upload-B": slot("B", b)}


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.key)
def test_it_opens_on_questions_that_each_get_an_answer(open_screen, question):
    screen = open_screen("compare", state={"compare-shuffles": 99})
    assert shown_pvalue(screen) is None and screen.get("file_uploader")
    button(screen, question.question).click().run()
    assert all(group in page(screen) for group in question.groups)
    assert shown_pvalue(screen) is not None and question.question in screen.markdown[0].value


def test_a_link_that_names_data_opens_on_a_whole_result(open_screen):
    screen, tables = (
        open_screen("compare", query={"data": "generate", "v": "1"}, state={"compare-map": True}),
        OPENING_SOURCE.tables(),
    )
    expected = compare(tables.a, tables.b, names=tables.names, rng=1)
    assert shown_pvalue(screen) == expected.pvalue
    for part in ("Each p allows", "Most typical of Q", f"{expected.effect.size:.2f} on a scale"):
        assert part in page(screen)


@pytest.mark.parametrize("kind", ["generate", "example"])
def test_the_code_reproduces_the_screen(open_screen, kind):
    screen = open_screen("compare", state={**FEW, "data-kind": kind})
    text, scope = page(screen), {}
    exec(button(screen, "Code").click().run().code[0].value, scope)
    assert scope["result"].verdict() in text
    assert all(
        card.sentence in text for card in scope["result"]._report().sections[0].blocks[1].cards[:2]
    )


def test_a_column_is_held_fixed_and_another_gets_a_margin_in_the_link_too(open_screen):
    query = {"data": "example", "example": "penguins", "shuffles": "39", "v": "1"}
    screen = button(open_screen("compare", query=query), "Hold this fixed").click().run()
    (held,) = screen.multiselect(key="compare-held").value
    assert f"{held!r} held fixed" in page(screen) or f"hardly overlap in {held!r}" in page(screen)
    screen.multiselect(key="compare-held").set_value(["sex"])
    screen.run().multiselect(key="compare-margins").set_value(["body_mass_g"]).run()
    screen.number_input(key="margin-body_mass_g").set_value(500.0).run()
    assert "margin in 'body_mass_g', but differ elsewhere, with 'sex' held fixed" in page(screen)
    linked = open_screen("compare", query=query | {"adjust": "sex", "margin": "500,body_mass_g"})
    assert shown_pvalue(linked) == shown_pvalue(screen) and "are equivalent" in page(linked)


def test_new_settings_and_a_new_file_with_the_old_name_give_new_results(open_screen):
    a, b = measurements(1), measurements(2)
    screen = open_screen("compare", state=uploads(a, b))
    assert shown_pvalue(screen) == compare(a, b, n_resamples=99, rng=1).pvalue
    screen.selectbox(key="compare-method").set_value("energy").run()
    assert shown_pvalue(screen) == compare(a, b, method="energy", n_resamples=99, rng=1).pvalue
    assert "No difference found" in page(screen)
    screen.session_state["upload-B"] = slot("B", b + 9)
    assert "A.csv and B.csv differ" in page(screen.run())


def test_a_long_run_says_how_long_and_waits(open_screen, monkeypatch):
    monkeypatch.setattr(Job, "forecast", lambda job: 170.0)
    assert shown_pvalue(open_screen("compare", state=FEW)) is not None, "A small job never waits."
    screen = open_screen("compare", state={"compare-method": "classic", **FEW})
    assert screen.subheader[0].value == "This will take about 3 minutes"
    assert shown_pvalue(screen) is None
    assert shown_pvalue(button(screen, "Compare").click().run()) is not None
    assert shown_pvalue(screen.number_input(key="compare-seed").set_value(2).run()) is None


def test_tables_that_cannot_be_compared_get_a_message(open_screen):
    a = measurements(1)
    for other, message in ((a.add_prefix("x"), "share no column"), (a * 0, "No column is left")):
        screen = open_screen("compare", state=uploads(a * 0, other))
        assert message in screen.error[0].value
        assert shown_pvalue(screen) is None


def test_a_lone_table_says_what_it_lacks(open_screen):
    table = measurements(1)[["height", "weight"]]
    screen = open_screen("compare", state=uploads(table, table) | {"upload-B": Slot("B")})
    assert "None of its columns looks as if it names groups" in screen.info[0].value
    screen.session_state["upload-A"] = slot(
        "A", table.assign(arm=np.resize(["x", "y"], len(table)))
    )
    assert "Which of its columns names the groups?" in screen.run().info[0].value
    assert shown_pvalue(button(screen, "Split by arm").click().run()) is not None


def test_one_click_leaves_out_a_column_that_gives_the_table_away(open_screen):
    may, june = measurements(1), measurements(2)
    screen = open_screen("compare", state=uploads(may.assign(month=5), june.assign(month=6)))
    assert "'month' alone tells the tables apart" in page(screen)
    button(screen, "Compare without month").click().run()
    assert shown_pvalue(screen) == compare(may, june, n_resamples=99, rng=1).pvalue


def test_a_removed_table_is_let_go(open_screen):
    screen = open_screen("compare", state=uploads(measurements(1), measurements(2)))
    frames = [weakref.ref(screen.session_state[f"upload-{side}"].table.frame) for side in "AB"]
    for side in "AB":
        screen.button(key=f"remove-{side}").click().run()
    gc.collect()
    assert [frame() is None for frame in frames] == [True, True]


@pytest.mark.parametrize("way", ["corrected", "removed", "replaced", "gone back"])
def test_choices_end_with_their_data_and_outlast_only_a_corrected_file(open_screen, way):
    table = measurements(1).assign(id=np.arange(60) % 30, arm=np.repeat(["a", "b"], 30))
    other = measurements(2)[["height"]].assign(arm=table["arm"], x=np.sin(range(60)), y=0.5)
    choices, key = Choices().without(["height"]), choices_key(True, None)
    state = {**FEW, "data-kind": "upload", "upload-A": slot("A", table), "upload-group": "arm"}
    state |= {key: choices, "answer-upload": DesignColumns.of(paired="id")}
    screen = open_screen("compare", state=state)
    assert "pairs" in page(screen)

    place = screen.session_state["upload-A"]
    if way == "removed":
        button(screen, "Remove").click().run()
    new = table[2:].assign(more=1) if way in ("corrected", "removed") else other
    place.load("new.csv", new.to_csv(index=False).encode())
    screen.run()
    if way == "gone back":
        place.go_back()
        screen.run()
    kept = way in ("corrected", "gone back")
    assert not screen.exception and not screen.error
    assert (key in screen.session_state) == kept
    assert bool(screen.session_state["answer-upload"]) == kept
    assert screen.selectbox(key="upload-group").value == ("arm" if kept else None)
