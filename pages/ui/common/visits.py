"""Closing the visits that are over. Streamlit keeps each, uploads and all, until another ends."""

import gc
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import anyio
import pyarrow as pa
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

SWEEP_SECONDS = 1.0
# After a page is closed, its last run needs this long to stop and let go of the tables.
LAST_RUN_SECONDS = 3.0


@dataclass
class Visit:
    run: ScriptRunContext
    seen: float = field(default_factory=time.monotonic)
    left: bool = False  # said its browser, so it will not connect again


_visits: dict[str, Visit] = {}


def visit_token() -> str:
    """The browser's name for this visit, which nobody else can guess."""
    return st.session_state.setdefault("visit", secrets.token_hex(16))


def close_when_over() -> None:
    if run := get_script_run_ctx():
        _visits.setdefault(visit_token(), Visit(run))


@asynccontextmanager
async def closing_visits(_: object) -> AsyncIterator[None]:
    async def sweep() -> None:
        while True:
            await anyio.sleep(SWEEP_SECONDS)
            if _close_those_over():
                # A session refers to itself, and Arrow keeps freed memory for later.
                gc.collect()
                pa.default_memory_pool().release_unused()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(sweep)
        yield
        tasks.cancel_scope.cancel()


def _close_those_over() -> bool:
    """A visitor who has only lost the connection gets time to come back."""
    server, now, closed = get_instance(), time.monotonic(), False
    patience = st.get_option("server.disconnectedSessionTTL") / 2
    for token, visit in list(_visits.items()):
        if server.is_active_session(visit.run.session_id):
            visit.seen = now
        elif now - visit.seen > (min(LAST_RUN_SECONDS, patience) if visit.left else patience):
            run = _visits.pop(token).run
            server.close_session(run.session_id)
            # The server's loop goes on holding the last session that it served.
            state = run.session_state._state
            # Its `clear` would keep the widgets' callbacks, and what they hold.
            type(state).__init__(state)
            run.fragment_storage.clear()
            closed = True
    return closed


async def _leave(request: Request) -> Response:
    if visit := _visits.get(request.path_params["token"]):
        visit.left = True
    return Response(status_code=204)


LEAVE_ROUTE = Route("/{base:path}_lstt/left/{token}", _leave, methods=["POST"])
