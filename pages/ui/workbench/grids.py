"""The controls of the σ and λ grids: a log range with a count, or typed values."""

from dataclasses import dataclass

import streamlit as st

from lstt_core.ratio.settings import DEFAULT_LAM, DEFAULT_SIGMA_SCALE
from lstt_core.workbench.view import MAX_GRID, format_number, log_grid
from pages.ui.common.state import kept
from pages.ui.common.widgets import ladder

TYPED_KEY = "grids-typed"


@dataclass(frozen=True)
class GridControl:
    key: str
    symbol: str
    steps: tuple[float, ...]
    default: tuple[float, ...]

    def draw(self, label: str) -> str:
        """The grid as text for `parse_grid`, which can fail and so comes after all controls."""
        if st.session_state.get(TYPED_KEY):
            return st.text_input(label, **kept(f"{self.key}-text", _as_text(self.default))) or ""
        with st.container(horizontal=True, wrap=False):
            ends = (self.default[0], self.default[-1])
            low, high = ladder(label, self.steps, f"{self.key}-range", ends)
            state = kept(f"{self.key}-count", len(self.default))
            counts = range(1, MAX_GRID + 1)
            count = st.selectbox(f"{self.symbol} values", counts, width=72, **state)
        # Typing then starts from the values in use.
        text = st.session_state[f"{self.key}-text"] = _as_text(log_grid(low, high, count))
        return text

    def holds(self, grid: tuple[float, ...]) -> bool:
        return st.session_state.get(f"{self.key}-text") == _as_text(grid)

    def set(self, grid: tuple[float, ...]) -> None:
        st.session_state[f"{self.key}-range"] = (grid[0], grid[-1])
        st.session_state[f"{self.key}-count"] = len(grid)
        st.session_state[f"{self.key}-text"] = _as_text(grid)


SIGMA = GridControl(
    "sigma",
    "σ",
    (0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0),
    DEFAULT_SIGMA_SCALE,
)
LAM = GridControl(
    "lam",
    "λ",
    (1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0),
    DEFAULT_LAM,
)


def is_range(grid: tuple[float, ...]) -> bool:
    return grid == log_grid(grid[0], grid[-1], len(grid))


def _as_text(grid: tuple[float, ...]) -> str:
    return ", ".join(map(format_number, grid))
