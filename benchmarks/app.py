"""The workbench in a real browser: first picture, slider and step latency, and frame rate.

python -m benchmarks.app [--beside CHECKOUT]
"""

import contextlib
import os
import statistics
from pathlib import Path

import click
from playwright.sync_api import BrowserContext, Page, ViewportSize

from tests.browser.driver import chromium, serve, settle
from tests.browser.workbench import Workbench

WINDOW: ViewportSize = {"width": 1366, "height": 768}
TIMEOUT_MS = 120_000

# Notes, in the page's own clock, when each new run's surface and the first bar were drawn.
WATCH = """
window.seen = { surfaces: [] };
let last;
const look = () => {
  const host = [...document.querySelectorAll(".st-key-player *")].find((node) => node.shadowRoot);
  window.player = host?.shadowRoot.querySelector(".player");
  const run = window.player?.querySelector(".first .surface .front") && player.dataset.run;
  if (run && run !== last) seen.surfaces.push(performance.now());
  last = run ?? last;
  if (window.player?.dataset.position > 0) seen.bar ??= performance.now();
  requestAnimationFrame(look);
};
look();
addEventListener("pointerup", () => (seen.released = performance.now()), true);
"""

# Presses +1, and notes the first frames in which the new surface has each of these opacities.
STEP = """(opacities) => new Promise((resolve) => {
  const [before, started, times] = [player.dataset.shuffle, performance.now(), []];
  const look = () => {
    const { opacity } = getComputedStyle(player.querySelector(".second .surface .front"));
    while (player.dataset.shuffle !== before && opacity >= opacities[times.length]) {
      times.push(performance.now() - started);
    }
    if (times.length < opacities.length) requestAnimationFrame(look);
    else resolve(times);
  };
  player.querySelector('[data-count="1"]').click();
  requestAnimationFrame(look);
})"""
FADE = {"begins to show": 0.1, "is half faded in": 0.5}

# Counts the frames in which the histogram changed, up to the end of the run.
FRAMES = """() => new Promise((resolve) => {
  const times = [];
  let last;
  const look = (time) => {
    const { position, state } = player.dataset;
    if (position !== last) times.push(time);
    last = position;
    if (state === "finished") resolve(times);
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
})"""

# Moves the sample P in every frame for three seconds. Counts the frames with a new surface.
DRAG = """([x, y]) => new Promise((resolve) => {
  const [panel, times] = [player.querySelector(".first .panel"), []];
  const canvas = () => panel.querySelector(".surface .front");
  const started = performance.now();
  let last;
  const move = (time) => {
    const { width, height } = canvas();
    const row = canvas().getContext("2d").getImageData(0, height >> 1, width, 1).data.join();
    if (row !== last) times.push(time);
    last = row;
    const [clientX, clientY] = [x + 90 * Math.sin(time / 250), y + (time - started) / 90];
    panel.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, isPrimary: true }));
    if (time - started < 3000) requestAnimationFrame(move);
    else resolve((1000 * (times.length - 1)) / (time - times[0]));
  };
  requestAnimationFrame(move);
})"""


def first_picture(context: BrowserContext, url: str) -> tuple[float, float | None]:
    """Seconds from the start of navigation to the first bar, and to the surface."""
    page = context.new_page()
    page.goto(url)
    page.wait_for_function("seen.bar")
    times = page.evaluate(
        "[seen.bar / 1000, seen.surfaces.length ? seen.surfaces[0] / 1000 : null]"
    )
    page.close()
    return times[0], times[1]


def steps(page: Page, count: int) -> list[list[float]]:
    """For each of several steps, the milliseconds to each stage of `FADE`."""
    page.get_by_role("button", name="Reset").click()
    times = []
    for done in range(count):
        page.locator(f'.player[data-landed="{done}"][data-shuffle="{done}"]').wait_for()
        times.append(page.evaluate(STEP, list(FADE.values())))
    return times


def move_slider(page: Page, share: float) -> float:
    """Seconds from letting go of the effect slider to the new surface."""
    settle(page)
    before = page.evaluate("seen.surfaces.length")
    box = page.locator(".st-key-effect-shift").bounding_box()
    assert box is not None
    page.mouse.click(box["x"] + share * box["width"], box["y"] + 0.7 * box["height"])
    page.wait_for_function(f"seen.surfaces.length > {before}")
    return page.evaluate(f"seen.surfaces[{before}] - seen.released") / 1000


def frame_rate(page: Page) -> float:
    """New pictures a second, while the server is still computing the values."""
    page.wait_for_function("player?.dataset.state === 'playing' && player.dataset.position > 20")
    times = page.evaluate(FRAMES)
    return 1000 * (len(times) - 1) / (times[-1] - times[0])


def drag_rate(page: Page) -> float:
    bench = Workbench(page)
    bench.grip(page.locator(".handle.P"), 10, 0)
    rate: float = page.evaluate(DRAG, bench.pointer)
    page.keyboard.press("Escape")
    page.mouse.up()
    return rate


def report(name: str, values: list[float], unit: str, target: str) -> None:
    spread = f"{min(values):.2f} to {max(values):.2f}"
    print(f"{name:<44}{statistics.median(values):6.2f} {unit:<4}({spread}; target {target})")


@click.command()
@click.option("--repeats", default=5, type=click.IntRange(1, 15), show_default=True)
@click.option(
    "--beside",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Another checkout, whose first bar is timed in turns with ours.",
)
def main(repeats: int, beside: Path | None) -> None:
    with contextlib.ExitStack() as stack:
        urls = {"": stack.enter_context(serve()).url}
        if beside:
            urls[", the other"] = stack.enter_context(serve(root=beside.resolve())).url
        browser = stack.enter_context(chromium())

        def profile() -> BrowserContext:
            context = browser.new_context(viewport=WINDOW)
            context.set_default_timeout(TIMEOUT_MS)
            context.add_init_script(WATCH)
            return context

        known = profile()
        for url in urls.values():
            first_picture(known, url)
        openings: dict[str, list[tuple[float, float | None]]] = {}
        for _ in range(repeats):
            for name, url in urls.items():
                with profile() as fresh:
                    openings.setdefault(f"empty cache{name}", []).append(first_picture(fresh, url))
                openings.setdefault(f"second visit{name}", []).append(first_picture(known, url))

        page = known.new_page()
        page.goto(urls[""])
        page.wait_for_function("seen.bar")
        fades = steps(page, 2 * repeats)
        latencies, rates = [], []
        # No place repeats, so no run comes from a cache.
        for step in range(repeats):
            latencies.append(move_slider(page, 0.42 + 0.5 * step / repeats))
            rates.append(frame_rate(page))
        drags = [drag_rate(page) for _ in range(repeats)]

    print(f"Warm server, the opening example, 1366×768; medians. Load {os.getloadavg()[1]:.1f}")
    for name, times in openings.items():
        report(f"first bar, {name}", [bar for bar, _ in times], "s", "1.5 s")
        if surfaces := [surface for _, surface in times if surface]:
            report(f"first surface, {name}", surfaces, "s", "1.5 s")
    for name, delays in zip(FADE, zip(*fades, strict=True), strict=True):
        report(f"a step's surface {name}", list(delays), "ms", "150 ms")
    report("new surface after a slider moves", latencies, "s", "0.5 s")
    report("the stage, while computing", rates, "fps", "50 fps")
    report("the surface, during a drag", drags, "fps", "30 fps")


if __name__ == "__main__":
    main()
