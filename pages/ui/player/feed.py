"""The route from which the player fetches null values and pictures.

Shuffles are computed only while a browser is asking for them, so work stops when a visitor
pauses or leaves, and none of it reruns the page.
"""

import contextlib
import secrets
import weakref
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import anyio
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from lstt_core.base.errors import InputError
from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.null import PILOT
from lstt_core.plots.playback.scene import Scene
from lstt_core.plots.playback.script import all_axes, chunk
from lstt_core.stats.methods import BESIDES

# Visitors take turns of this length on two threads, which leaves room for pages to be drawn.
TURN_SECONDS = 0.12
THREADS = 2
MAX_STRETCH = 4
# A run that needs more than this waits for the visitor to press Play.
LONG_SECONDS = 120
# A slow run gets its axes from fewer values, once it has had this much processor time.
PILOT_SECONDS = 1.0
LEAST_PILOT = 10
MAX_FRAMES = 1000

# The work that answers a request, and the queue in which it waits.
Task = tuple[Callable[[], dict[str, Any]], anyio.CapacityLimiter | None]

# A feed lives as long as the session that holds it.
_feeds: weakref.WeakValueDictionary[str, "Feed | PictureFeed"] = weakref.WeakValueDictionary()
_turns = anyio.CapacityLimiter(THREADS)
# Pictures have a queue of their own, so that a step does not wait behind others' shuffles.
_easels = anyio.CapacityLimiter(THREADS)


class LiveRun:
    """A run that pages and feeds share. Read `run` freely, but extend it only through `work`."""

    def __init__(self, run: PermutationRun) -> None:
        run.extend_to(0)
        self.run = run
        self._besides: weakref.WeakValueDictionary[str, LiveRun] = weakref.WeakValueDictionary()

    def beside(self, method: str) -> "LiveRun":
        """Another test on the same rows. With the same seed, it gets the same shuffles."""
        test = self.run.statistic
        live = self._besides.get(method) or LiveRun(
            PermutationRun(BESIDES[method](test.samples, test.seed))
        )
        self._besides[method] = live
        return live

    def work(self, seconds: float, total: int) -> None:
        # On a busy machine the turn is stretched, or its batches would be wastefully small.
        self.run.extend_for(seconds * min(self.run.pace.slowdown, MAX_STRETCH), total)


def _publish(feed: "Feed | PictureFeed") -> str:
    """An address that nobody else can guess."""
    token = secrets.token_urlsafe(18)
    _feeds[token] = feed
    return f"_lstt/null/{token}"


class Feed:
    """One visitor's view of a run's values."""

    def __init__(self, live: LiveRun, total: int, level: float) -> None:
        self.live, self.total, self.level = live, total, level
        self._axes: dict[str, Any] | None = None
        self._beside: Feed | None = None
        self.address = _publish(self)

    def task(self, query: Mapping[str, str]) -> Task:
        start, stop = (max(0, int(query[name])) for name in ("start", "stop"))
        if "beside" in query:
            return partial(self._beside_chunk, BESIDES[query["beside"]].method, start, stop), _turns
        return partial(self.next_chunk, start, stop), _turns if self.needs_work(start) else None

    def _beside_chunk(self, method: str, start: int, stop: int) -> dict[str, Any]:
        feed = self._beside
        if feed is None or feed.live.run.statistic.method != method:
            feed = self._beside = Feed(self.live.beside(method), self.total, self.level)
        return feed.next_chunk(start, stop)

    def needs_work(self, start: int) -> bool:
        needed = start + 1 if self._axes else PILOT
        return self.live.run.done < min(needed, self.total)

    def next_chunk(self, start: int, stop: int) -> dict[str, Any]:
        """The frames after `start` that exist, after one turn of work toward `stop` if none do."""
        run, total = self.live.run, self.total
        if self.needs_work(start):
            self.live.work(TURN_SECONDS, min(total, max(stop, PILOT)))
        done = min(run.done, total)
        enough = LEAST_PILOT if run.pace.cpu_seconds > PILOT_SECONDS else PILOT
        if self._axes is None and done >= min(enough, total):
            self._axes = all_axes(run.null[:done], run.observed, total)
        left = run.seconds_left(total)
        # Long is judged by processor time, so that it does not depend on the other visitors.
        estimate = {"secondsLeft": left, "long": left / run.pace.slowdown > LONG_SECONDS}
        if self._axes is None:
            return estimate
        stop = min(done, start + MAX_FRAMES)
        return estimate | chunk(run, self._axes, min(start, stop), stop, total, self.level)


class PictureFeed:
    """The surfaces of one visitor's scene."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.address = scene, _publish(self)

    def task(self, query: Mapping[str, str]) -> Task:
        scene = self.scene
        if "truth" in query and scene.truth:
            return scene.true_frame, _easels
        if "cell" in query and (table := scene.loss_table):
            row, column = map(int, query["cell"].split(","))
            if 0 <= row < len(table["sigmas"]) and 0 <= column < len(table["lams"]):
                return partial(scene.preview, (row, column)), _easels
        if not 0 <= (index := int(query["shuffle"])) <= scene.run.done:
            raise ValueError(index)
        return partial(scene.shuffle, index), _easels


async def _serve(request: Request) -> Response:
    feed = _feeds.get(request.path_params["token"])
    if feed is None:
        return PlainTextResponse("This run has ended.", 404)
    try:
        work, queue = feed.task(request.query_params)
    except (KeyError, ValueError):
        return PlainTextResponse("This run has no such shuffles or picture.", 400)
    try:
        async with queue or contextlib.nullcontext():
            if await request.is_disconnected():
                return Response(status_code=204)
            frames = await anyio.to_thread.run_sync(work)
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    return JSONResponse(frames, headers={"Cache-Control": "no-store"})


# The player's address is relative, so the route accepts any `server.baseUrlPath` before it.
FEED_ROUTE = Route("/{base:path}_lstt/null/{token}", _serve)
