import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.driver import settle

# Each screen's address, and something that is there once it has been drawn.
SCREENS = {
    "Workbench": ("/?m=30&n=30&shuffles=99&v=1", '.player[data-state="finished"]'),
    "Compare tables, empty": ("/compare", '[data-testid="stFileUploader"]'),
    "Compare tables": ("/compare?data=example&v=1", ".js-plotly-plot"),
    "Learn": ("/learn?step=shuffle", '.player[data-state="paused"]'),
    "Experiments": ("/experiments", ".js-plotly-plot"),
}


def serious_faults(page):
    settle(page)
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        f"{fault['id']}: {node['html'][:150]} {node['failureSummary']}"
        for fault in found
        for node in fault["nodes"]
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("screen", SCREENS)
def test_axe_finds_no_serious_fault_in_light_or_dark(visit, screen):
    address, drawn = SCREENS[screen]
    page = visit(address, reduced_motion="reduce")
    expect(page.locator(drawn).first).to_be_visible()
    faults = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", scheme)
        page.wait_for_function("!document.getAnimations().some((a) => a instanceof CSSTransition)")
        for tab in ("shuffle", "map", "bumps", "beside") if screen == "Workbench" else (None,):
            if tab:
                page.locator(f'button[data-tab="{tab}"]').click()
            faults += serious_faults(page)
    assert not faults, "\n".join(faults)
