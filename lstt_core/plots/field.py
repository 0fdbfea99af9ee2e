"""A ratio on a grid over a plane: its values, their colours, and where there are data."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from plotly.colors import hex_to_rgb
from plotly.utils import image_array_to_data_uri
from scipy import ndimage

from lstt_core.base.arrays import FloatArray
from lstt_core.base.design import Rows
from lstt_core.base.samples import Samples
from lstt_core.plots.plane import FITTED_ROWS, Plane, column_plane, some_rows
from lstt_core.plots.style import NEUTRAL, P_COLOR, Q_COLOR

Ratio = Callable[[FloatArray], FloatArray]
Extent = tuple[tuple[float, float], ...]

GRID_POINTS = {1: 240, 2: 56}
ZOOM = 2
SHOWN_ROWS = 750
# How far a row lights up the picture around it, as a share of the axis.
REACH = 0.055
# Colours run over log₂ r from −LOG_LIMIT to LOG_LIMIT in every picture, so any two compare.
LOG_LIMIT = 2.0
SCALE_LABELS = ("≤¼", "½", "1", "2", "≥4")
# Lines stop where the support falls below this.
SUPPORTED = 0.3
_STOPS = ((0.0, Q_COLOR, 0.55), (0.5, NEUTRAL, 0.1), (1.0, P_COLOR, 0.55))


@dataclass(frozen=True, eq=False)
class Field:
    """`values` and `support` have one axis for each coordinate, the last one first."""

    extent: Extent
    axes: tuple[FloatArray, ...]
    values: FloatArray | None
    support: FloatArray  # from 0, far from every row, to 1
    sides: tuple[FloatArray, FloatArray]  # the coordinates of the rows to draw
    remark: str  # says so if some rows are not drawn
    labels: tuple[str, ...]  # of the axes
    names: tuple[str, str]  # of the samples
    reverse: bool

    @property
    def seen(self) -> FloatArray:
        """The values, with NaN where there are no data."""
        assert self.values is not None
        return np.where(self.support > SUPPORTED, np.clip(self.values, -1e9, 1e9), np.nan)


def ratio_field(
    ratio: Ratio | None,
    samples: Samples,
    plane: Plane | None = None,
    order: Rows | None = None,
    extent: Extent | None = None,
    names: tuple[str, str] = ("P", "Q"),
    reverse: bool = False,
) -> Field:
    """`ratio` over the plane, or the samples alone for None.

    `order` labels the rows as a shuffle does, and `extent` fixes the range of each axis.
    `reverse` is for q/p, so that each sample's colour still marks where it is the denser.
    """
    plane = plane or column_plane(samples)
    total = len(samples.pooled)
    pooled = plane.project(samples.pooled[some_rows(total, FITTED_ROWS)])
    extent = extent or tuple(_limits(column) for column in pooled.T)
    axes = tuple(np.linspace(low, high, GRID_POINTS[len(extent)]) for low, high in extent)
    grid = np.stack(np.meshgrid(*axes), axis=-1)
    values = None
    if ratio is not None:
        values = ratio(plane.lift(grid.reshape(-1, len(axes)))).reshape(grid.shape[:-1])
    sides = np.split(np.arange(total), [samples.m]) if order is None else (order.a, order.b)
    first, second = (
        plane.project(samples.pooled[side[some_rows(len(side), SHOWN_ROWS)]]) for side in sides
    )
    low, high = np.array(extent).T
    inside = sum(int(((s >= low) & (s <= high)).all(axis=1).sum()) for s in (first, second))
    remark = f"{inside:,} of {total:,} rows in view" if inside < total else ""
    support = _support(axes, pooled)
    return Field(
        extent, axes, values, support, (first, second), remark, plane.labels, names, reverse
    )


def log_ratio(values: FloatArray) -> FloatArray:
    """The place on the colour scale. An estimate can be negative; that counts as very small."""
    return np.log2(np.clip(values, 2**-LOG_LIMIT, 2**LOG_LIMIT))


def image_uri(values: FloatArray, support: FloatArray, reverse: bool = False) -> str:
    """A PNG of the extent. The page shows through where there are no data, whatever its colour."""
    # Colouring a finer grid keeps the edge smooth where the ratio is steep.
    values, support = (ndimage.zoom(grid, ZOOM, order=1) for grid in (values, support))
    place = (log_ratio(values) / LOG_LIMIT + 1) / 2
    pixels = np.rint(_blend(1 - place if reverse else place, support)).astype(np.uint8)
    return str(image_array_to_data_uri(pixels[::-1]))


def color_scale(reverse: bool = False, opaque: bool = False) -> list[tuple[float, str]]:
    """The image's colours, from least to most. `opaque` gives them as they look on white."""
    places = np.linspace(0, 1, 17)
    colors = _blend(1 - places if reverse else places, np.ones(len(places)))
    channels, cover = colors[:, :3], colors[:, 3:] / 255
    if opaque:
        channels, cover = cover * channels + (1 - cover) * 255, np.ones_like(cover)
    codes = ("rgba({:.0f},{:.0f},{:.0f},{:.3g})".format(*row) for row in np.c_[channels, cover])
    return list(zip(places.tolist(), codes, strict=True))


def _blend(place: FloatArray, support: FloatArray) -> FloatArray:
    # Colours are mixed weighted by their opacity, or the faint grey would muddy both arms.
    stops = [stop for stop, _, _ in _STOPS]
    weighted = np.array(
        [[*(alpha * np.array(hex_to_rgb(color))), alpha] for _, color, alpha in _STOPS]
    )
    *color, alpha = (np.interp(place, stops, channel) for channel in weighted.T)
    return np.stack([*(channel / alpha for channel in color), 255 * alpha * support], axis=-1)


def _limits(column: FloatArray) -> tuple[float, float]:
    """The range with a margin, less any far-out values that would squeeze the rest."""
    low, high = float(column.min()), float(column.max())
    lower, upper = np.quantile(column, [0.02, 0.98])
    if upper > lower:
        low, high = max(low, lower - (upper - lower)), min(high, upper + (upper - lower))
    margin = 0.07 * (high - low) or max(1.0, 1e-6 * abs(low))
    return float(low - margin), float(high + margin)


def _support(axes: tuple[FloatArray, ...], pooled: FloatArray) -> FloatArray:
    near = []  # (grid points, rows) for each axis
    for axis, column in zip(axes, pooled.T, strict=True):
        distance = (axis[:, None] - column) / (REACH * (axis[-1] - axis[0]))
        near.append(np.exp(-0.5 * np.minimum(np.abs(distance), 10) ** 2))
    neighbours = near[0].sum(axis=1) if len(axes) == 1 else near[1] @ near[0].T
    # In a large sample, one stray row counts for less.
    return 1 - np.exp(-1.2 * neighbours / max(1.0, len(pooled) / 500))
