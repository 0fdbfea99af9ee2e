"""The question of how the rows were collected, on the screens that ask it."""

from urllib.parse import parse_qs, urlsplit

import pytest

from lstt_core import compare
from lstt_core.scenarios import SCENARIOS
from lstt_core.scenarios.dependent import ALL_SCENARIOS
from tests.app.test_compare import button, page, shown_pvalue, slot, uploads
from tests.app.test_workbench import running

PAIRS = ALL_SCENARIOS["pairs"].tables(30, 30, effect=0.1)
OWN = {
    "scenario=pairs&m=30&n=30": "paired",
    "scenario=classes&m=60&n=60": "cluster",
    "data=example&example=countries_twice": "paired",
    "data=example&example=islands": "within",
}


@pytest.mark.parametrize(("query", "part"), OWN.items())
def test_the_workbench_follows_a_sources_design_and_shares_another(open_screen, query, part):
    screen, scope = open_screen(query=parse_qs(f"{query}&test=energy&shuffles=39&v=1")), {}
    result = running(screen).result(39)
    assert result.design.parts == (part,)
    exec(button(screen, "Code").click().run().code[0].value, scope)
    assert scope["result"].test.null_distribution == pytest.approx(result.null_distribution)

    screen.selectbox(key="design-parts").set_value(()).run()
    link = urlsplit(button(screen, "Share").click().run().code[0].value).query
    assert running(open_screen(query=parse_qs(link))).result(39).design.parts == ()


def test_an_answer_waits_for_its_column_and_one_that_does_not_fit_loses_nothing(open_screen):
    screen = open_screen("compare", state=uploads(*PAIRS))
    screen.selectbox(key="design-parts").set_value(("paired",)).run()
    assert "column that names the pair" in screen.info[0].value and shown_pvalue(screen) is None
    screen.selectbox(key="design-paired").set_value("x1").run()
    assert "'x1'" in screen.error[0].value and shown_pvalue(screen) is None
    screen.selectbox(key="design-paired").set_value("subject").run()
    expected = compare(*PAIRS, paired="subject", n_resamples=99, rng=1).pvalue
    assert shown_pvalue(screen) == expected

    screen.session_state["upload-B"] = slot("B", PAIRS[1].drop(columns="subject"))
    assert "'subject'" in screen.run().error[0].value
    screen.session_state["upload-B"] = slot("B", PAIRS[1])
    for parts in ((), ("paired",)):
        screen.selectbox(key="design-parts").set_value(parts).run()
    assert shown_pvalue(screen) == expected


def test_advice_is_taken_by_a_click_and_never_silently(open_screen):
    screen = open_screen("compare", state=uploads(*PAIRS))
    assert shown_pvalue(screen) == compare(*PAIRS, n_resamples=99, rng=1).pvalue
    assert "measured twice" in page(screen)
    screen.button(key="advice-0").click().run()
    assert "measured twice" not in page(screen) and "30 pairs" in page(screen)


def test_experiments_offer_no_scenario_with_dependent_rows(open_screen):
    screen = open_screen("experiments", state={"experiment": "power", "scenario": "pairs"})
    assert len(screen.button_group(key="scenario").options) == len(SCENARIOS)
