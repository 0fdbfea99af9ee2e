"""The addresses and links of release 1.0, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import settle
from tests.browser.workbench import Workbench
from tests.compatibility.release import stored


@pytest.mark.parametrize("position", [0, -4, -1])
def test_a_link_shows_its_p(visit, position):
    case = stored("links")["links"][position]
    assert Workbench(visit(f"/?{case['link']}")).finish() == case["pvalue"]


def test_each_address_opens_its_screen(visit):
    screens = {"compare": "Compare tables", "learn": "Learn", "experiments": "Experiments"}
    for path, title in screens.items():
        page = visit(f"/{path}")
        expect(page).to_have_title(f"{title} · LSTT")
        settle(page)
