import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lstt_core.plots.field import ratio_field
from lstt_core.plots.scale import RATIO_SCALE
from lstt_core.samples.samples import as_samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.methods import start_run
from tests.browser.driver import serve, settle
from tests.browser.workbench import Workbench

QUERY = "/?m=25&n=25&effect=1&shuffles=199"
SMALL, TALK = f"{QUERY}&v=1", f"{QUERY}&talk=1&v=1"
PENGUINS = "/?data=example&example=penguins&shuffles=19"

# Notes when each picture of a shuffle came, and whether anything was animated.
WATCH = """(player) => {
  window.seen = { times: [], animated: new Set() };
  new MutationObserver((changes) => {
    if (changes.some(({ oldValue }) => oldValue !== player.dataset.shuffle)) {
      seen.times.push(performance.now());
    }
    for (const { effect } of player.getAnimations({ subtree: true })) {
      seen.animated.add(effect.target.className);
    }
  }).observe(player, { attributeFilter: ["data-shuffle"], attributeOldValue: true });
}"""


def small_run(method="classic"):
    run = start_run(method, as_samples(*SCENARIOS["shift"].draw(25, 25, effect=1, seed=1)), 1)
    run.extend_to(199)
    return run


def pixels(panel, layer):
    uri = panel.locator(f".{layer} .front").evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(uri.split(",")[1])))).astype(float)


def on_screen(panel, field, points):
    """Where points lie in a panel, in pixels."""
    frame = panel.locator(".frame")
    x, y, width, height = (float(frame.get_attribute(a)) for a in ("x", "y", "width", "height"))
    low, high = np.array(field.extent).T
    shares = (points - low) / (high - low)
    return x + shares[:, 0] * width, y + (1 - shares[:, 1]) * height


def test_the_labels_and_surfaces_on_screen_are_the_librarys_fits(visit):
    bench, run = Workbench(page := visit(TALK, reduced_motion="reduce")), small_run()
    samples = run.statistic.samples
    field = ratio_field(run.statistic.picture(0).function, samples)
    bench.wait_for("paused", 0)
    bench.player.evaluate(WATCH)
    for key, shuffle in (
        ("ArrowRight", 1),
        ("ArrowRight", 2),
        ("Shift+ArrowRight", 12),
        ("f", 199),
    ):
        page.keyboard.press(key)
        bench.shows(shuffle)
        expect(page.locator(".second .value")).to_have_text(f"PE = {run.null[shuffle - 1]:.3g}")
        for panel, index in ((bench.observed, 0), (bench.shuffled, shuffle)):
            x, y = on_screen(panel, field, samples.pooled)
            at = y.astype(int), x.astype(int)
            alone = (np.hypot(x - x[:, None], y - y[:, None]) < 14).sum(axis=1) == 1
            markers = pixels(panel, "rows")[at]
            in_p = np.isin(np.arange(50), run.rows(index).a)
            assert alone.sum() > 20
            assert np.array_equal((markers[:, 0] > markers[:, 2])[alone], in_p[alone])

            fitted = run.statistic.ratio(index)(samples.pooled)
            expected, shown = (
                RATIO_SCALE.colors(RATIO_SCALE.height(fitted)),
                pixels(panel, "surface"),
            )
            # The median leaves out the few rows that lie under a level line.
            assert np.median(np.abs(shown[at] - expected)[:, :3].max(axis=1)) < 8

            for row in range(0, 50, 17):
                panel.hover(position={"x": x[row], "y": y[row]})
                said = re.search(r"here is (\S+)\. ", panel.locator(".reading").inner_text())[1]
                assert float(said.replace("−", "-")) == pytest.approx(fitted[row], 0.06, 0.03)
    assert page.evaluate("seen.animated.size") == 0


def test_a_step_drops_its_value_and_at_speed_nothing_flashes_or_reruns(visit):
    bench = Workbench(page := visit("/?m=25&n=25&shuffles=399&talk=1&v=1"))
    bench.wait_for("paused", 0)
    settle(page)
    bench.player.evaluate(WATCH)
    page.evaluate(
        """() => {
          window.sent = 0;
          const { send } = WebSocket.prototype;
          WebSocket.prototype.send = function (data) { sent++; send.call(this, data); };
        }"""
    )
    page.keyboard.press("ArrowRight")
    bench.wait_for("paused", 1)
    assert {"front", "value falling"} <= set(page.evaluate("[...seen.animated]"))
    page.keyboard.press("Space")
    bench.shows(399)
    times = page.evaluate("seen.times")
    assert len(times) > 3 and min(np.subtract(times[3:], times[:-3])) > 1000
    assert page.evaluate("sent") == 0


def test_the_map_counts_the_shuffles_choices_and_previews_in_view_on_a_phone(visit):
    bench, run = Workbench(page := visit(SMALL, size=(390, 700))), small_run()
    bench.finish()
    bench.press("Tuning")
    cells = [run.statistic.ratio(index).cell for index in range(1, 200)]
    counts = [str(cells.count(cell) or "") for cell in np.ndindex(5, 5)]
    expect(page.locator(".votes")).to_have_text(counts)
    cell = page.locator(".cell:not(.chosen)").first
    cell.click()
    expect(page.locator(".first-title")).to_have_text("Preview")
    for part in (cell, bench.observed):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_the_log_axis_is_chosen_for_a_skewed_null_and_kept_in_the_link(visit):
    bench = Workbench(page := visit(SMALL))
    pvalue, plot = bench.finish(), page.locator(".plot")
    expect(plot).to_contain_text("(log scale)")
    page.get_by_role("button", name="View").click()
    page.get_by_role("radio", name="Linear").click()
    expect(plot).not_to_contain_text("(log scale)")
    assert bench.position == 199
    expect(page).to_have_url(re.compile("histogram=linear"))
    page.reload()
    assert bench.finish() == pvalue
    expect(plot).not_to_contain_text("(log scale)")


def test_any_picture_can_be_enlarged_and_goes_on_playing(visit):
    bench = Workbench(page := visit(TALK))
    bench.wait_for("paused", 0)
    for shuffle, name in enumerate(("observed samples", "second picture", "histogram"), 1):
        bench.press(f"Enlarge the {name}")
        figure = page.locator(".player dialog figure")
        assert figure.bounding_box()["height"] > 0.7 * 768
        page.keyboard.press("ArrowRight")
        bench.shows(shuffle)
        page.keyboard.press("Escape")
        expect(figure).to_have_count(0)
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()


def test_the_penguins_in_3d_are_whole_and_one_column_is_a_curve(visit):
    bench = Workbench(visit(f"{PENGUINS}&axes=pca&surface=3d&v=1"))
    expect(bench.observed).to_contain_text(re.compile(r"64.*component 1 \(\d+%\)"))
    painted = pixels(bench.observed, "surface")[..., 3] > 0
    assert painted.mean() > 0.05 and not painted[[0, -1]].any() and not painted[:, [0, -1]].any()

    bench = Workbench(visit(f"{PENGUINS}&column=body_mass_g&v=1"))
    expect(bench.observed).to_contain_text(re.compile("body_mass_g.*ratio"))
    expect(bench.observed).not_to_contain_text("missing")


def test_the_aggregated_test_explains_itself(visit):
    bench = Workbench(page := visit("/?scenario=scale&m=200&n=200&test=aggregated&v=1"))
    bench.finish()
    expect(page.locator(".reason")).to_contain_text("points to spread")
    expect(page.locator(".key")).to_contain_text("Sketch of the ratio")
    before = bench.painting(bench.shuffled)
    bench.press("Truth")
    expect(page.locator(".about")).to_contain_text("only because")
    expect(bench.shuffled).to_have_attribute("data-sides", "0" * 200 + "1" * 200)
    assert bench.painting(bench.shuffled) != before


def test_after_a_restart_of_the_server_the_run_can_be_taken_up_again(visit):
    with serve() as first:
        bench = Workbench(page := visit(SMALL.replace("199", "1999"), url=first.url))
        bench.player.get_by_label("Speed").select_option("slow")
        bench.press("Reset")
        bench.press("Play")
    expect(page.locator(".verdict")).to_contain_text("Trying again")
    old = bench.player.get_attribute("data-run")
    with serve(port=first.port):
        reload = page.get_by_role("button", name="Reload the page")
        resumed = page.locator(f'.player[data-run]:not([data-run="{old}"])')
        expect(reload.or_(resumed)).to_be_visible()
        if reload.is_visible():
            expect(page.locator(".verdict")).to_contain_text("restarted")
            reload.click()
        expect(resumed).to_contain_text(f"observed PE = {small_run().observed:.3g}")
        expect(page.locator(".verdict")).not_to_contain_text("Trying again")
