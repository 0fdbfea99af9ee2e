"""A student's walk through the lesson."""

import re

import numpy as np
from playwright.sync_api import expect

from lstt_core.lesson import simulations
from lstt_core.lesson.example import AXIS, BUMPS, FITTED_ROWS, HILL, draw
from lstt_core.lesson.simulations import SIMULATIONS
from lstt_core.ratio.density_ratio import fit_samples
from pages.ui.lesson.outline import CARDS
from tests.browser.driver import settle
from tests.browser.test_accessibility import serious_faults

SENTENCE = ".st-key-lesson-finding, .curves .finding"
SLIDER = ".stSlider, .sliders"
# Streamlit tells the server of a key only after a pause of 200 ms.
SWEEP_MS = 205
# On a phone, each control and what it changes must fit between the two bars together.
CAUSE_AND_EFFECT = {
    "direct": (SLIDER, ".st-key-lesson-titled-direct"),
    "model": (SLIDER, ".curves .figures"),
    "tuning": (".curves .cells", SENTENCE),
    "divergence": (SLIDER, ".curves .figures"),
    "shuffle": (".pictures", ".controls"),
    "p-value": (SLIDER, SENTENCE),
}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def see(page, text):
    expect(page.get_by_text(text)).to_be_visible()


def slide(page, label, key):
    page.get_by_role("slider", name=label).press(key)


def brightness(color):
    return np.dot([float(part) for part in re.findall(r"[\d.]+", color)[:3]], [0.3, 0.6, 0.1])


def distance(sigma, lam):
    """Of Python's fit from the true ratio, as the cards print it."""
    samples, q = draw(FITTED_ROWS, 1), np.exp(HILL.log_densities(AXIS)[1])
    fit = fit_samples(samples, 1, sigma=sigma, lam=lam, n_centers=BUMPS, standardize=False)
    return f"{np.sqrt(np.trapezoid((fit(AXIS) - HILL.true_ratio(AXIS)) ** 2 * q, AXIS)):.2f}"


def guess(page):
    press(page, "Same")
    see(page, "Right answers so far")
    see(page, "90% of P")


def ratio(page):
    onward = page.get_by_role("button", name="Next:")
    tapped = onward.evaluate("""async (button) => {
        await Promise.all(button.getAnimations().map((change) => change.finished));
        return getComputedStyle(button).backgroundColor;
    }""")
    assert brightness(tapped) >= brightness("rgb(39, 173, 159)"), "Next looks disabled"
    page.go_back()
    expect(page.get_by_role("heading", name=CARDS[0].title)).to_be_visible()
    page.go_forward()
    slide(page, "How far P is from Q", "Home")
    see(page, "the ratio is 1 everywhere")


def model(page):
    see(page, "Overfit.")
    slider = page.get_by_role("slider", name="Penalty λ")
    slider.tap(position={"x": slider.bounding_box()["width"] - 2, "y": 15})
    see(page, "Underfit.")
    see(page, f"Distance from the true ratio: {distance(0.1, 10)}")
    assert not serious_faults(page)
    page.get_by_text("The formula", exact=True).click()
    page.locator(".katex-display").last.scroll_into_view_if_needed()
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def tuning(page):
    see(page, f"σ = 0.1, λ = 10. Underfit: its distance from the truth is {distance(0.1, 10)}")
    see(page, re.compile("Cross-validation chose .* A good fit"))
    page.get_by_role("button", name="σ 0.2, λ 0.01:").tap()
    see(page, "You chose σ = 0.2, λ = 0.01")
    expect(page.get_by_role("slider", name="Width σ")).to_have_attribute("aria-valuetext", "0.2")


def divergence(page):
    slide(page, "How far P is from Q", "Home")
    see(page, "True PE: 0.000")


def shuffle(page):
    press(page, "+1 shuffle")
    value = simulations.followed_run().result(1).null_distribution[0]
    expect(page.locator(".second .value").first).to_have_text(f"PE = {value:.3g}")
    press(page, "+10 shuffles")
    see(page, "of 11 shuffles reached the observed PE")


def pvalue(page):
    said = page.locator(SENTENCE)
    expect(said).to_contain_text("we reject the null hypothesis")
    count = said.inner_text().splitlines()[0]
    slide(page, "Significance level", "Home")
    expect(said).to_contain_text("no difference was detected")
    expect(said).to_contain_text(count)
    bars = page.locator(".barlayer .trace .point:first-child path")
    expect(bars).to_have_count(2)
    colors = bars.evaluate_all("bars => bars.map((bar) => bar.style.fill)")
    below, reaching = (np.array(re.findall(r"\d+", color)[:3], float) for color in colors)
    assert np.ptp(reaching - below) > 60, "the two kinds of bar have one hue"


def frozen(page):
    press(page, "Run all 200")
    expect(page.locator(".tally button:enabled").first).to_be_visible()
    press(page, "Pause")
    expect(page.get_by_role("button", name="Run all 200")).to_be_enabled()


def dependent(page):
    simulation = SIMULATIONS["dependent"]
    result = simulation.arms[2].start(0).result(simulation.shuffles)
    press(page, "Run one")
    square = page.locator(".tally figure").nth(2).locator("button:enabled")
    expect(square).to_have_attribute("title", re.compile(f"Experiment 1: p = {result.pvalue:g},"))
    assert not serious_faults(page)
    square.tap()
    stage = page.get_by_role("dialog").locator(".player")
    expect(stage).to_have_attribute("data-state", "finished")
    expect(stage.locator(".first .value").first).to_have_text(f"PE = {result.statistic:.3g}")
    assert float(stage.locator(".pvalue").inner_text().removeprefix("p = ")) == result.pvalue
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.locator(".tally")).to_have_attribute("data-done", "1")


def cost(page):
    slide(page, "Rows in each sample", "End")
    see(page, re.compile(r"With 100,000 rows, the test takes \d+ years"))


TASKS = {
    task.__name__: task
    for task in (guess, ratio, model, tuning, divergence, shuffle, frozen, dependent, cost)
} | {"p-value": pvalue}


def test_a_student_walks_the_whole_lesson_on_a_phone_in_the_dark(visit):
    phone = {"size": (390, 700), "has_touch": True, "is_mobile": True}
    page = visit("/learn", color_scheme="dark", reduced_motion="reduce", **phone)
    for card in CARDS:
        if card != CARDS[0]:
            page.get_by_role("button", name=f"Next: {card.label}").tap()
        expect(page).to_have_url(re.compile(rf"/learn\?step={card.key}$"))
        expect(page.get_by_role("heading", name=card.title)).to_be_in_viewport()
        settle(page)
        if parts := CAUSE_AND_EFFECT.get(card.key):
            shown = page.locator(f".st-key-lesson-card-{card.key}")
            expect(shown.locator(parts[1])).to_contain_text(re.compile(r"\w"))
            first, last = (shown.locator(part).first.bounding_box() for part in parts)
            top, end = (page.get_by_test_id(bar).bounding_box() for bar in ("stHeader", "stBottom"))
            assert 0 < last["y"] + last["height"] - first["y"] <= end["y"] - top["height"], card.key
        TASKS.get(card.key, settle)(page)
        expect(page.locator('.katex-error, [data-testid="stException"]')).to_have_count(0)
    page.get_by_role("button", name="Open the Workbench").click()
    expect(page).to_have_title(re.compile("^Workbench"))
    expect(page.locator(".player")).to_be_visible()
    # The lesson's address must not be taken for a damaged share link.
    expect(page.get_by_text(re.compile("this link", re.IGNORECASE))).to_have_count(0)


def test_a_picture_follows_its_slider_and_a_quick_one_does_not_kill_the_page(visit):
    page, sent = visit("/_stcore/health"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(page.url.replace("/_stcore/health", "/learn?step=3"))
    see(page, "Overfit.")
    settle(page)
    page.on("request", lambda request: sent.append(request.url))
    before, box = len(sent), page.get_by_role("slider", name="Width σ").bounding_box()
    page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 15)
    page.mouse.down()
    for share in (0.4, 0.6, 0.8):
        curve = page.locator(".plot .fit").get_attribute("d")
        page.mouse.move(box["x"] + share * box["width"], box["y"] + 15)
        expect(page.locator(".plot .fit")).not_to_have_attribute("d", curve)
    page.mouse.up()
    expect(page.get_by_text("A good fit.", exact=True)).to_be_visible()
    assert before > 0
    assert sent[before:] == []

    # This slider's pictures come from the server.
    press(page, "Back")
    slider = page.get_by_role("slider", name="Columns of noise")
    see(page, "Distance from the true ratio")
    slider.focus()
    for sweep in range(20):
        for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft"):
            page.keyboard.press(key)
            page.wait_for_timeout(SWEEP_MS + 10 * (sweep % 5))
    slider.press("End")
    expect(page.get_by_text("Each new column").or_(page.get_by_role("dialog"))).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
