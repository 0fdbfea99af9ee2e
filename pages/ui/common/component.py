"""Browser components whose code lies under `pages/ui`."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from lstt_core.plots.playback.script import asset

FOLDER = Path(__file__).parents[1]


def mount(name: str, *parts: str, **options: Any) -> Any:
    """The component in the files `name`.js, .css and .html.

    It can call svg.js, and has the script and the style of these `parts` of the player.
    """
    js = asset("svg.js", *(f"{part}.js" for part in parts)) + source(f"{name}.js")
    css = asset(*(f"{part}.css" for part in parts)) + source(f"{name}.css") or None
    html = source(f"{name}.html") or None
    # Registering the same parts again is free, and each Streamlit runtime needs it once.
    component = st.components.v2.component(f"lstt_{Path(name).name}", html=html, css=css, js=js)
    return component(**options)


@cache
def source(name: str) -> str:
    path = FOLDER / name
    return path.read_text(encoding="utf-8") if path.exists() else ""
