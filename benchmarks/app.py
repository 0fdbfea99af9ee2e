"""The workbench in a real browser: first picture, slider latency and frame rate.

python -m benchmarks.app
"""

import statistics

import click
from playwright.sync_api import BrowserContext, Page, ViewportSize

from tests.browser.driver import chromium, serve, settle

WINDOW: ViewportSize = {"width": 1366, "height": 768}
TIMEOUT_MS = 120_000

# Notes, in the page's own clock, when each new surface and the first bar were drawn.
WATCH = """
window.seen = { surfaces: [] };
let last;
const inside = (key) =>
  [...document.querySelectorAll(`.st-key-${key} *`)].find((node) => node.shadowRoot)?.shadowRoot;
const look = () => {
  const source = inside("estimate")?.querySelector("image")?.getAttribute("href");
  if (source && source !== last) seen.surfaces.push(performance.now());
  last = source ?? last;
  window.player = inside("player")?.querySelector(".player");
  if (window.player?.dataset.position > 0) seen.bar ??= performance.now();
  requestAnimationFrame(look);
};
look();
addEventListener("pointerup", () => (seen.released = performance.now()), true);
"""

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


def first_picture(context: BrowserContext, url: str) -> tuple[float, float]:
    """Seconds from the start of navigation to the first bar, and to the surface."""
    page = context.new_page()
    page.goto(url)
    page.wait_for_function("seen.surfaces.length && seen.bar")
    bar, surface = page.evaluate("[seen.bar, seen.surfaces[0]]")
    page.close()
    return bar / 1000, surface / 1000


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


def report(name: str, values: list[float], unit: str, target: str) -> None:
    spread = f"{min(values):.2f} to {max(values):.2f}"
    print(f"{name:<44}{statistics.median(values):6.2f} {unit:<4}({spread}; target {target})")


@click.command()
@click.option("--repeats", default=5, type=click.IntRange(1, 15), show_default=True)
def main(repeats: int) -> None:
    with serve() as server, chromium() as browser:

        def profile() -> BrowserContext:
            context = browser.new_context(viewport=WINDOW)
            context.set_default_timeout(TIMEOUT_MS)
            context.add_init_script(WATCH)
            return context

        known = profile()
        first_picture(known, server.url)
        first, again = [], []
        for _ in range(repeats):
            with profile() as fresh:
                first.append(first_picture(fresh, server.url))
            again.append(first_picture(known, server.url))

        page = known.new_page()
        page.goto(server.url)
        page.wait_for_function("seen.surfaces.length")
        latencies, rates = [], []
        # No place repeats, so no run comes from a cache.
        for step in range(repeats):
            latencies.append(move_slider(page, 0.42 + 0.5 * step / repeats))
            rates.append(frame_rate(page))

    print(f"Warm server, the opening example, 1366×768; median of {repeats}")
    for name, times in (("empty browser cache", first), ("second visit", again)):
        report(f"first bar, {name}", [bar for bar, _ in times], "s", "2 s")
        report(f"first surface, {name}", [surface for _, surface in times], "s", "2 s")
    report("new surface after a slider moves", latencies, "s", "0.5 s")
    report("histogram while computing", rates, "fps", "30 fps")


if __name__ == "__main__":
    main()
