"""The app's entry point: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from pages.ui.common.origin import OwnPagesOnly
from pages.ui.common.visits import LEAVE_ROUTE, closing_visits
from pages.ui.data.chooser import guard_uploads
from pages.ui.player.feed import FEED_ROUTE

PAGES = Path(__file__).parent / "pages"


def main() -> None:
    # An emoji, because a Material icon here would be fetched from a font host.
    st.set_page_config(page_icon="⚖️", layout="wide", initial_sidebar_state=340)
    st.html(PAGES / "ui" / "common" / "app.css")
    st.logo(PAGES / "ui" / "common" / "logo.svg")
    screens = [
        st.Page(PAGES / "workbench.py", title="Workbench", default=True),
        st.Page(PAGES / "compare.py", title="Compare tables"),
        st.Page(PAGES / "learn.py", title="Learn"),
        st.Page(PAGES / "experiments.py", title="Experiments"),
    ]
    screen = st.navigation(screens, position="top")
    st.set_page_config(page_title=f"{screen.title} · LSTT")
    guard_uploads()
    screen.run()


# Visitors share the cores, and the matrices are small: more threads would only compete.
threadpool_limits(1)
# With a plain script, a deep link to a cold server would skip main() and its navigation.
app = st.App(
    main,
    routes=[FEED_ROUTE, LEAVE_ROUTE],
    middleware=[Middleware(OwnPagesOnly)],
    lifespan=closing_visits,
)
