"""Every screen must open when its link is the first request that a server gets."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import serve, settle

# Each screen's title, its path, and something that only this screen shows.
LINKS = {
    "Workbench": ("/?scenario=banana&shuffles=19&v=1", '.player[data-state="finished"]'),
    "Compare tables": ("/compare?data=example&v=1", ".js-plotly-plot"),
    "Learn": ("/learn?step=tuning", "text=Held-out loss (lower"),
    "Experiments": ("/experiments", "text=Flare solar"),
}


@pytest.mark.parametrize("screen", LINKS)
def test_a_deep_link_opens_on_a_cold_server(visit, screen):
    path, landmark = LINKS[screen]
    with serve() as cold:
        page = visit(path, url=cold.url)
        expect(page).to_have_title(re.compile(f"^{screen} · LSTT"))
        expect(page.locator(".stMain").locator(landmark).first).to_be_visible()
        settle(page)
        # Without app.py, Streamlit would list the files of pages/ in the sidebar.
        expect(page.get_by_test_id("stTopNavLink")).to_have_text([*LINKS])
        expect(page.get_by_test_id("stSidebarNav")).to_have_count(0)
        expect(page.get_by_test_id("stException")).to_have_count(0)
        page.close()
