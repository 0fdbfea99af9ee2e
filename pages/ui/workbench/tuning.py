"""The controls of the test: the two grids in sight, and all else one click away."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from lstt_core.ratio.settings import DEFAULT_LAM, DEFAULT_SIGMA_SCALE, DIRECTIONS, ClassicSettings
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.workbench.sources import Source
from lstt_core.workbench.view import (
    DEFAULT_MODEL,
    MAX_FOLDS,
    MAX_GRID,
    MAX_RELATIVE,
    Settings,
    format_number,
    log_grid,
    own_grids,
    parse_grid,
)
from pages.ui.common.state import changed, kept
from pages.ui.common.widgets import choose_method, choose_run, ladder, next_seed, segments, tidy

TYPED_KEY = "grids-typed"

Grids = dict[str, tuple[float, ...]]
ESTIMATOR_TITLES = {"plugin": "Plug-in", "holdout": "Held-out"}


@dataclass(frozen=True)
class GridControl:
    """A log range with a count, or typed values."""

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
GRIDS = {"sigma_scale": SIGMA, "lam": LAM}


def choose_settings(source: Source) -> Settings:
    """Raises InputError for a typed grid that cannot be read, after drawing every control."""
    _suggest_grids(source)
    row = st.container(horizontal=True, wrap=False, gap="xsmall")
    with row:
        method = choose_method("method", Settings.method, label_visibility="collapsed")
    row.button("Reshuffle", icon=":material/shuffle:", on_click=next_seed, args=("seed",))
    grids = st.container()
    with st.expander("More settings", key="more-settings"):
        run = choose_run()
        if method != ClassicStatistic.method:
            return Settings(method, None, **run)
        st.toggle("Type the grid values", **kept(TYPED_KEY, False))
        absolute = st.toggle(
            "Absolute σ",
            help="Give σ as a plain distance. Otherwise it is a multiple of the median distance.",
            **kept("model-absolute", False),
        )
        model = _model_controls()
    with grids:
        units = "absolute" if absolute else "× median"
        sigma = SIGMA.draw(f"Kernel width σ ({units})")
        lam = LAM.draw("Penalty λ")
        if (own := own_grids(source)) and not _in_use(own):
            st.button("Use this scenario's own grid", type="tertiary", on_click=_use, args=(own,))
        st.caption("Choose these before you see the result, or p will be too small.")
    model["sigma" if absolute else "sigma_scale"] = parse_grid(SIGMA.symbol, sigma)
    return Settings(method, ClassicSettings(lam=parse_grid(LAM.symbol, lam), **model), **run)


def restore_settings(settings: Settings, source: Source) -> None:
    """Set the controls. Call this before they are drawn."""
    _suggest_grids(source)
    state = st.session_state
    state.update({name: value for name, value in vars(settings).items() if name != "model"})
    if model := settings.model:
        sigma = model.sigma or model.sigma_scale or ()
        state.update({f"model-{name}": value for name, value in vars(model).items()})
        state["model-absolute"] = model.sigma is not None
        state["model-n_centers"] = str(model.n_centers or "All")
        state[TYPED_KEY] = not (_is_range(sigma) and _is_range(model.lam))
        SIGMA.set(sigma)
        LAM.set(model.lam)


def _suggest_grids(source: Source) -> None:
    """Move to a scenario's own grids and back, unless the visitor has set others."""
    grids = {name: control.default for name, control in GRIDS.items()} | own_grids(source)
    for name, grid in grids.items():
        last = st.session_state.get(f"suggested-{name}")
        if changed(f"suggested-{name}", grid) and (last is None or _in_use({name: last})):
            _use({name: grid})


def _in_use(grids: Grids) -> bool:
    absolute = "sigma_scale" in grids and st.session_state.get("model-absolute")
    return not absolute and all(GRIDS[name].holds(grid) for name, grid in grids.items())


def _use(grids: Grids) -> None:
    for name, grid in grids.items():
        GRIDS[name].set(grid)
    if "sigma_scale" in grids:
        st.session_state["model-absolute"] = False


def _model_controls() -> dict[str, Any]:
    def setting(name: str) -> dict[str, Any]:
        return kept(f"model-{name}", getattr(DEFAULT_MODEL, name))

    model: dict[str, Any] = {}
    model["standardize"] = st.toggle(
        "Standardise the columns",
        help="Divide each column by its standard deviation.",
        **setting("standardize"),
    )
    row = st.container(horizontal=True, wrap=False)
    model["n_folds"] = row.number_input(
        "Folds",
        2,
        MAX_FOLDS,
        help="Cross-validation cuts the rows into this many parts.",
        **setting("n_folds"),
    )
    with row:
        centers = segments(
            "Centres", ("100", "All"), "model-n_centers", "100", help="How many rows get a bump."
        )
    model["n_centers"] = None if centers == "All" else int(centers)
    model["direction"] = segments(
        "Direction",
        DIRECTIONS,
        "model-direction",
        DEFAULT_MODEL.direction,
        help="With both, the test estimates p/q and q/p, and takes the larger PE.",
    )
    model["estimator"] = segments(
        "Estimate of PE",
        ESTIMATOR_TITLES,
        "model-estimator",
        DEFAULT_MODEL.estimator,
        help="Plug-in measures the fit on its own rows. Held-out measures it on other rows.",
    )
    relative = st.slider(
        "Relative ratio β",
        0.0,
        MAX_RELATIVE,
        step=0.05,
        help="The ratio becomes p / (βp + (1 − β)q). It can then never be larger than 1/β.",
        **setting("relative"),
    )
    return model | {"relative": tidy(relative)}


def _is_range(grid: tuple[float, ...]) -> bool:
    return grid == log_grid(grid[0], grid[-1], len(grid))


def _as_text(grid: tuple[float, ...]) -> str:
    return ", ".join(map(format_number, grid))
