"""A student does Practice on a phone, and hands it in."""

import re

from playwright.sync_api import expect

from lstt_core.lesson.practice import PAIRS, SHUFFLES, deal
from tests.browser.test_accessibility import serious_faults
from tests.browser.workbench import Workbench

SEED = "s1234567"
SENTENCE = '<img src=x onerror=alert(1)> **p** is </dd> "small" & so on'
TITLES = {"classic": "Least-squares", "means": "Difference of means", "ks": "Kolmogorov"}
CHOSEN = ["classic", "means", "ks", "means", "ks", "means", "ks", "means"]


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def download(page, name, folder):
    with page.expect_download() as event:
        tap(page, name)
    event.value.save_as(path := folder / event.value.suggested_filename)
    return path


def test_practice_from_the_seed_to_the_links_of_the_downloaded_page(visit, tmp_path):
    page = visit("/learn?step=practice", size=(360, 700), has_touch=True, is_mobile=True)
    steps, pairs, pvalues = page.locator(".steps"), deal(SEED), []
    for typed, shown in ((" ", ".practice .error"), (SEED.upper(), ".clouds .plot")):
        page.get_by_label("Your seed").fill(typed)
        tap(page, "Start")
        expect(page.locator(shown)).to_be_visible()
    for place, (pair, test) in enumerate(zip(pairs, CHOSEN, strict=True)):
        tap(page, "Different")
        page.get_by_role("radio", name=TITLES[test]).tap()
        tap(page, "Run the test")
        pvalues.append(p := pair.run(test).result(SHUFFLES).pvalue)
        expect(steps).to_contain_text(f"p = {p:g}.")
        page.get_by_role("radio", name="I reject").tap()
        page.get_by_label("Why?").fill(SENTENCE)
        if place == 1:
            page.reload()
            expect(page.get_by_label("Why?")).to_have_value(SENTENCE)
            assert not serious_faults(page)
            half = download(page, "Download my work", tmp_path).read_text(encoding="utf-8")
            assert (half.count("<a "), half.count("not finished")) == (1, PAIRS - 1)
        expect(steps).not_to_contain_text(pair.case.truth)
        tap(page, "Commit, and see the truth")
        expect(steps).to_contain_text(pair.case.truth)
        expect(steps).to_contain_text("follows" if p <= 0.05 else "does not follow")
        errors = [p <= 0.05 and not pair.case.effect, p > 0.05 and bool(pair.case.effect)]
        assert [f"Type {kind} error" in steps.inner_text() for kind in ("I", "II")] == errors
        if place + 1 < PAIRS:
            tap(page, "Next pair")
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    page.get_by_label("Your name").fill("<b>Zoë</b>")
    path = download(page, "Finished: download my work", tmp_path)

    tap(page, "Use another seed")
    page.get_by_label("Your seed").fill(SEED)
    tap(page, "Start")
    expect(page.get_by_role("button", name=re.compile(", finished"))).to_have_count(PAIRS)

    page.goto(path.as_uri())
    expect(page.get_by_text(SENTENCE, exact=True)).to_have_count(PAIRS)
    expect(page.get_by_text("<b>Zoë</b>")).to_be_visible()
    expect(page.locator("img, script")).to_have_count(0)
    links = page.get_by_role("link").evaluate_all("links => links.map((link) => link.href)")
    queries = [pair.link(test) for pair, test in zip(pairs, CHOSEN, strict=True)]
    assert [link.partition("/?")[2] for link in links] == queries
    # One link of each kind. tests/lesson/test_practice.py reads them all.
    for link, p, shown in zip(links, pvalues, (".pvalue", ".second .value"), strict=False):
        page.goto(link)
        Workbench(page).finish()
        expect(page.locator(shown).first).to_have_text(f"p = {p:g}")
