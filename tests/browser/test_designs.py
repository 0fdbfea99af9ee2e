"""From before-and-after files to a report on their pairs."""

from playwright.sync_api import expect

from lstt_core import compare
from lstt_core.scenarios.dependent import ALL_SCENARIOS
from tests.browser.driver import settle
from tests.browser.test_compare import download, open_offline
from tests.browser.workbench import Workbench

PAIRS = 30


def test_advice_is_accepted_pairs_swap_and_the_reports_lines_give_its_p(
    visit, tmp_path, monkeypatch
):
    files = [tmp_path / "before.csv", tmp_path / "after.csv"]
    tables = ALL_SCENARIOS["pairs"].tables(PAIRS, PAIRS, effect=0.1)
    for table, path in zip(tables, files, strict=True):
        table.round(3).to_csv(path, index=False)
    bench = Workbench(page := visit("/?data=upload&test=energy&shuffles=99&v=1"))
    page.locator(".st-key-upload-card-A input[type=file]").set_input_files(files)
    expect(page.locator(".st-key-advice")).to_contain_text("measured twice")
    bench.restarts(page.get_by_role("button", name="Pair the rows by").click)
    expect(page.locator(".st-key-advice")).to_have_count(0)

    bench.finish()
    bench.press("Reset")
    bench.player.get_by_role("button", name="+1 shuffle").first.click()
    bench.shows(1)
    sides = bench.shuffled.get_attribute("data-sides")
    before, after = sides[:PAIRS], sides[PAIRS:]
    assert set(before) == {"0", "1"}, "Some pairs swapped, and some did not."
    assert all(first != second for first, second in zip(before, after, strict=True))

    page.get_by_role("link", name="Compare tables").click()
    expect(page.locator(".summary")).to_contain_text(f"two sides of {PAIRS} pairs")
    settle(page)
    report = open_offline(visit, download(page, "Download the report", tmp_path / "report.html"))
    monkeypatch.chdir(tmp_path)
    exec(report.locator("#code").text_content(), scope := {})
    shown = float(report.locator(".verdict").get_attribute("data-pvalue"))
    assert scope["result"].pvalue == shown != compare(*tables, rng=1).pvalue
