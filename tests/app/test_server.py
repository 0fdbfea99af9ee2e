"""Whom the server answers, and when it closes a visit."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import streamlit as st
from starlette.datastructures import Headers

from pages.ui.common import visits
from pages.ui.common.origin import is_welcome

CLASS = {"server.address": "0.0.0.0"}


@pytest.mark.parametrize(
    ("options", "host", "origin", "welcome"),
    [
        ({}, "localhost:8501", "http://localhost:8501", True),
        ({}, "[::1]:8501", "http://[::1]:8501", True),
        ({}, "localhost:8501", "http://localhost:9000", False),
        ({}, "localhost:8501", "http://[", False),
        ({}, "teacher:8501", "http://teacher:8501", False),
        (CLASS, "teacher:8501", "http://teacher:8501", True),
        (CLASS, "192.0.2.7:8501", "http://192.0.2.7:8501", True),
        (CLASS, "teacher:8501", "http://other.invalid", False),
        ({"server.allowedHosts": ["teacher"]}, "teacher:8501", "http://teacher:8501", True),
        ({"server.corsAllowedOrigins": ["https://a.invalid"]}, "x", "https://a.invalid", True),
        ({"browser.serverAddress": "a.invalid"}, "127.0.0.1:8501", "https://a.invalid", True),
    ],
)
def test_a_class_is_welcome_and_another_site_is_not(monkeypatch, options, host, origin, welcome):
    given, get = {"server.address": "127.0.0.1", **options}, st.get_option
    monkeypatch.setattr(st, "get_option", lambda name: given.get(name, get(name)))
    assert is_welcome(Headers({"host": host, "origin": origin}), 8501) == welcome


def test_a_lost_connection_gets_time_to_come_back(monkeypatch):
    closed, now = [], visits.time.monotonic()
    server = SimpleNamespace(is_active_session="here".__eq__, close_session=closed.append)
    monkeypatch.setattr(visits, "get_instance", lambda: server)
    ages = {"here": 999, "lost": 10, "long lost": 999, "left": 10}
    known = {
        name: visits.Visit(Mock(session_id=name), now - age, name == "left")
        for name, age in ages.items()
    }
    monkeypatch.setattr(visits, "_visits", known)
    assert visits._close_those_over()
    assert closed == ["long lost", "left"] and list(known) == ["here", "lost"]
