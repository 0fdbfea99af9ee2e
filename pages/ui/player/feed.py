"""The route from which the player fetches null values.

Shuffles are computed only while a browser is asking for them, so work stops when a visitor
pauses or leaves, and none of it reruns the page.
"""

import contextlib
import secrets
import weakref
from typing import Any

import anyio
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from lstt_core.base.errors import InputError
from lstt_core.plots.null import PILOT, NullAxes, null_axes
from lstt_core.plots.playback.script import chunk
from pages.ui.player.live import LiveRun

# Visitors take turns of this length on two threads, which leaves room for pages to be drawn.
TURN_SECONDS = 0.12
THREADS = 2
# A slow run gets its axes from fewer values, once it has had this much processor time.
PILOT_SECONDS = 1.0
LEAST_PILOT = 10
MAX_FRAMES = 1000

# A feed lives as long as the session that holds it.
_feeds: weakref.WeakValueDictionary[str, "Feed"] = weakref.WeakValueDictionary()
_turns = anyio.CapacityLimiter(THREADS)


class Feed:
    """One visitor's view of a run, at an address that nobody else can guess."""

    def __init__(self, live: LiveRun, total: int, level: float) -> None:
        self.live, self.total, self.level = live, total, level
        self._axes: NullAxes | None = None
        token = secrets.token_urlsafe(18)
        self.address = f"_lstt/null/{token}"
        _feeds[token] = self

    def needs_work(self, start: int) -> bool:
        needed = start + 1 if self._axes else PILOT
        return self.live.run.done < min(needed, self.total)

    def next_chunk(self, start: int, stop: int) -> dict[str, Any]:
        """The frames after `start` that exist, after one turn of work toward `stop` if none do."""
        run, total = self.live.run, self.total
        if self.needs_work(start):
            self.live.work(TURN_SECONDS, min(total, max(stop, PILOT)))
        done = min(run.done, total)
        enough = LEAST_PILOT if self.live.cpu_seconds > PILOT_SECONDS else PILOT
        if self._axes is None and done >= min(enough, total):
            self._axes = null_axes(run.null[:done], run.observed, total)
        estimate = {"secondsLeft": self.live.seconds_left(total), "long": self.live.is_long(total)}
        if self._axes is None:
            return estimate
        stop = min(done, start + MAX_FRAMES)
        return estimate | chunk(run, self._axes, min(start, stop), stop, total, self.level)


async def _serve(request: Request) -> Response:
    feed = _feeds.get(request.path_params["token"])
    if feed is None:
        return PlainTextResponse("This run has ended.", 404)
    try:
        start, stop = (max(0, int(request.query_params[name])) for name in ("start", "stop"))
    except (KeyError, ValueError):
        return PlainTextResponse("start and stop must be whole numbers.", 400)
    try:
        async with _turns if feed.needs_work(start) else contextlib.nullcontext():
            if await request.is_disconnected():
                return Response(status_code=204)
            frames = await anyio.to_thread.run_sync(feed.next_chunk, start, stop)
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    return JSONResponse(frames, headers={"Cache-Control": "no-store"})


# The player's address is relative, so the route accepts any `server.baseUrlPath` before it.
FEED_ROUTE = Route("/{base:path}_lstt/null/{token}", _serve)
