"""A server with 2 GB outlives small files that ask for far more."""

import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import serve
from tests.browser.test_upload import card, upload
from tests.browser.workbench import Workbench
from tests.reading.test_memory import BOMBS

CAP = 2 * 10**9


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps a process's memory.")
def test_the_server_refuses_them_and_serves_another_visitor(visit, monkeypatch):
    # The cap is on address space, of which these allocators would reserve much that is never used.
    monkeypatch.setenv("MALLOC_ARENA_MAX", "2")
    monkeypatch.setenv("ARROW_DEFAULT_MEMORY_POOL", "system")
    with serve() as server:
        psutil.Process(server.pid).rlimit(psutil.RLIMIT_AS, (CAP, CAP))
        page = visit("/compare", url=server.url)
        for name in ("long-text.xlsx", "long-text.parquet", "stray-cell.xlsx"):
            upload(page, "A", name, BOMBS[name]())
            expect(card(page, "A").get_by_role("alert")).to_contain_text(f"{name}: The")
            expect(card(page, "A").get_by_role("alert")).to_contain_text("limit")
        other = visit("/?shuffles=99&v=1", url=server.url)
        assert Workbench(other).finish() <= 0.05
        for tab in (page, other):
            tab.close()
