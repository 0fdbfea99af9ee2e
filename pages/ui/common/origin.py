"""Only the app's own pages may talk to it.

Streamlit would ask an outside host for this machine's address before it refuses another site.
"""

from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

REFUSAL = "LSTT answers only its own pages. See 'Hosting for a class' in its manual."


class OwnPagesOnly:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] != "lifespan" and not is_welcome(Headers(scope=scope), scope["server"][1]):
            answer = (
                PlainTextResponse(REFUSAL, 403) if scope["type"] == "http" else WebSocketClose()
            )
        await answer(scope, receive, send)


def is_welcome(headers: Headers, port: int | None) -> bool:
    """`port` is the one that the app listens on."""
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        if _is_disguised(host, port):
            return False
        if origin is None or urlsplit(origin).netloc == host:
            return True
        return urlsplit(origin).hostname in _named_sites() or not st.get_option("server.enableCORS")
    except ValueError:
        return False


def _is_disguised(host: str, port: int | None) -> bool:
    """Any site can point its own name at 127.0.0.1. A proxy's name comes with another port."""
    address = urlsplit(f"//{host}")
    return (
        _is_loopback(st.get_option("server.address") or "")
        and (address.port or 80) == port
        and not _is_loopback(address.hostname or "")
        and address.hostname not in _named_sites()
        # Streamlit holds to this list itself.
        and not st.get_option("server.allowedHosts")
    )


def _named_sites() -> set[str]:
    """Those that the host of a class has told Streamlit of."""
    named = {urlsplit(site).hostname for site in st.get_option("server.corsAllowedOrigins")}
    named |= {st.get_option("browser.serverAddress")} - {"localhost"}
    return set(filter(None, named))


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
