"""From files with no answer given to the right verdict, and to a report that repeats it."""

import numpy as np
from playwright.sync_api import expect

from benchmarks.no_keyword import dealt
from lstt_core import compare
from lstt_core.scenarios.dependent import ALL_SCENARIOS
from tests.browser.driver import settle
from tests.browser.test_compare import download, open_offline
from tests.browser.workbench import Workbench
from tests.real_tables import real

PAIRS = 30


def test_pairs_are_read_they_swap_and_the_reports_lines_give_its_p(visit, tmp_path, monkeypatch):
    files = [tmp_path / "before.csv", tmp_path / "after.csv"]
    tables = ALL_SCENARIOS["pairs"].tables(PAIRS, PAIRS, effect=0.1)
    for table, path in zip(tables, files, strict=True):
        table.round(3).to_csv(path, index=False)
    bench = Workbench(page := visit("/?data=upload&design=read&test=energy&shuffles=99&v=1"))
    page.locator(".st-key-upload-card-A input[type=file]").set_input_files(files)
    expect(page.locator(".st-key-advice")).to_contain_text("two sides of 30 pairs")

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
    assert scope["result"].pvalue == shown != compare(*tables, independent=True, rng=1).pvalue


def test_pupils_in_schools_get_the_right_verdict_until_the_answer_is_changed(visit, tmp_path):
    files = [tmp_path / "north.csv", tmp_path / "south.csv"]
    tables = dealt(real("nlme/MathAchieve"), "School", np.random.default_rng(0))
    for table, path in zip(tables, files, strict=True):
        table.to_csv(path, index=False)
    page = visit("/compare")
    page.locator(".st-key-upload-card-A input[type=file]").set_input_files(files)
    expect(page.locator(".verdict h1")).to_contain_text("No difference found")
    expect(page.locator(".basis")).to_contain_text("Each value of 'School' lies in one table")
    settle(page)
    page.get_by_role("button", name="Shuffle the rows freely").click()
    expect(page.locator(".verdict h1")).to_have_text("north.csv and south.csv differ")
