"""The checked settings of a density-ratio fit, and of the classic test that is built on it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.checks import check_relative, one_of, whole_number
from lstt_core.base.errors import InputError

Grid = float | Sequence[float] | FloatArray | None

DEFAULT_SIGMA_SCALE = tuple(float(f"{value:.3g}") for value in np.geomspace(0.5, 2, 5))
DEFAULT_LAM = tuple(float(f"{value:.3g}") for value in np.geomspace(0.01, 1, 5))
DIRECTIONS = ("p/q", "q/p", "both")
ESTIMATORS = ("plugin", "holdout")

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
    """Checks what it is given. Grids are then rising tuples, and exactly one σ grid is set."""

    sigma: tuple[float, ...] | None = None
    sigma_scale: tuple[float, ...] | None = None
    lam: tuple[float, ...] = DEFAULT_LAM
    n_centers: int | None = 100
    n_folds: int = 5
    relative: float = 0.0
    standardize: bool = True

    def __post_init__(self) -> None:
        if self.sigma is not None and self.sigma_scale is not None:
            raise InputError(
                "Give sigma (in the units the kernel sees) or sigma_scale (in multiples of the "
                "median distance), not both."
            )
        if not isinstance(self.standardize, bool | np.bool_):
            raise InputError(f"standardize must be True or False, not {self.standardize!r}.")
        # Writing through vars() is how a frozen class can tidy its own fields.
        fields = vars(self)
        width = "sigma_scale" if self.sigma is None else "sigma"
        fields[width] = _grid(f"{width} (σ)", fields[width], DEFAULT_SIGMA_SCALE)
        fields["lam"] = _grid("lam (λ)", self.lam, DEFAULT_LAM, MIN_LAM)
        if self.n_centers is not None:
            fields["n_centers"] = whole_number("n_centers", self.n_centers, 1)
        fields["n_folds"] = whole_number("n_folds", self.n_folds, 2)
        fields["relative"] = check_relative(self.relative)
        fields["standardize"] = bool(self.standardize)

    def to_dict(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in vars(self).items()
        }


@dataclass(frozen=True)
class ClassicSettings(FitSettings):
    """The keywords of `lstt` that shape its statistic, for the library, the controls and links."""

    direction: str = "p/q"
    estimator: str = "plugin"

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("direction", self.direction, DIRECTIONS)
        one_of("estimator", self.estimator, ESTIMATORS)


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


def _grid(
    name: str, given: Any, default: tuple[float, ...], least: float = GRID_RANGE[0]
) -> tuple[float, ...]:
    if given is None:
        return default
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
