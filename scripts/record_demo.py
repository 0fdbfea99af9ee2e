"""Record the README's animation, and the manual's screenshots, from the real app.

python -m scripts.record_demo

It needs the dev extra, and Chromium and ffmpeg on the PATH.
The browser's clock advances by one frame at a time, so the film is as smooth on a busy machine as
on a quiet one. Waits for the server are left out: the film shows the app, not its speed.
"""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import Locator, Page

from tests.browser.driver import ROOT, chromium, find_chromium, serve, settle

WINDOW = (1366, 768)
FPS = 12.5
PATIENCE_SECONDS = 120
MAX_MEGABYTES = 2.0
OPENING = "/?scenario=shift&shuffles=499&v=1"
# Each file's address, and what the page shows once it is complete.
SCREENSHOTS = {
    "workbench.png": ("/?scenario=banana&v=1", '[data-state="finished"][data-shuffle="999"]'),
    "compare.png": (
        "/compare?data=example&example=penguins&p=Adelie&q=Chinstrap&v=1",
        ".js-plotly-plot",
    ),
}

# Screenshots leave out the mouse pointer.
POINTER = """() => {
    const dot = document.body.appendChild(document.createElement("div"));
    dot.style.cssText = `position: fixed; z-index: 99999999; pointer-events: none; left: -50px;
        width: 22px; height: 22px; margin: -11px; border-radius: 50%;
        background: #1e273233; border: 2px solid #1e2732`;
    addEventListener("pointermove", (event) => {
        Object.assign(dot.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
    }, true);
}"""

# The browser's own animations do not follow the page's clock, so the camera moves them on.
ANIMATIONS = """() => {
    const [running, { animate }] = [new Set(), Element.prototype];
    Element.prototype.animate = function (...options) {
        const animation = animate.apply(this, options);
        animation.pause();
        running.add(animation);
        return animation;
    };
    window.advance = (milliseconds) => running.forEach((animation) => {
        if (animation.playState !== "paused") return running.delete(animation);
        animation.currentTime += milliseconds;
        if (animation.currentTime >= animation.effect.getComputedTiming().endTime) {
            animation.finish();
        }
    });
}"""


class Camera:
    """Drives a page whose clock stands still, and saves numbered frames."""

    def __init__(self, page: Page, folder: Path) -> None:
        self.page, self.folder, self.frames = page, folder, 0
        self.pointer = np.array(WINDOW) * (0.6, 0.55)

    def film(self, seconds: float = 1 / FPS) -> None:
        for _ in range(round(seconds * FPS)):
            self.page.clock.run_for(round(1000 / FPS))
            self.page.evaluate(f"advance({1000 / FPS})")
            self.page.screenshot(path=self.folder / f"{self.frames:04}.png")
            self.frames += 1

    def hold(self, seconds: float) -> None:
        """A still, once any last movement has ended."""
        self.film(0.6)
        last = self.folder / f"{self.frames - 1:04}.png"
        for _ in range(round(seconds * FPS)):
            shutil.copy(last, self.folder / f"{self.frames:04}.png")
            self.frames += 1

    def skip_until(self, ready: Callable[[], bool]) -> None:
        """Wait off camera for that, and for the page to be drawn."""
        busy = self.page.locator('[data-test-script-state="running"], [data-stale="true"]')
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not ready() or busy.count():
            if time.monotonic() > deadline:
                raise click.ClickException("The app did not reach the next scene.")
            self.page.clock.run_for(16)
            time.sleep(0.1)

    def skip_while(self, read: Callable[[], object], value: object) -> None:
        self.skip_until(lambda: read() != value)

    def glide(self, point: np.ndarray, seconds: float = 0.4) -> None:
        for place in np.linspace(self.pointer, point, round(seconds * FPS) + 1)[1:]:
            self.page.mouse.move(*place.tolist(), steps=4)
            self.film()
        self.pointer = point

    def click(self, target: Locator) -> None:
        self.glide(spot(target, 0.5, 0.5))
        self.page.mouse.click(*self.pointer.tolist())

    def watch_shuffles(self) -> None:
        player = self.page.locator(".player")
        position = partial(player.get_attribute, "data-position")
        self.glide(spot(player, 0.15, 0.6), 0.3)
        while player.get_attribute("data-state") != "finished":
            before = position()
            self.film()
            self.skip_while(position, before)
        self.hold(1.5)


def spot(target: Locator, across: float, down: float) -> np.ndarray:
    box = target.bounding_box()
    if box is None:
        raise click.ClickException(f"Not on the screen: {target}")
    return np.array([box["x"] + across * box["width"], box["y"] + down * box["height"]])


def perform(camera: Camera) -> None:
    page = camera.page
    shown = partial(page.locator(".player").get_attribute, "data-shuffle")

    # Two shuffles, one by one: relabel, refit, drop.
    camera.hold(0.4)
    camera.glide(spot(page.get_by_role("button", name="+1 shuffle"), 0.5, 0.5))
    for _ in range(2):
        before = shown()
        page.mouse.click(*camera.pointer.tolist())
        camera.skip_while(shown, before)
        camera.film(1.4)

    # The null builds to a verdict.
    camera.click(page.get_by_role("button", name="Play"))
    camera.watch_shuffles()

    # P is dragged away and then onto Q: the surface follows, and the null builds anew.
    run = partial(page.locator(".player").get_attribute, "data-run")
    before, (one, other) = run(), (page.locator(f".handle.{name}") for name in "PQ")
    # The handles point at their means, with opposite corners.
    p, gap = spot(one, 0.5, 0.5), spot(other, 1, 0) - spot(one, 0, 1)
    camera.glide(p)
    page.mouse.down()
    camera.glide(p + np.array([45, -25]), 0.6)
    camera.glide(p + gap, 1.1)
    camera.hold(0.3)
    page.mouse.up()
    camera.skip_while(run, before)
    page.get_by_role("button", name="Finish").dispatch_event("click")
    camera.skip_until(lambda: page.locator(".player").get_attribute("data-state") == "finished")
    camera.hold(2.0)


def encode(folder: Path, out: Path) -> None:
    # One palette and no dithering let the still parts of each frame cost nothing.
    filters = (
        "scale=1024:-1:flags=lanczos,split[a][b];[a]palettegen=96:stats_mode=diff[p];"
        "[b][p]paletteuse=dither=none:diff_mode=rectangle"
    )
    frames = ["-framerate", str(FPS), "-i", str(folder / "%04d.png")]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *frames, "-vf", filters, str(out)], check=True)


@click.command(help=__doc__)
@click.option("--out", type=click.Path(path_type=Path), default=ROOT / "docs/images/demo.gif")
def main(out: Path) -> None:
    if not (find_chromium() and shutil.which("ffmpeg")):
        raise click.ClickException("Recording needs Chromium and ffmpeg on PATH.")
    with tempfile.TemporaryDirectory() as folder:
        with serve() as server, chromium() as browser:
            page = browser.new_page(viewport={"width": WINDOW[0], "height": WINDOW[1]})
            page.set_default_timeout(1000 * PATIENCE_SECONDS)
            for name, (address, complete) in SCREENSHOTS.items():
                page.goto(server.url + address)
                page.locator(complete).first.wait_for()
                settle(page)
                page.screenshot(path=out.with_name(name), animations="disabled")
            page.clock.install()
            # A rehearsal: the server keeps the shuffles, so that they play at the player's pace.
            page.goto(server.url + OPENING)
            page.locator('.player[data-state="finished"]').wait_for()
            page.get_by_role("button", name="Reset").click()
            settle(page)
            page.wait_for_timeout(1500)  # the last surface fades out
            page.evaluate(POINTER)
            page.evaluate(ANIMATIONS)
            page.clock.pause_at(page.evaluate("Date.now() / 1000") + 10)
            camera = Camera(page, Path(folder))
            perform(camera)
        out.parent.mkdir(parents=True, exist_ok=True)
        encode(Path(folder), out)
    megabytes = out.stat().st_size / 1e6
    click.echo(f"{out}: {camera.frames / FPS:.0f} s, {megabytes:.2f} MB")
    if megabytes > MAX_MEGABYTES:
        raise click.ClickException(f"That is more than {MAX_MEGABYTES:g} MB. Shorten the scenes.")


if __name__ == "__main__":
    main()
