import re
from pathlib import Path

from playwright.sync_api import expect

from lstt_core.experiments.panels import figure_html, paper_sheet
from lstt_core.experiments.samplers import ScenarioSampler
from lstt_core.experiments.study import Study
from lstt_core.experiments.study_file import study_csv
from tests.experiments.studies import completed


def test_a_study_fills_in_stops_continues_and_equals_the_librarys(visit):
    page = visit("/experiments")
    expect(page.get_by_text("Stored results")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(6)

    page.get_by_text("Power curves").click()
    for test, left in (("Classic LSTT", "1,200"), ("Tabular LSTT", "600")):
        page.get_by_role("button", name=test).click()
        expect(page.get_by_text(f"Not started: {left} trials")).to_be_visible()

    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Finished: 600 trials")).to_be_visible()
    expect(page.locator(".js-plotly-plot .point")).to_have_count(6)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    study = Study(ScenarioSampler("shift", (10, 16, 25, 40, 63, 100)), ("mmd",), 100, 99)
    assert Path(download.value.path()).read_bytes() == study_csv(completed(study))

    # A slower test, added to the finished study, leaves time to stop it.
    page.get_by_role("button", name="Classic LSTT").click()
    expect(page.get_by_text("Stopped at 600 of 1,200 trials")).to_be_visible()
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".js-plotly-plot .point")).to_have_count(12)
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("The results may still change")).to_be_visible()
    expect(page.get_by_text("Stopped at 600 of")).to_have_count(0)


def test_the_figure_file_draws_offline(browser, tmp_path):
    path = tmp_path / "figure.html"
    path.write_text(figure_html("Six sets", paper_sheet(), ""), encoding="utf-8")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        expect(page.locator("figure:has(.point)")).to_have_count(6)


def test_rows_needed_keeps_its_trials_and_a_reload_restores_the_view(visit):
    page = visit("/experiments?view=power&tests=mmd&trials=10&v=1")
    page.get_by_text("Rows needed").click()
    page.get_by_role("button", name="Start").click()
    done = page.get_by_text("Finished:").inner_text().split()[1]
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("slider", name="Trials at each point").press("ArrowRight")
    expect(page.get_by_text(f"Stopped at {done} trials")).to_be_visible()

    expect(page).to_have_url(re.compile("view=rows.*trials=20"))
    page.reload()
    expect(page.get_by_text("Up to 20 trials at each point")).to_be_visible()
    expect(page.get_by_test_id("stMetricLabel")).to_have_text(["MMD, rows a side"])
