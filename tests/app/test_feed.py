import gc
import json

import anyio
from starlette.requests import Request

from lstt_core.plots.playback.scene import Scene
from lstt_core.samples.samples import as_samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.methods import start_run
from pages.ui.player import feed as feed_module
from pages.ui.player.feed import FEED_ROUTE, Feed, LiveRun, PictureFeed


def new_feed(total=999):
    return Feed(
        LiveRun(start_run("energy", as_samples(*SCENARIOS["shift"].draw(15, 15)), 2)), total, 0.05
    )


def fetch(address, query, prefix="/", gone=False):
    scope = {"type": "http", "method": "GET", "path": prefix + address, "headers": []}
    scope |= FEED_ROUTE.matches(scope)[1] | {"query_string": query.encode()}

    async def receive():
        return {"type": "http.disconnect" if gone else "http.request"}

    return anyio.run(FEED_ROUTE.endpoint, Request(scope, receive))


def test_chunks_add_up_to_the_librarys_result_under_any_base_path():
    feed, pvalues = new_feed(2500), []
    while len(pvalues) < 2500:
        response = fetch(feed.address, f"start={len(pvalues)}&stop=2500", prefix="/class/")
        frames = json.loads(response.body)
        pvalues += frames.get("pvalue", [])
    assert pvalues[-1] == new_feed().live.run.result(2500).pvalue
    assert frames["ending"]["verdict"]


def test_nothing_is_computed_beyond_what_is_asked_or_for_a_visitor_who_has_left():
    feed = new_feed()
    fetch(feed.address, "start=0&stop=999", gone=True)
    assert feed.live.run.done == 0
    while feed.live.run.done < 150:
        fetch(feed.address, f"start={feed.live.run.done}&stop=150")
    assert feed.live.run.done == 150
    for _ in range(3):
        fetch(feed.address, "start=100000&stop=100000000")
    assert feed.live.run.done <= 999


def test_bad_requests_and_ended_sessions():
    feed = new_feed()
    address = feed.address
    assert fetch(address, "start=x").status_code == 400
    assert fetch(address + "x", "start=0&stop=1").status_code == 404
    del feed
    gc.collect()
    assert fetch(address, "start=0&stop=1").status_code == 404


def test_only_pictures_that_exist_are_served():
    run = start_run("classic", as_samples(*SCENARIOS["shift"].draw(15, 15)), 2)
    run.extend_to(3)
    feed = PictureFeed(Scene(run))
    for query in ("shuffle=3", "cell=4,0"):
        assert json.loads(fetch(feed.address, query).body)["sides"].count("0") == 15
    for query in ("shuffle=4", "shuffle=-1", "cell=5,0", "cell=-1,0", "cell=1", "truth=1", ""):
        assert fetch(feed.address, query).status_code == 400


def test_a_long_run_is_reported_as_long(monkeypatch):
    feed = new_feed(9999)
    monkeypatch.setattr(feed_module, "LONG_SECONDS", 0)
    assert feed.next_chunk(0, 100)["long"]
    monkeypatch.setattr(feed_module, "LONG_SECONDS", float("inf"))
    assert not feed.next_chunk(0, 100)["long"]
