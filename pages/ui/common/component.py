"""Browser components whose code lies under `pages/ui`."""

from pathlib import Path
from typing import Any

import streamlit as st


def source(name: str) -> str:
    return (Path(__file__).parents[1] / name).read_text(encoding="utf-8")


def mount(name: str, parts: dict[str, str], **options: Any) -> None:
    """`parts` holds the html, css and js, none of which may hold a user's text."""
    # Registering the same parts again is free, and each Streamlit runtime needs it once.
    html, css, js = (parts.get(part) for part in ("html", "css", "js"))
    st.components.v2.component(f"lstt_{name}", html=html, css=css, js=js)(**options)
