"""The checked settings of a density-ratio fit."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.checks import check_relative, whole_number
from lstt_core.base.errors import InputError

Grid = float | Sequence[float] | FloatArray | None

DEFAULT_SIGMA_SCALE = tuple(float(f"{value:.3g}") for value in np.geomspace(0.5, 2, 5))
DEFAULT_LAM = tuple(float(f"{value:.3g}") for value in np.geomspace(0.01, 1, 5))

MAX_GRID_VALUES = 100
# The fit holds several matrices with this many rows and columns.
MAX_CENTERS = 3000
# Below this, λ drowns in the rounding error of Ĥ.
MIN_LAM = 1e-10
# Squares of values beyond this range overflow or vanish.
GRID_RANGE = (1e-100, 1e100)


class Tuned(float):
    """A σ or λ that cross-validation chose, marked so that the test can warn about its reuse."""


@dataclass(frozen=True)
class FitSettings:
    """Grids are in rising order. Exactly one of `sigma` and `sigma_scale` is set."""

    sigma: tuple[float, ...] | None
    sigma_scale: tuple[float, ...] | None
    lam: tuple[float, ...]
    n_centers: int | None
    n_folds: int
    relative: float
    standardize: bool

    def to_dict(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in vars(self).items()
        }


def fit_settings(
    *,
    sigma: Grid = None,
    sigma_scale: Grid = None,
    lam: Grid = None,
    n_centers: int | None = 100,
    n_folds: int = 5,
    relative: float = 0.0,
    standardize: bool = True,
) -> FitSettings:
    if sigma is not None and sigma_scale is not None:
        raise InputError(
            "Give sigma (in the units the kernel sees) or sigma_scale (in multiples of the "
            "median distance), not both."
        )
    relative = check_relative(relative)
    if not isinstance(standardize, bool | np.bool_):
        raise InputError(f"standardize must be True or False, not {standardize!r}.")
    if sigma is None and sigma_scale is None:
        sigma_scale = DEFAULT_SIGMA_SCALE
    return FitSettings(
        sigma=None if sigma is None else _grid("sigma (σ)", sigma),
        sigma_scale=None if sigma_scale is None else _grid("sigma_scale (σ)", sigma_scale),
        lam=_grid("lam (λ)", DEFAULT_LAM if lam is None else lam, MIN_LAM),
        n_centers=None if n_centers is None else whole_number("n_centers", n_centers, 1),
        n_folds=whole_number("n_folds", n_folds, 2),
        relative=relative,
        standardize=bool(standardize),
    )


def warn_if_tuned(*grids: object) -> None:
    """Warn when a test is given the σ or λ that a fit chose."""
    for grid in grids:
        values = grid if isinstance(grid, list | tuple) else [grid]
        if any(isinstance(value, Tuned) for value in values):
            warnings.warn(
                "This σ or λ was chosen by cross-validation. If that was on the same samples, p "
                "will be too small. Pass the whole grid, so that every shuffle is tuned as well.",
                stacklevel=3,
            )
            return


def _grid(name: str, given: Any, least: float = GRID_RANGE[0]) -> tuple[float, ...]:
    try:
        values = np.atleast_1d(np.asarray(given))
    except ValueError:
        values = np.empty(0)
    if values.dtype.kind not in "iuf" or values.ndim != 1 or values.size == 0:
        raise InputError(f"{name} must be a number or a flat list of numbers, not {given!r}.")
    for value in values:
        if not 0 < value < np.inf:
            raise InputError(f"{name} must be finite and greater than 0, but holds {value:g}.")
        if not least <= float(value) <= GRID_RANGE[1]:
            raise InputError(
                f"{name} must lie between {least:g} and {GRID_RANGE[1]:g} to be computed "
                f"reliably, but holds {value:g}."
            )
    grid = tuple(float(value) for value in np.unique(values))
    if len(grid) > MAX_GRID_VALUES:
        raise InputError(f"{name} has {len(grid)} values. Use at most {MAX_GRID_VALUES}.")
    return grid
