import re

import numpy as np
import pytest
from playwright.sync_api import expect

from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.playback.scene import Scene
from lstt_core.samples.samples import as_samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.familiar import MeanDifference
from lstt_core.stats.methods import start_run
from lstt_core.workbench.moves import Move
from lstt_core.workbench.sources import Generated
from lstt_core.workbench.staging import StageRows
from tests.browser.driver import settle
from tests.browser.test_stage import on_screen, pixels
from tests.browser.workbench import Workbench

SMALL = "/?m=30&n=30&effect=0.3&shuffles=99&v=1"
COUNT_MESSAGES = """() => {
  window.sent = 0;
  const [{ send }, ask] = [WebSocket.prototype, fetch];
  WebSocket.prototype.send = function (data) { sent++; send.call(this, data); };
  window.fetch = (...options) => (sent++, ask(...options));
}"""


def shown_value(page):
    return float(page.locator(".first .value").inner_text().split("= ")[1].replace("−", "-"))


def moves_in(page):
    return [move.split(",") for move in re.findall("move=([^&]*)", page.url)]


def at_one_cell(x, y, before):
    """PE of these rows with the centres, σ and λ that the rows `before` had."""
    cell = start_run("classic", as_samples(*before), 1).statistic.observed_ratio.cell
    return start_run("classic", as_samples(x, y), 1).statistic.ratio(0, cell).divergence


def test_a_drag_is_previewed_without_the_server_and_settles_into_pythons_run(visit, capsys):
    bench = Workbench(page := visit(SMALL.replace("99", "499"), reduced_motion="reduce"))
    x, y = SCENARIOS["shift"].draw(30, 30, effect=0.3, seed=1)
    scene = Scene(start_run("classic", as_samples(x, y), 1))
    expect(page.locator(".cue")).to_be_visible()
    settle(page)
    page.evaluate(COUNT_MESSAGES)

    # The run is still playing when the hand comes.
    painting, box = bench.painting(bench.observed), bench.observed.bounding_box()
    bench.grip(page.locator(".handle.P"), 30, 0)
    page.evaluate("sent = 0")
    bench.carry(40, -20)
    page.wait_for_timeout(800)
    expect(page.locator(".first-title")).to_have_text("Preview")
    expect(page.locator(".pvalue")).to_be_hidden()
    assert bench.painting(bench.observed) != painting and bench.observed.bounding_box() == box
    preview = shown_value(page)
    assert page.evaluate("sent") == 0
    bench.restarts(page.mouse.up)
    ((rows, *by),) = moves_in(page)
    moved = x + np.array(by, float)
    assert rows == "p" and preview == pytest.approx(at_one_cell(moved, y, (x, y)), 6e-3)
    tuned = start_run("classic", as_samples(moved, y), 1)
    assert shown_value(page) == pytest.approx(tuned.observed, 6e-3)
    assert tuned.statistic.observed_ratio.cell != scene.run.statistic.observed_ratio.cell
    expect(page.locator(".toast")).to_contain_text("chose other values")
    bench.restarts(lambda: page.get_by_role("button", name="Undo the move").click())
    assert not moves_in(page) and bench.painting(bench.observed) == painting

    # A drag that is cancelled leaves the run as it was.
    run, (across, down) = (
        bench.player.get_attribute("data-run"),
        on_screen(bench.observed, scene.ground, y),
    )
    row = int(y[:, 1].argmin())
    bench.grip(bench.observed, 20, -40, at=(across[row], down[row]))
    page.keyboard.press("Escape")
    page.mouse.up()
    expect(page.locator(".first-title")).to_have_text("Observed")
    assert bench.painting(bench.observed) == painting
    expect(bench.player).to_have_attribute("data-run", run)

    # A second move is made before the server has answered the first.
    bench.grip(bench.observed, 20, -40, at=(across[row], down[row]))
    page.mouse.up()
    page.locator(".handle.Q").press("ArrowLeft")
    expect(page).to_have_url(re.compile(f"move=q{row + 1},"))
    bench.restarts(lambda: page.keyboard.press("Enter"))
    expect(page).to_have_url(re.compile(f"move=q{row + 1},.*move=q,-[0-9.]+,0&"))
    expect(page.locator(".handle.Q")).to_be_focused()
    pvalue, points = bench.finish(), pixels(bench.observed, "rows")
    bench.press("Code")
    exec(page.get_by_role("dialog").locator("code").inner_text(), {})
    assert float(capsys.readouterr().out.split()[0]) == pvalue
    fresh = Workbench(visit(page.url[page.url.index("/?") :], reduced_motion="reduce"))
    assert fresh.finish() == pvalue
    assert np.array_equal(pixels(fresh.observed, "rows"), points)


def test_a_finger_drags_in_one_column_and_another_test_shows_no_old_colours(visit):
    address = SMALL.replace("&v", "&d=1&test=energy&v")
    bench = Workbench(page := visit(address, size=(320, 700), has_touch=True, is_mobile=True))
    bench.finish()
    bench.observed.scroll_into_view_if_needed()
    x, y = SCENARIOS["shift"].draw(30, 30, d=1, effect=0.3, seed=1)
    (low, high), row = Scene(start_run("energy", as_samples(x, y), 1)).ground.extent[0], x.argmax()
    frame, handle = (page.locator(part).first.bounding_box() for part in (".frame", ".handle.P"))
    spot = {
        "x": frame["x"] + frame["width"] * (x.max() - low) / (high - low),
        "y": handle["y"] + 10,
    }
    screen = page.context.new_cdp_session(page)

    def touch(kind, *points):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    touch("touchStart", spot)
    for step in range(1, 6):
        touch("touchMove", {"x": spot["x"] - 20 * step, "y": spot["y"] - 10 * step})
    expect(page.locator(".first .detail")).to_contain_text("after you let go")
    assert not pixels(bench.observed, "surface").any()
    assert page.locator(".frame").first.bounding_box() == frame
    bench.restarts(lambda: touch("touchEnd"))
    ((rows, by),) = moves_in(page)
    assert rows == f"p{row + 1}"
    assert float(by) == pytest.approx(-100 / frame["width"] * (high - low), abs=0.02)

    for tab in ("shuffle", "beside"):
        page.locator(f'button[data-tab="{tab}"]').click()
        assert not bench.covered()


def test_the_views_beside_the_observed_samples(visit):
    bench = Workbench(page := visit("/?scenario=ring&shuffles=199&tab=beside&beside=means&v=1"))
    samples = as_samples(*SCENARIOS["ring"].draw(100, 100, seed=1))
    assert bench.finish() <= 0.05
    means = PermutationRun(MeanDifference(samples, 1)).result(199).pvalue
    expect(page.locator(".second .value")).to_have_text(f"p = {means:g}")
    expect(page.locator(".beside p")).to_have_text("No difference was detected.")
    page.get_by_label("The second test").select_option("energy")
    energy = start_run("energy", samples, 1).result(199).pvalue
    expect(page.locator(".second .value")).to_have_text(f"p = {energy:g}")
    expect(page).to_have_url(re.compile("tab=beside&beside=energy"))

    test = start_run("classic", samples, 1).statistic
    bench.press("Tuning")
    expect(page).to_have_url(re.compile("tab=tuning"))
    settle(page)
    page.evaluate(COUNT_MESSAGES)
    page.locator('[data-cell="4,4"]').hover()
    page.mouse.down()
    paintings = set()
    for i, j in ((3, 3), (2, 4), (0, 1)):
        page.locator(f'[data-cell="{i},{j}"]').hover()
        loss = f"{test.observed_ratio.cv_scores[i, j]:.2f}".replace("-", "−")
        expect(page.locator(".first .value")).to_have_text(f"held-out loss {loss}")
        paintings.add(bench.painting(bench.observed))
    page.mouse.up()
    assert len(paintings) == 3 and page.evaluate("sent") == 0

    bench.press("Bumps")
    for cell in ((0, 1), None):
        constant, *weights = test.ratio(0, cell).coef
        formula = f"r(x) = {constant:.3g}".replace("-", "−")
        expect(page.locator(".second .detail")).to_contain_text(formula)
        page.locator(".bumps").press("ArrowLeft")
        heaviest = f"weight {max(weights, key=abs):+.3g}.".replace("-", "−")
        expect(page.locator(".bumps .reading")).to_contain_text(heaviest)
        if cell:
            bench.press("Back")

    page.locator('button[data-tab="shuffle"]').click()
    bench.press("−1 shuffle")
    bench.shows(198)
    expect(page.locator(".second .value")).to_have_text(f"PE = {test.ratio(198).divergence:.3g}")
    expect(page.locator(".status")).to_have_text("Provisional")


def test_where_only_one_sample_has_rows_nothing_says_that_the_other_is_there(visit):
    address = "/?m=50&n=50&effect=0&shuffles=19&move=p,6,0&v=1"
    bench = Workbench(page := visit(address, reduced_motion="reduce"))
    rows = StageRows(
        source := Generated("shift", 50, 50, 2, 0, 1),
        source.tables(),
        None,
        (Move(0, None, (6, 0)),),
    )
    scene = rows.scene(run := start_run("classic", rows.samples, 1))
    expect(page.locator(".hatched")).to_be_visible()
    across, down = on_screen(
        bench.observed, scene.ground, y := rows.samples.y[rows.samples.y[:, 0] < 1.8]
    )
    fitted = run.statistic.observed_ratio(y)
    red, _, blue, opacity = pixels(bench.observed, "surface")[
        down.astype(int), across.astype(int)
    ].T
    assert (fitted > 1.5).sum() > 5 and not ((red > blue) & (opacity > 20)).any()
    for row, words in ((fitted.argmin(), "never below 0"), (abs(fitted - 1).argmin(), "trusted")):
        page.mouse.move(*np.add([across[row], down[row]], bench.corner))
        expect(bench.observed.locator(".reading")).to_contain_text(words)
        expect(bench.observed.locator(".reading")).to_contain_text("Only Q has rows nearby")
