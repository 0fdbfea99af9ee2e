"""A student's walk through the lesson."""

import re

from playwright.sync_api import expect

from lstt_core.lesson import simulations
from lstt_core.lesson.simulations import LEVEL, SIMULATIONS
from pages.ui.lesson.outline import CARDS
from tests.browser.driver import settle


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def see(page, text):
    expect(page.get_by_text(text)).to_be_visible()


def slide(page, label, key):
    page.get_by_role("slider", name=label).press(key)


def guess(page):
    press(page, "Same")
    see(page, "Score: you")
    see(page, "90% of P")


def ratio(page):
    slide(page, "How far P is from Q", "Home")
    see(page, "the ratio is 1 everywhere")


def direct(page):
    slide(page, "Columns of noise", "End")
    see(page, "Each new column")


def model(page):
    see(page, "Overfit.")
    slide(page, "Penalty λ", "End")
    see(page, "Underfit.")
    page.get_by_text("The formula", exact=True).click()
    expect(page.locator(".katex-display").last).to_be_visible()


def tuning(page):
    page.get_by_role("button", name="σ 0.2, λ 0.01:").click()
    see(page, "You chose σ = 0.2, λ = 0.01")


def divergence(page):
    slide(page, "How far P is from Q", "Home")
    see(page, "True PE: 0.000")


def shuffle(page):
    press(page, "+1 shuffle")
    value = simulations.followed_run().result(1).null_distribution[0]
    expect(page.locator(".second .value").first).to_have_text(f"PE = {value:.3g}")
    press(page, "+10 shuffles")
    see(page, "Shuffle 11")
    page.locator(".hit:visible").first.click()
    expect(page.locator(".player")).not_to_have_attribute("data-shuffle", "11")
    see(page, "of 11 shuffles reached the observed PE")


def pvalue(page):
    said, p = page.locator(".st-key-lesson-finding"), f"= {simulations.followed_result().pvalue:g}."
    for key, verdict in (("End", "differ by more than chance"), ("Home", "no difference was")):
        assert p in said.inner_text()
        slide(page, "Level", key)
        expect(said).to_contain_text(verdict)
    assert p in said.inner_text()


def run_one(page):
    press(page, "Run one")
    expect(page.locator(".tally")).to_have_attribute("data-done", "1")


def frozen(page):
    press(page, "Run all 200")
    expect(page.locator(".tally .quiet[title]").first).to_be_visible()
    press(page, "Pause")
    expect(page.get_by_role("button", name="Run all 200")).to_be_enabled()


def cost(page):
    slide(page, "Rows in each sample", "End")
    see(page, re.compile(r"With 100,000 rows: \d+ years"))


def aggregated(page):
    press(page, "Run all 50")
    see(page, "Narrow bumps find a broad shift")
    found = (SIMULATIONS["shift"].pvalues(50, seconds=3600) <= LEVEL).sum(axis=0)
    expect(page.locator(".tally .rate b")).to_have_text([f"{2 * count}%" for count in found])
    see(page, f"The aggregated test finds it in {2 * found[2]}%")


def recap(page):
    page.get_by_text("No difference was detected").click()
    see(page, "Right.")


TASKS = {
    task.__name__: task
    for task in (
        guess,
        ratio,
        direct,
        model,
        tuning,
        divergence,
        shuffle,
        frozen,
        cost,
        aggregated,
        recap,
    )
} | {"p-value": pvalue}


def test_a_student_walks_the_whole_lesson(visit):
    page = visit("/learn")
    for card in CARDS:
        if card != CARDS[0]:
            page.get_by_role("button", name=f"Next: {card.label}").click()
            expect(page).to_have_url(re.compile(rf"/learn\?step={card.key}$"))
        expect(page.get_by_role("heading", name=card.title)).to_be_visible()
        settle(page)
        TASKS.get(card.key, run_one)(page)
        settle(page)
        expect(page.locator('.katex-error, [data-testid="stException"]')).to_have_count(0)
    page.get_by_role("button", name="Open the workbench").click()
    expect(page).to_have_title(re.compile("^Workbench"))
    expect(page.locator(".player")).to_be_visible()
    # The lesson's address must not be taken for a damaged share link.
    expect(page.get_by_text(re.compile("this link", re.IGNORECASE))).to_have_count(0)


def test_on_a_phone_cause_and_effect_fit_between_the_bars(visit):
    page = visit("/learn?step=direct", size=(390, 700))
    sentence = ".st-key-lesson-finding"
    for step, card, cause, effect in (
        (None, "direct", ".stSlider", ".st-key-lesson-titled-direct"),
        ("4 Tuning", "tuning", ".st-key-lesson-titled-cv", sentence),
        ("5 PE", "divergence", ".stSlider", sentence),
        ("6 Shuffle", "shuffle", ".pictures", ".controls"),
        ("7 p-value", "p-value", ".stSlider", sentence),
    ):
        if step:
            page.get_by_role("radio", name=step).click()
        shown = page.locator(f".st-key-lesson-card-{card}")
        expect(shown.locator(effect)).to_be_visible()
        settle(page)
        top, bottom = (page.get_by_test_id(bar).bounding_box() for bar in ("stHeader", "stBottom"))
        first, last = (shown.locator(part).first.bounding_box() for part in (cause, effect))
        assert 0 < last["y"] + last["height"] - first["y"] <= bottom["y"] - top["height"], card


def test_on_a_phone_each_card_starts_at_its_top_and_back_retraces_the_way(visit):
    page = visit("/learn?step=3", size=(390, 700))
    page.get_by_text("The formula", exact=True).click()
    page.locator(".katex-display").last.scroll_into_view_if_needed()
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    page.get_by_role("button", name="Next: Tuning").click()
    expect(page.get_by_role("heading", name="Let cross-validation choose")).to_be_in_viewport()
    page.go_back()
    expect(page.get_by_role("heading", name="Build the ratio from bumps")).to_be_visible()
    page.get_by_role("radio", name="6 Shuffle").click()
    press(page, "+1 shuffle")
    see(page, "Shuffle 1")
