"""The question of how the rows were collected, on the screens that ask it."""

from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

from lstt_core import compare
from lstt_core.scenarios import SCENARIOS
from lstt_core.scenarios.dependent import ALL_SCENARIOS
from pages.ui.data.upload_slot import Slot
from tests.app.test_compare import button, page, shown_pvalue, slot, uploads
from tests.app.test_workbench import running
from tests.tables.test_signs import remembering, schools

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
    screen.selectbox(key="design-parts").set_value(("cluster",)).run()
    assert "column that names the cluster" in screen.info[0].value and shown_pvalue(screen) is None
    screen.selectbox(key="design-parts").set_value(("paired",)).run()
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


def test_an_upload_comes_with_its_answer_and_one_click_changes_it(open_screen):
    screen = open_screen("compare", state=uploads(*PAIRS))
    assert screen.selectbox(key="design-parts").value == ("paired",)
    assert shown_pvalue(screen) == compare(*PAIRS, paired="subject", n_resamples=99, rng=1).pvalue
    assert "30 pairs" in page(screen) and "are alike" in page(screen)
    button(screen, "Shuffle the rows freely").click().run()
    assert shown_pvalue(screen) == compare(*PAIRS, independent=True, n_resamples=99, rng=1).pvalue
    assert screen.selectbox(key="design-parts").value == ()
    assert "30 pairs" in page(button(screen, "Read it from the tables").click().run())


def test_the_workbench_asks_before_it_runs_a_design_that_is_in_doubt(open_screen):
    screen = open_screen(state=uploads(*schools(3)) | {"method": "energy"})
    assert "belong together" in screen.info[0].value
    assert running(button(screen, "Yes").click().run()).result(19).design.parts == ("cluster",)


def test_periods_can_be_shuffled_freely(open_screen):
    days = pd.date_range("2024-01-01", "2024-02-29")
    table = pd.DataFrame({"day": days, "level": remembering(0.5, len(days))})
    state = uploads(table, table) | {"upload-B": Slot("B"), "upload-group": "day"}
    screen = open_screen("compare", state=state | {"upload-every-day": "month"})
    assert screen.selectbox(key="design-parts").value == ("time",)
    assert (
        screen.selectbox(key="design-parts").set_value(()).run().selectbox(key="design-parts").value
        == ()
    )


def test_experiments_offer_no_scenario_with_dependent_rows(open_screen):
    screen = open_screen("experiments", state={"experiment": "power", "scenario": "pairs"})
    assert len(screen.button_group(key="scenario").options) == len(SCENARIOS)
