"""The workbench as a visitor handles it."""

import re

from playwright.sync_api import expect

from tests.browser.driver import settle


class Workbench:
    def __init__(self, page):
        self.page = page
        self.player = page.locator(".player")
        self.observed = page.locator(".first .panel")
        self.shuffled = page.locator(".second .panel")

    def painting(self, panel):
        """The surface's pixels, as a PNG in a data address."""
        return panel.locator(".surface .front").evaluate("canvas => canvas.toDataURL()")

    def shows(self, shuffle):
        expect(self.player).to_have_attribute("data-shuffle", str(shuffle))

    def press(self, name):
        # An icon's name may come before the label.
        ending = re.escape(name).replace("/", r"\/")
        self.page.get_by_role("button", name=re.compile(f"(^| ){ending}$")).click()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        # A scroll that is reported after the click would close the list again.
        box.scroll_into_view_if_needed()
        self.page.evaluate("new Promise(requestAnimationFrame)")
        box.click()
        self.page.get_by_role("option", name=option).first.click()
        settle(self.page)

    def upload(self, path, group, *values):
        self.page.get_by_role("radio", name="Upload").click()
        self.page.locator(".st-key-upload-card-A input[type=file]").set_input_files(path)
        expect(self.player).to_have_count(0)
        self.choose("Group column", group)
        self.choose_sides(*values)

    def choose_sides(self, *values):
        for side, value in zip("PQ", values, strict=False):
            self.choose(re.compile(f"(^| ){side}$"), value)

    def restarts(self, change):
        """Make a change, and wait until the player has moved on to the new run."""
        expect(self.player).to_have_attribute("data-run", re.compile("."))
        old = self.player.get_attribute("data-run")
        change()
        expect(self.player).not_to_have_attribute("data-run", old)
        settle(self.page)

    def wait_for(self, state, position=None):
        expect(self.player).to_have_attribute("data-state", state)
        if position is not None:
            expect(self.player).to_have_attribute("data-landed", str(position))

    @property
    def position(self):
        return int(self.player.get_attribute("data-position"))

    def finish(self):
        """The p on the screen, once all shuffles are in."""
        expect(self.player).to_have_attribute("data-state", re.compile("."))
        # The button is marked disabled if the run has ended by itself.
        self.page.get_by_role("button", name="Finish").dispatch_event("click")
        self.wait_for("finished")
        return float(self.player.locator(".pvalue").inner_text().removeprefix("p = "))

    def download(self, name):
        with self.page.expect_download() as event:
            self.press(name)
        return event.value.path()
