"""What the server keeps of a visitor who has left, and whom it talks to."""

import http.client
import time

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import TIMEOUT_MS
from tests.browser.driver import serve, settle
from tests.browser.test_keeping import FEW, trial
from tests.browser.test_upload import upload

HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "bHN0dCB0ZXN0IGtleSAxNg==",
}


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    (log := tmp_path_factory.mktemp("server") / "log").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LSTT_LOG", str(log))
        # So long that only the page's own word can end a visit.
        with serve(
            "--server.disconnectedSessionTTL=9999", module="tests.browser.watched"
        ) as server:
            yield server, lambda word: log.read_text("utf-8").split().count(word)


def test_another_site_is_refused_without_a_look_up(watched):
    server, times = watched

    def status(host, origin, path="/_stcore/stream", headers=HANDSHAKE):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        connection.request("GET", path, headers={"Host": host, "Origin": origin, **headers})
        with connection.getresponse() as response:
            connection.close()
            return response.status

    own, disguised = f"127.0.0.1:{server.port}", f"other.invalid:{server.port}"
    assert status(own, f"http://{own}") == 101
    assert status("proxy.invalid", "https://proxy.invalid") == 101
    assert status(own, "https://other.invalid") == status(own, "null") == 403
    assert status(own, "https://other.invalid", "/_stcore/health", {}) == 403
    assert status(disguised, f"http://{disguised}") == 403
    assert times("look-up") == 0


def test_back_leads_to_all_groups_and_uploads_are_freed_when_the_page_is_left(visit, watched):
    server, times = watched
    page = visit(FEW, url=server.url)
    upload(page, "A", "trial.csv", trial())
    page.get_by_role("button", name="Split by arm").click()
    page.get_by_role("radio", name="P against Q").click()
    pair = page.locator(".verdict h1", has_text="arm = a and arm = b differ")
    expect(pair).to_be_visible()
    settle(page)
    page.go_back()
    expect(page.get_by_role("radio", name="All groups")).to_be_checked()
    settle(page)
    page.go_forward()
    expect(pair).to_be_visible()
    settle(page)
    assert times("made") > times("freed")

    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("about:blank")
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while times("made") > times("freed") and time.monotonic() < deadline:
        time.sleep(0.2)
    assert times("made") == times("freed")
