"""A smoke test of the deck and the app's stage in Firefox and WebKit: `make test-browsers`.

It needs firefox-esr, geckodriver, WebKitWebDriver and a display. With a folder as its argument, it
leaves screenshots there.
"""

import shutil
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from lstt_core.deck.example import example_deck, write_example
from lstt_core.deck.stages import read_stage
from lstt_core.deck.talk import read_talk
from lstt_core.workbench.moves import Move
from tests.browser.deck import AT_REST, CUT_OFF, MOST_PRESSES
from tests.browser.driver import serve

QUERY = "/?scenario=shift&m=30&n=30&effect=0.2&shuffles=99&v=1"
# Streamlit puts the stage in a shadow root.
FIND = """const find = (selector, root = document) => root.querySelector(selector)
    ?? [...root.querySelectorAll("*")].map((node) => node.shadowRoot
        && find(selector, node.shadowRoot)).find(Boolean);"""
WATCH = """window.faults = [];
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
    addEventListener(type, (event) => faults.push(`${type} ${event.message ?? event.reason}`));
}"""
IS_PAINTED = """const canvas = find(".first .surface .front");
return canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)
"""
# Without MathML, a fraction's parts would stand side by side.
ARE_STACKED = """return [...document.querySelectorAll(".slide:not([hidden]) mfrac")].every((f) => {
    const [above, below] = [...f.children].map((part) => part.getBoundingClientRect());
    return above.width > 0 && above.top + above.height / 2 < below.top;
})"""


def program(name):
    # Selenium would download one that is missing.
    return shutil.which(name) or sys.exit(f"This check needs {name} on the PATH.")


@contextmanager
def browser(name):
    if name == "Firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = program("firefox-esr")
        driver = webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))
    else:
        options = webdriver.WebKitGTKOptions()
        driver = webdriver.WebKitGTK(
            options, webdriver.WebKitGTKService(program("WebKitWebDriver"))
        )
    with driver:
        driver.set_window_size(1280, 860)
        yield Visitor(driver)


class Visitor:
    def __init__(self, driver):
        self.driver = driver

    def run(self, script):
        return self.driver.execute_script(FIND + script)

    def wait(self, script):
        return WebDriverWait(self.driver, 90, 0.2).until(lambda _: self.run(script), script)

    def open(self, address):
        self.driver.get(address)
        self.run(WATCH)

    def press(self, key=Keys.PAGE_DOWN):
        ActionChains(self.driver).send_keys(key).perform()

    def sees(self, stage, moves=()):
        """Wait for the PE and the p that Python gives."""
        run = stage.view.settings.start(replace(stage.rows, moves=moves).samples)
        result = run.result(stage.total)
        for part, text in (
            (".first .value", f"PE = {result.statistic:.3g}"),
            (".pvalue", f"p = {result.pvalue:.3g}"),
        ):
            self.wait(f"return find({part!r})?.textContent === {text!r}")
        self.wait(IS_PAINTED)
        return result.pvalue

    def drag(self):
        x, y = self.wait(
            """const box = find(".handle.P")?.getBoundingClientRect();
            return box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round)"""
        )
        actions = ActionChains(self.driver)
        hand = actions.w3c_actions.pointer_action
        hand.move_to_location(x, y).pointer_down()
        hand.move_to_location(x + 10, y).move_to_location(x + 20, y).pointer_up()
        actions.perform()


def check_deck(visitor, deck, slides, shots):
    visitor.open(deck.as_uri())
    for number, slide in enumerate(slides, 1):
        visitor.wait(f"return location.hash === '#{number}'")
        for _ in range(MOST_PRESSES):
            if visitor.run("return Boolean(find('.shows-test .reveal:not([hidden])'))"):
                visitor.press()
        if slide.stage and slide.stage.show == "test":
            visitor.sees(slide.stage)
        visitor.wait(f"return ({AT_REST})()")
        assert visitor.run(ARE_STACKED), number
        assert (cut := visitor.run(f"return ({CUT_OFF})()")) == [], (number, cut)
        visitor.driver.save_screenshot(f"{shots}-{number:02}.png")
        visitor.press()
    number, stage = next(
        (k, s.stage) for k, s in enumerate(slides, 1) if s.stage and not s.stage.steps
    )
    visitor.run(f"location.hash = {number}")
    visitor.sees(stage)
    visitor.drag()
    (move,) = visitor.wait("return Object.values(history.state).find((one) => one.moves)?.moves")
    pvalue = visitor.sees(stage, (Move(move["side"], move["row"], tuple(move["by"])),))
    assert (faults := visitor.run("return faults")) == [], faults
    return f"{len(slides)} slides play, and a drag gives Python's p = {pvalue:g}"


def check_app(visitor, url, shots):
    visitor.open(url + QUERY)
    before = visitor.sees(read_stage(url + QUERY, [], Path()))
    visitor.drag()
    stage = read_stage(visitor.wait("return /move=/.test(location) && location.href"), [], Path())
    after = visitor.sees(stage, stage.view.moves)
    visitor.driver.save_screenshot(f"{shots}-app.png")
    assert (faults := visitor.run("return faults")) == [], faults
    return f"the stage gives p = {before:g}, and {after:g} after a drag"


def main(shots=None):
    with tempfile.TemporaryDirectory() as folder, serve() as server:
        slides = read_talk(write_example(Path(folder, "talk.md"))[0])
        (deck := Path(folder, "talk.html")).write_text(example_deck(), encoding="utf-8")
        for name in ("Firefox", "WebKit"):
            with browser(name) as visitor:
                title = f"{name} {visitor.driver.capabilities['browserVersion']}"
                prefix = Path(shots or folder, name.lower())
                print(f"{title}: {check_deck(visitor, deck, slides, prefix)}", flush=True)
                print(f"{title}: {check_app(visitor, server.url, prefix)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
