"""Two samples as one checked array, which is what every statistic starts from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import FloatArray
from lstt_core.base.design import Design
from lstt_core.base.errors import InputError
from lstt_core.base.matching import match_names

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

    def __post_init__(self) -> None:
        for name, rows in (("x", self.x), ("y", self.y)):
            _check_rows(name, rows, self.columns)

    @property
    def n(self) -> int:
        return len(self.pooled) - self.m

    @property
    def design(self) -> Design:
        return Design(self.m, self.n)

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
    names = column_names(x)
    first = as_rows("x", x)
    second = as_rows("y", y, names)
    for name, rows in (("x", first), ("y", second)):
        _check_size(name, rows)
    if first.shape[1] != second.shape[1]:
        raise InputError(
            f"x has {first.shape[1]} columns and y has {second.shape[1]}. "
            "Both samples need the same columns, with one row for each observation."
        )
    columns = names or column_names(y) or tuple(f"x{j + 1}" for j in range(first.shape[1]))
    return Samples(np.concatenate([first, second]), len(first), columns)


def column_names(data: Any) -> tuple[str, ...] | None:
    """A DataFrame's column names, or None for any other array-like."""
    return (
        tuple(str(name) for name in data.columns)
        if hasattr(data, "iloc") and data.ndim == 2
        else None
    )


def as_rows(name: str, data: Any, columns: tuple[str, ...] | None = None) -> FloatArray:
    """`data` as a (rows, d) float array; a DataFrame's columns come in the order of `columns`."""
    own = column_names(data)
    if own is not None and columns is not None and own != columns:
        data = data.iloc[:, _positions(name, own, columns)]
        own = columns
    if np.ma.isMaskedArray(data) and np.ma.is_masked(data):
        raise InputError(f"{name} has masked values. Drop or fill them, or use compare().")
    try:
        raw = np.asarray(data)
    except (TypeError, ValueError):
        raise InputError(f"The rows of {name} differ in length. Give a (rows, d) array.") from None
    if raw.ndim == 1:
        raw = raw[:, None]
    if raw.ndim != 2:
        raise InputError(
            f"{name} must have the shape (rows,) or (rows, columns), but has the shape {raw.shape}."
        )
    if raw.dtype.kind in "biuf":
        return raw.astype(np.float64, copy=False)
    labels = own or tuple(str(j + 1) for j in range(raw.shape[1]))
    rows = np.empty(raw.shape)
    for j, label in enumerate(labels):
        rows[:, j] = _numbers(name, label, raw[:, j])
    return rows


def _numbers(name: str, label: str, column: Any) -> FloatArray:
    if column.dtype.kind not in "cmM":
        try:
            return np.asarray(column, dtype=np.float64)
        except (TypeError, ValueError, OverflowError):
            pass
    raise InputError(
        f"Column '{label}' of {name} holds values that are not real numbers. "
        "Leave it out, or use compare(), which handles categories, dates and missing values."
    )


def _positions(name: str, own: tuple[str, ...], wanted: tuple[str, ...]) -> list[int]:
    matched = match_names(wanted, own)
    if len(matched) == len(wanted) == len(own):
        return [matched[i] for i in range(len(wanted))]
    raise InputError(
        f"The columns of {name} ({', '.join(own)}) do not match one to one with "
        f"({', '.join(wanted)}). Give both the same columns, or use compare(), which sets the "
        "others aside."
    )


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
