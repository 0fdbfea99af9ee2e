"""Use an installed copy: `python -m tests.browser.installed PATH/TO/lstt [DECK.html]`."""

import os
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.deck import open_deck, play_through
from tests.browser.driver import ROOT, _wait_for, chromium, settle


def visit(url):
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    red, green, blue = bytes.fromhex(config["theme"]["dark"]["backgroundColor"][1:])
    with chromium() as browser:
        page = browser.new_page(color_scheme="dark")
        page.goto(url)
        expect.set_options(timeout=90_000)
        expect(page.locator(".player .pvalue")).to_contain_text("p ")
        expect(page.locator(".player .below")).not_to_have_attribute("d", "")
        background = f"rgb({red}, {green}, {blue})"
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", background)
        settle(page)
        expect(page.get_by_test_id("stException")).to_have_count(0)


def play(deck):
    assert deck.stat().st_size < 3e6
    with chromium() as browser:
        page, faults = open_deck(browser, deck, reduced_motion="reduce")
        assert play_through(page) and not faults, faults


def main(command, *decks):
    for deck in decks:
        play(Path(deck).resolve())
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # Without the checkout on its path, the app has only what was installed.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    arguments = [command, "app", "--no-browser", "--port", str(port)]
    with subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            _wait_for(url := f"http://127.0.0.1:{port}", server)
            visit(url)
        finally:
            server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
