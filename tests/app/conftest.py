from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

PAGES = Path(__file__).parents[2] / "pages"


@pytest.fixture
def open_screen():
    """open_screen("learn", query={...}, state={...}) runs that screen once, without a browser."""

    def open_(name="workbench", query=None, state=None):
        screen = AppTest.from_file(str(PAGES / f"{name}.py"), default_timeout=120)
        screen.query_params.update(query or {})
        for key, value in (state or {}).items():
            screen.session_state[key] = value
        screen.run()
        assert not screen.exception
        return screen

    return open_
