"""The app's entry point: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

PAGES = Path(__file__).parent / "pages"
SCREENS = {
    "workbench": "Workbench",
    "compare": "Compare tables",
    "learn": "Learn",
    "experiments": "Experiments",
}


def main() -> None:
    # An emoji, because a Material icon here would be fetched from a font host.
    st.set_page_config(page_icon="⚖️", layout="wide")
    st.html(PAGES / "ui" / "app.css")
    screens = [
        st.Page(PAGES / f"{name}.py", title=title, default=name == "workbench")
        for name, title in SCREENS.items()
        if (PAGES / f"{name}.py").exists()
    ]
    screen = st.navigation(screens, position="top")
    st.set_page_config(page_title=f"{screen.title} · LSTT")
    screen.run()


# With a plain script, a deep link to a cold server would skip main() and its navigation.
app = st.App(main)
