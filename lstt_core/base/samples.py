"""Two samples as one checked array, which is what every statistic starts from."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import FloatArray
from lstt_core.base.design import Design, Rows
from lstt_core.base.errors import InputError
from lstt_core.base.intake import as_pair

MIN_ROWS = 2
# Squares of larger values overflow.
MAX_MAGNITUDE = 1e150


@dataclass(frozen=True, eq=False)
class Samples:
    """The m rows of X followed by the n rows of Y, in their original units.

    A table column may be encoded as several array columns (one for each category, one for
    "missing"). `sources` then gives each array column the index of its table column, and
    `scale` the divisor that standardising uses in place of the pooled standard deviation.
    """

    pooled: FloatArray = field(repr=False)  # (m + n, d)
    m: int
    columns: tuple[str, ...]
    sources: tuple[int, ...] | None = None
    scale: FloatArray | None = field(default=None, repr=False)
    units: Design | None = field(default=None, repr=False)  # unless the design is free

    def __post_init__(self) -> None:
        for name, rows in (("x", self.x), ("y", self.y)):
            _check_rows(name, rows, self.columns)

    @property
    def n(self) -> int:
        return len(self.pooled) - self.m

    @property
    def design(self) -> Design:
        return self.units or Design(self.m, self.n)

    def take(self, rows: Rows) -> "Samples":
        units = self.units and rows.design
        return replace(self, pooled=self.pooled[rows.both], m=len(rows.a), units=units)

    @property
    def d(self) -> int:
        return int(self.pooled.shape[1])

    @property
    def x(self) -> FloatArray:
        return self.pooled[: self.m]

    @property
    def y(self) -> FloatArray:
        return self.pooled[self.m :]


def as_samples(x: ArrayLike, y: ArrayLike) -> Samples:
    """Check two array-likes of shape (rows,) or (rows, d). DataFrames are matched by name."""
    first, second, names = as_pair(x, y)
    for name, rows in (("x", first), ("y", second)):
        _check_size(name, rows)
    if first.shape[1] != second.shape[1]:
        raise InputError(
            f"x has {first.shape[1]} columns and y has {second.shape[1]}. "
            "Both samples need the same columns, with one row for each observation."
        )
    columns = names or tuple(f"x{j + 1}" for j in range(first.shape[1]))
    return Samples(np.concatenate([first, second]), len(first), columns)


def _check_size(name: str, rows: FloatArray) -> None:
    if len(rows) < MIN_ROWS:
        count = "1 row" if len(rows) == 1 else "no rows"
        raise InputError(f"{name} has {count}. Each sample needs at least {MIN_ROWS} rows.")
    if rows.shape[1] == 0:
        raise InputError(f"{name} has no columns. Each sample needs at least one.")


def _check_rows(name: str, rows: FloatArray, columns: tuple[str, ...]) -> None:
    _check_size(name, rows)
    usable = np.abs(rows) < MAX_MAGNITUDE
    if usable.all():
        return
    row, column = np.argwhere(~usable)[0]
    value = rows[row, column]
    if np.isnan(value):
        kind, remedy = (
            "NaN",
            "Drop or fill such rows, or use compare(), which treats missing values.",
        )
    elif np.isinf(value):
        kind, remedy = "an infinite value", "Drop or replace such values."
    else:
        kind, remedy = f"{value:g}, which is too large,", "Rescale the column."
    raise InputError(f"{name} has {kind} in column '{columns[column]}' (row {row + 1}). {remedy}")
