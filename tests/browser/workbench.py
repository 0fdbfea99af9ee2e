"""The workbench as a visitor handles it."""

import re

from playwright.sync_api import expect

from tests.browser.driver import settle

# The words of the stage that lie under an icon, or reach beyond it.
COVERED = """(player) => {
  const box = (node) => node.getBoundingClientRect();
  const words = player.querySelectorAll("text, .heading > *, .facts > *, .key span, .readout > *");
  const [whole, icons] = [box(player), [...player.querySelectorAll(".enlarge")].map(box)];
  return [...words].filter((node) => {
    const { left, right, top, bottom, width } = box(node);
    const under = (it) => left < it.right && right > it.left && top < it.bottom && bottom > it.top;
    const beyond = left < whole.left - 1 || right > whole.right + 1;
    return width && node.checkVisibility() && (icons.some(under) || beyond);
  }).map((node) => node.textContent);
}"""


class Workbench:
    def __init__(self, page):
        self.page = page
        self.player = page.locator(".player")
        self.observed = page.locator(".first .panel")
        self.shuffled = page.locator(".second .panel")

    def painting(self, panel):
        """The surface's pixels, as a PNG in a data address."""
        return panel.locator(".surface .front").evaluate("canvas => canvas.toDataURL()")

    @property
    def corner(self):
        box = self.observed.bounding_box()
        return box["x"], box["y"]

    def grip(self, target, across, down, at=None):
        """Press the mouse on a target, or `at` a spot of it, and move it by so many pixels."""
        box = target.bounding_box()
        x, y = at or (box["width"] / 2, box["height"] / 2)
        self.pointer = box["x"] + x, box["y"] + y
        self.page.mouse.move(*self.pointer)
        self.page.mouse.down()
        self.carry(across, down)
        self.wait_for("held")

    def carry(self, across, down):
        self.pointer = self.pointer[0] + across, self.pointer[1] + down
        self.page.mouse.move(*self.pointer, steps=3)

    def covered(self):
        return self.player.evaluate(COVERED)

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
