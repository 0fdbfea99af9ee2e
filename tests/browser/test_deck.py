import re
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lstt_core.deck.example import write_example
from lstt_core.deck.page import deck_page, own_file
from lstt_core.deck.stages import read_stage
from lstt_core.deck.talk import read_talk
from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.null import AXIS_CHOICES, null_axes
from lstt_core.plots.playback.script import asset
from lstt_core.stats.methods import BESIDES
from lstt_core.workbench.moves import Move
from tests.browser.deck import AT_REST, CUT_OFF, FRAMES, drag, open_deck, play_through
from tests.browser.workbench import Workbench

APP = "http://127.0.0.1:8501/?"
LIVE = f"{APP}scenario=shift&m=30&n=25&effect=0.1&shuffles=59&v=1"
TALK = f"""# Title
---
## Live
{LIVE} steps=2
---
## Stored
{APP}data=example&example=penguins&test=mmd&shuffles=59&v=1
---
## Missing cells
{APP}data=example&column=bill_length_mm&column=body_mass_g&shuffles=19&tab=beside&v=1 steps=0
"""


def build(talk):
    talk.with_suffix(".html").write_text(deck_page(read_talk(talk)), encoding="utf-8")
    return talk.with_suffix(".html")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    (talk := tmp_path_factory.mktemp("deck") / "talk.md").write_text(TALK)
    return build(talk)


def run_of(stage, moves=()):
    return stage.view.settings.start(replace(stage.rows, moves=moves).samples)


def test_the_example_plays_offline_with_one_key_and_fits_every_frame(browser, tmp_path):
    path = build(talk := write_example(tmp_path / "talk.md")[0])
    assert path.stat().st_size < 3e6
    page, faults = open_deck(browser, path, FRAMES[0], reduced_motion="reduce")
    cut = {}

    def look(number):
        for width, height in FRAMES[::-1]:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("new Promise((go) => requestAnimationFrame(() => setTimeout(go)))")
            cut[number, width] = page.evaluate(CUT_OFF)

    pvalues = play_through(page, look)
    assert {place: parts for place, parts in cut.items() if parts} == {}
    stages = {k: slide.stage for k, slide in enumerate(read_talk(talk), 1) if slide.stage}
    assert list(pvalues) == [k for k, stage in stages.items() if stage.show == "test"]
    # The slides' words count on these verdicts: a shift, no difference, the ring, the penguins.
    assert [pvalue <= 0.05 for pvalue in pvalues.values()] == [True, False, True, True]
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == page.locator(".slide").count()
    assert faults == []
    page.close()


def test_the_clicker_the_address_and_paper(browser, small):
    page, faults = open_deck(browser, small, reduced_motion="reduce")
    bench, run = Workbench(page), run_of(read_stage(LIVE, [], Path()))
    result = run.result(59)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    bench.shows(2)
    in_q = np.isin(np.arange(55), run.rows(2).b)
    expect(bench.shuffled).to_have_attribute("data-sides", "".join(map(str, in_q * 1)))
    expect(page.locator(".second .detail")).to_have_text(run.statistic.picture(2).detail)
    page.keyboard.press("ArrowRight")
    bench.wait_for("finished", 59)
    expect(page.locator(".pvalue")).to_be_hidden()
    page.get_by_role("button", name="Forward").click()
    page.reload()
    expect(page.locator(".pvalue")).to_have_text(f"p = {result.pvalue:.3g}")
    page.wait_for_function(AT_REST)
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    assert [fault for fault in found if fault["impact"] in ("serious", "critical")] == []
    for position in (59, 2, 1, 0):
        page.keyboard.press("PageUp")
        expect(bench.player).to_have_attribute("data-position", str(position))
    page.keyboard.press("PageUp")
    expect(page.get_by_role("heading", name="Title")).to_be_visible()

    page.goto(f"{small.as_uri()}#3")
    expect(page.get_by_text("This stage plays stored values").nth(1)).to_be_visible()
    expect(page.locator(".handle")).to_have_count(0)
    page.keyboard.press("PageDown")
    bench.shows(1)
    painted = page.evaluate(
        """() => {
            dispatchEvent(new Event("beforeprint"));
            const inked = (canvas) => canvas.getContext("2d")
                .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
            return [...document.querySelectorAll(".first .surface .front")].map(inked);
        }"""
    )
    assert painted == [True] * 3
    expect(page.locator(".pvalue:visible")).to_have_count(3)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    bench.shows(1)
    assert faults == []
    page.close()


@pytest.mark.parametrize("number", [2, 4])
def test_a_drag_gives_pythons_p_for_the_moved_rows_and_outlasts_a_reload(browser, small, number):
    page, faults = open_deck(browser, small, reduced_motion="reduce")
    page.goto(f"{small.as_uri()}#{number}")
    stage, bench = read_talk(small.with_suffix(".md"))[number - 1].stage, Workbench(page)
    page.keyboard.press("v")
    before = bench.finish()
    drag(page, "P", 30)
    page.wait_for_function("() => Object.values(history.state).some((place) => place.moves)")
    (sent,) = page.evaluate("Object.values(history.state).flatMap((place) => place.moves ?? [])")
    run = run_of(stage, (Move(sent["side"], sent["row"], tuple(sent["by"])),))
    result = run.result(stage.total)
    for _ in range(2):
        bench.wait_for("finished")
        expect(page.locator(".first .value")).to_have_text(f"PE = {result.statistic:.3g}")
        expect(page.locator(".pvalue")).to_have_text(f"p = {result.pvalue:.3g}")
        limit = re.compile(f"threshold {result.threshold():.3g}$")
        expect(page.locator(".null .threshold-label")).to_have_text(limit)
        assert ("samples differ" in page.locator(".verdict").inner_text()) == result.differs()
        page.reload()
    page.get_by_role("button", name="Beside").click()
    for key in ("ks", "means"):
        page.get_by_label("The second test").select_option(key)
        other = PermutationRun(BESIDES[key](run.statistic.samples, 1)).result(stage.total)
        expect(page.locator(".second .value")).to_have_text(f"p = {other.pvalue:.3g}")
        expect(page.locator(".beside .observed-label")).to_contain_text(f"{other.statistic:.3g}")
    bench.press("Undo all")
    expect(page.locator(".first .value")).to_have_text(f"PE = {run_of(stage).observed:.3g}")
    assert bench.finish() == before
    assert faults == []
    page.close()


def test_in_a_frame_the_clicker_returns_to_the_page_around_it(browser, small):
    frame = '<iframe src="talk.html#4" width="480" height="320" style="border: 0"></iframe>'
    (outer := small.with_name("course.html")).write_text(frame)
    page, faults = open_deck(browser, outer)
    inner = page.frame_locator("iframe")
    inner.get_by_role("heading", name="Missing cells").click()
    for key in ("f", "PageDown"):
        page.keyboard.press(key)
    expect(inner.locator(".pvalue")).to_have_text("p = 0.05")
    assert page.evaluate("document.activeElement.tagName") == "IFRAME"
    page.keyboard.press("PageDown")
    page.wait_for_function("() => document.activeElement === document.body")
    assert faults == []
    page.close()


def test_the_axes_after_a_drag_are_pythons(browser):
    page, rng = browser.new_page(), np.random.default_rng(0)
    page.add_script_tag(content=asset("surface.js") + own_file("rerun.js"))
    for pilot in (rng.normal(size=40), rng.lognormal(0, 2, 40), rng.random(9), np.full(40, 0.5)):
        for observed in (-3.0, 0.5, 90.0):
            for axis in AXIS_CHOICES:
                given = [pilot.tolist(), observed, 499, axis]
                axes = page.evaluate("(given) => nullAxes(...given)", given)
                assert axes == pytest.approx(asdict(null_axes(pilot, *given[1:])))
    page.close()
