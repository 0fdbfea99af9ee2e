"""A ratio on a grid over a plane: its values, and where there are data."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from plotly.utils import image_array_to_data_uri
from scipy import ndimage
from scipy.spatial.distance import cdist

from lstt_core.base.arrays import BoolArray, FloatArray
from lstt_core.design.free import Rows
from lstt_core.plots.plane import FITTED_ROWS, Plane, column_plane, some_rows
from lstt_core.plots.scale import RATIO_SCALE, Scale
from lstt_core.samples.samples import Samples

Ratio = Callable[[FloatArray], FloatArray]
Extent = tuple[tuple[float, float], ...]

GRID_POINTS = {1: 240, 2: 56}
ZOOM = 2
SHOWN_ROWS = 750
# How far a row lights up the picture around it, as a share of the axis.
REACH = 0.055
# Lines stop where the support falls below this.
SUPPORTED = 0.3
# A fit cannot be read where it does not lean this far to a sample, although so many of the nearest
# rows are of that sample that, by the fit's own odds, this would happen with less than this chance.
ALONE_CHANCE = 0.001
LEAST_LEAN = 0.3


@dataclass(frozen=True, eq=False)
class Field:
    """`values` and `support` have one axis for each coordinate, the last one first."""

    extent: Extent
    axes: tuple[FloatArray, ...]
    grid: FloatArray  # the points in the space of the data, in the order of `values.ravel()`
    values: FloatArray
    support: FloatArray  # from 0, far from every row, to 1
    sides: list[FloatArray]  # for each sample, the coordinates of the rows to draw
    remark: str  # says so if some rows are not drawn
    labels: tuple[str, ...]  # of the axes
    names: tuple[str, str]  # of the samples
    scale: Scale
    levels: tuple[tuple[str, ...], ...]  # for each axis, its category's, or none

    @property
    def seen(self) -> FloatArray:
        """The values, with NaN where there are no data."""
        return np.where(self.support > SUPPORTED, np.clip(self.values, -1e9, 1e9), np.nan)

    @property
    def unreadable(self) -> BoolArray:
        """Where only one sample has rows, and the values do not show it."""
        low, high = np.array(self.extent).T
        grid = np.stack(np.meshgrid(*self.axes), axis=-1).reshape(-1, len(self.axes))
        # All of a category's slot counts as its middle.
        slotted = [bool(names) for names in self.levels]
        at, *sides = (np.where(slotted, np.rint(z), z) / (high - low) for z in (grid, *self.sides))
        away = [cdist(at, rows) for rows in sides]
        lean = self.scale.height(self.values).ravel() * (-1 if self.scale.reverse else 1)
        found, total = np.zeros(len(grid), dtype=bool), sum(map(len, self.sides))
        for side, rows in enumerate(map(len, self.sides)):
            if 0 < rows < total:
                nearer = (away[side] < away[1 - side].min(axis=1, keepdims=True)).sum(axis=1)
                toward = -lean if side else lean
                odds = rows / (total - rows) * 2 ** np.minimum(toward, 0)
                alone = (nearer == rows) | ((odds / (1 + odds)) ** nearer < ALONE_CHANCE)
                found |= alone & (toward < LEAST_LEAN)
        return found.reshape(self.values.shape)

    def readable(self) -> "Field":
        """For a still of an estimate: with no colour where it cannot be read, and words on that."""
        unreadable, remarks = self.unreadable, [self.remark]
        if (self.support[unreadable] > SUPPORTED).any():
            remarks.append("blank: the fit cannot be read")
        support = np.where(unreadable, 0.0, self.support)
        if not self.scale.limit and (self.values[support > SUPPORTED] < 0).any():
            remarks.append("darkest: below 0")
        return replace(self, support=support, remark="; ".join(filter(None, remarks)))


def ratio_field(
    ratio: Ratio,
    samples: Samples,
    plane: Plane | None = None,
    order: Rows | None = None,
    extent: Extent | None = None,
    names: tuple[str, str] = ("P", "Q"),
    scale: Scale = RATIO_SCALE,
) -> Field:
    """`ratio` over the plane.

    `order` labels the rows as a shuffle does, and `extent` fixes the range of each axis.
    """
    plane = plane or column_plane(samples)
    total = len(samples.pooled)
    pooled = plane.places(samples.pooled, some_rows(total, FITTED_ROWS))
    extent = extent or extent_of(samples, plane)
    axes = tuple(np.linspace(low, high, GRID_POINTS[len(extent)]) for low, high in extent)
    mesh = np.meshgrid(*axes)
    grid = plane.lift(np.stack(mesh, axis=-1).reshape(-1, len(axes)))
    values = ratio(grid).reshape(mesh[0].shape)
    sides = np.split(np.arange(total), [samples.m]) if order is None else (order.a, order.b)
    drawn = [plane.places(samples.pooled, side[some_rows(len(side), SHOWN_ROWS)]) for side in sides]
    remark = rows_in_view(np.concatenate(drawn), extent, total)
    support = _support(axes, pooled)
    levels = tuple(slots.names if slots else () for slots in plane.slots)
    return Field(
        extent, axes, grid, values, support, drawn, remark, plane.labels, names, scale, levels
    )


def extent_of(samples: Samples, plane: Plane) -> Extent:
    pooled = plane.places(samples.pooled, some_rows(len(samples.pooled), FITTED_ROWS))
    return tuple(
        (-0.5, len(slots.names) - 0.5) if slots else _limits(column)
        for column, slots in zip(pooled.T, plane.slots, strict=True)
    )


def rows_in_view(points: FloatArray, extent: Extent, total: int) -> str:
    """A remark, unless all `total` rows are among the points and inside the extent."""
    low, high = np.array(extent).T
    inside = int(((points >= low) & (points <= high)).all(axis=1).sum())
    return f"{inside:,} of {total:,} rows in view" if inside < total else ""


def image_uri(values: FloatArray, support: FloatArray, scale: Scale = RATIO_SCALE) -> str:
    """A PNG of the extent. The page shows through where there are no data, whatever its colour."""
    # Colouring a finer grid keeps the edge smooth where the ratio is steep.
    values, support = (ndimage.zoom(grid, ZOOM, order=1) for grid in (values, support))
    pixels = scale.colors(scale.height(values))
    pixels[..., 3] *= support
    return str(image_array_to_data_uri(np.rint(pixels).astype(np.uint8)[::-1]))


def _limits(column: FloatArray) -> tuple[float, float]:
    """The range with a margin, less any far-out values that would squeeze the rest."""
    if not len(column):
        return 0.0, 1.0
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
