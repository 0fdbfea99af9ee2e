"""A deck as a speaker handles it. The checks in other browsers use these scripts too."""

import re

from playwright.sync_api import expect

FRAMES = ((480, 320), (800, 500), (1920, 1080))
# Three steps, play, hurry, reveal.
MOST_PRESSES = 6

# The words of whatever leaves the window, or is clipped or scrolled inside its own box.
CUT_OFF = """() => [...document.querySelectorAll("nav, .slide:not([hidden]) *")].filter((node) => {
    const box = node.getBoundingClientRect();
    const style = getComputedStyle(node);
    if (!box.width || !box.height || style.visibility === "hidden" || node.matches(".falling")) {
        return false;
    }
    if (node.closest("svg") && !node.matches("text")) return false;
    const over = node.scrollWidth > node.clientWidth + 1
        || node.scrollHeight > node.clientHeight + 1;
    const keeps = style.overflow !== "visible" || node.matches(".words, .controls");
    const outside = Math.max(-box.left, -box.top, box.right - innerWidth, box.bottom - innerHeight);
    return outside > 1 || (over && keeps && !node.matches("select"));
}).map((node) => `${node.getAttribute("class")}: ${node.textContent.trim().slice(0, 40)}`)"""

# Whether the slide on show has come to rest.
AT_REST = """() => {
    const player = document.querySelector(".player");
    if (!player) return true;
    const {state, position, landed, shuffle, tab} = player.dataset;
    const drawn = position === landed && (tab !== "shuffle" || shuffle === position);
    const fading = document.getAnimations().some((one) => one.playState === "running");
    return drawn && state !== "playing" && !fading;
}"""


def open_deck(browser, path, size=(800, 500), **options):
    """The page, with the network off, and the list of its errors and requests."""
    viewport = {"width": size[0], "height": size[1]}
    page, faults = browser.new_page(viewport=viewport, offline=True, **options), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: faults.append(message.text))
    own = (path.parent.as_uri(), "blob:", "data:")
    page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
    page.goto(path.as_uri())
    return page, faults


def play_through(page, at_rest=lambda number: None):
    """Press one key from the first slide to the last. Returns the p that each slide ends on."""
    total, pvalues = page.locator(".slide").count(), {}
    for number in range(1, total + 1):
        expect(page).to_have_url(re.compile(f"#{number}$"))
        for _ in range(MOST_PRESSES):
            if not page.locator(".shows-test .reveal:visible").count():
                break
            page.keyboard.press("PageDown")
        page.wait_for_function(AT_REST)
        if (shown := page.locator(".pvalue:visible")).count():
            pvalues[number] = float(shown.inner_text().removeprefix("p = "))
        at_rest(number)
        page.keyboard.press("PageDown")
    return pvalues


def drag(page, name, across):
    """Move the whole sample P or Q by so many pixels, and wait for the stage to take it."""
    box = page.locator(f".handle.{name}").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y, steps=3)
    page.mouse.up()
    expect(page.locator(".first-title")).to_have_text("Observed")
