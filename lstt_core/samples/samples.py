"""Two samples as one checked array, which is what every statistic starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.design.collection import Collection
from lstt_core.design.free import MIN_ROWS, Design, Rows
from lstt_core.design.roles import design_of
from lstt_core.numerics.scaling import Scaling, scaling_of
from lstt_core.samples.intake import as_pair
from lstt_core.samples.variables import Feature, TypedColumn, Variable

# Squares of larger values overflow.
MAX_MAGNITUDE = 1e150
# Columns are stacked so many rows at a time, which then stay in the processor's cache.
STACKED_ROWS = 2048


@dataclass(frozen=True, eq=False)
class Samples:
    """The m rows of X followed by the n rows of Y, in their original units.

    Samples from tables have `typed` columns, each of which may take several of the array's: one
    for each level, say. Without them, every column of the array is a plain number.
    """

    pooled: FloatArray = field(repr=False)  # (m + n, d)
    m: int
    columns: tuple[str, ...]
    typed: tuple[TypedColumn, ...] = field(default=(), repr=False)
    encoding: tuple[Feature, ...] = field(default=(), repr=False)
    units: Design | None = field(default=None, repr=False)  # unless the design is free

    def __post_init__(self) -> None:
        for name, rows in (("x", self.x), ("y", self.y)):
            _check_rows(name, rows, self.columns)

    @classmethod
    def of_columns(cls, typed: Sequence[TypedColumn], most_cells: float = np.inf) -> "Samples":
        features, arrays = [], []
        for source, column in enumerate(typed):
            for feature, values in column.features():
                features.append(replace(feature, source=source))
                arrays.append(values)
            if len(arrays) * len(arrays[0]) > most_cells:
                raise InputError(
                    "With a column for each level of a category, the tables have more than the "
                    f"limit of {most_cells:,} cells. Leave out some columns."
                )
        pooled, names = np.empty((len(arrays[0]), len(arrays))), tuple(f.name for f in features)
        for start in range(0, len(pooled), STACKED_ROWS):
            rows = slice(start, start + STACKED_ROWS)
            pooled[rows] = np.array([values[rows] for values in arrays]).T
        return cls(pooled, typed[0].parts[0].m, names, tuple(typed), tuple(features))

    def under(self, collection: Collection) -> "Samples":
        """The rows that tell something, under the design that their collection calls for."""
        kept, left = collection.informative()
        samples = self if left is collection else self.at(kept, left.m)
        if left.cases is not None:
            typed = tuple(column.take(slice(None), self.m, left.cases) for column in self.typed)
            samples = replace(samples, typed=typed)
        return replace(samples, units=design_of(left, samples.pooled, self.columns))

    def at(self, rows: IntArray | slice, m: int, units: Design | None = None) -> "Samples":
        """These pooled rows, of which the first m are X's."""
        typed = tuple(column.take(rows, m) for column in self.typed)
        return replace(self, pooled=self.pooled[rows], m=m, typed=typed, units=units)

    def take(self, rows: Rows) -> "Samples":
        return self.at(rows.both, len(rows.a), self.units and rows.design)

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        return self.encoding or tuple(Feature(n, source=j) for j, n in enumerate(self.columns))

    @cached_property
    def table(self) -> tuple[TypedColumn, ...]:
        return self.typed or tuple(
            TypedColumn(name, "number", (Variable(name, values, self.m),))
            for name, values in zip(self.columns, self.pooled.T, strict=True)
        )

    @property
    def variables(self) -> list[Variable]:
        return [part for column in self.table for part in column.parts]

    @property
    def summarised(self) -> list[Variable]:
        """A few variables of each column. Choosing them sees the labels, so they are for show."""
        return [part for column in self.table for part in column.summarised()]

    def variable(self, column: int) -> Variable:
        """The one behind a column of the array."""
        feature = self.features[column]
        return self.table[feature.source].parts[feature.part]

    @property
    def sources(self) -> IntArray:
        """The typed column behind each column of the array."""
        return np.array([feature.source for feature in self.features])

    @property
    def scale(self) -> FloatArray | None:
        return np.array([feature.scale for feature in self.encoding]) if self.encoding else None

    def scaling(self, standardize: bool = True) -> Scaling:
        # A shift changes no distance, but one to the median keeps the most digits.
        shift = np.median(self.pooled, axis=0)
        return scaling_of(self.pooled, shift, self.scale if standardize else np.ones(self.d))

    def known(
        self, column: int, rows: IntArray | slice = slice(None)
    ) -> tuple[FloatArray, BoolArray]:
        """A column of the array, and where it is not a stand-in for a missing cell."""
        values = np.ascontiguousarray(self.pooled[rows, column])
        if self.features[column].has_gaps:
            return values, self.pooled[rows, column + 1] == 0
        return values, np.ones(len(values), dtype=bool)

    @property
    def n(self) -> int:
        return len(self.pooled) - self.m

    @property
    def design(self) -> Design:
        return self.units or Design(self.m, self.n)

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
    if max(rows.max(), -rows.min()) < MAX_MAGNITUDE:
        return
    row, column = np.argwhere(~(np.abs(rows) < MAX_MAGNITUDE))[0]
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
