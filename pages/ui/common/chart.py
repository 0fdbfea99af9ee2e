"""The one way a screen shows a Plotly figure."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from lstt_core.plots.style import CONFIG


def chart(figure: go.Figure, key: str, **options: Any) -> Any:
    """Keywords go to `st.plotly_chart`: `height`, `alt`, `on_select` and so on."""
    return st.plotly_chart(figure, key=key, config=CONFIG, **options)
