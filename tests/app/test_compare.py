import html
import re

import pytest

from lstt_core import compare
from lstt_core.comparison.job import Job
from lstt_core.workbench.view import OPENING_SOURCE
from pages.ui.data.upload_slot import Slot
from tests.comparison.frames import measurements

FEW = {"compare-shuffles": 99}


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
    return {"data-kind": "upload", "upload-A": slot("A", a), "upload-B": slot("B", b), **FEW}


def test_it_opens_on_a_whole_result(open_screen):
    screen, tables = open_screen("compare"), OPENING_SOURCE.tables()
    expected = compare(tables.a, tables.b, names=tables.names, rng=1)
    assert shown_pvalue(screen) == expected.pvalue
    for part in ("Which columns", "Most typical of Q", f"{expected.effect.size:.2f} on a scale"):
        assert part in page(screen)


@pytest.mark.parametrize("kind", ["generate", "example"])
def test_the_code_reproduces_the_screen(open_screen, kind):
    screen = open_screen("compare", state={"data-kind": kind, **FEW})
    text, scope = page(screen), {}
    exec(button(screen, "Code").click().run().code[0].value, scope)
    assert scope["result"].verdict() in text
    assert all(words[1:] in text for words in scope["result"].columns["description"][:2])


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
    monkeypatch.setattr(Job, "seconds_left", lambda job: 170.0)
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
