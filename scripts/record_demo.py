"""Record the README's animation from the real app.

python -m scripts.record_demo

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
FPS = 10
PATIENCE_SECONDS = 120
MAX_MEGABYTES = 2.0
OPENING = "/?scenario=banana&shuffles=499&v=1"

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


class Camera:
    """Drives a page whose clock stands still, and saves numbered frames."""

    def __init__(self, page: Page, folder: Path) -> None:
        self.page, self.folder, self.frames = page, folder, 0
        self.pointer = np.array(WINDOW) * (0.6, 0.55)

    def film(self, seconds: float = 1 / FPS) -> None:
        for _ in range(round(seconds * FPS)):
            self.page.clock.run_for(1000 // FPS)
            self.page.screenshot(path=self.folder / f"{self.frames:04}.png", animations="disabled")
            self.frames += 1

    def hold(self, seconds: float) -> None:
        """A still, once any last movement has ended."""
        self.film(0.2)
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
        self.glide(spot(player, 0.2, 0.85), 0.3)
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
    run = partial(page.locator(".player").get_attribute, "data-run")

    # The null builds to a verdict, and one of its bars shows a shuffle.
    camera.hold(0.4)
    camera.click(page.get_by_role("button", name="Replay"))
    camera.watch_shuffles()
    camera.click(page.locator(".hit:visible").nth(1))
    camera.skip_until(page.get_by_role("button", name="Back").is_visible)
    camera.hold(1.5)

    # Where there is no difference, the observed value is one of the crowd.
    last_run = run()
    camera.click(page.get_by_role("radio", name="No difference"))
    camera.skip_while(run, last_run)
    camera.skip_until(page.locator(".observed-label").is_visible)
    camera.watch_shuffles()

    # The lesson: an overfitted curve is tuned by hand.
    camera.click(page.get_by_role("link", name="Learn"))
    camera.skip_until(page.locator(".scatterlayer .point").first.is_visible)
    camera.hold(1.0)
    camera.click(page.get_by_role("radio", name="3 Model"))
    camera.skip_until(page.get_by_text("their sum, the fit").is_visible)
    camera.hold(0.8)
    finding = page.locator(".st-key-lesson-finding")
    for across in (0.4, 0.6):
        before = finding.inner_text()
        camera.glide(spot(page.locator(".st-key-lesson-sigma"), across, 0.7), 0.3)
        page.mouse.click(*camera.pointer.tolist())
        camera.skip_while(finding.inner_text, before)
        camera.hold(0.7)
    camera.hold(1.0)


def encode(folder: Path, out: Path) -> None:
    # One palette and no dithering let the still parts of each frame cost nothing.
    filters = (
        "split[a][b];[a]palettegen=stats_mode=diff[p];"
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
            page.clock.install()
            # A rehearsal: the server keeps the shuffles, so that they play at the player's pace.
            for path in (OPENING.replace("banana", "none"), OPENING):
                page.goto(server.url + path)
                page.locator('.player[data-state="finished"]').wait_for()
            settle(page)
            page.evaluate(POINTER)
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
