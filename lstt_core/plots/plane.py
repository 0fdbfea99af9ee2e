"""The flat cut through the data that a picture shows."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.distance import cdist

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.numerics.scaling import scaling_of
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import MISSING, OTHER

FITTED_ROWS = 5000
# A level's rows fill this share of its slot. Steps of these two sizes spread them evenly.
FILLED = 0.8
SPREADING = (0.754878, 0.569840)


@dataclass(frozen=True, eq=False)
class Slots:
    """A category as an axis, on which level k has the stretch from k − ½ to k + ½."""

    names: tuple[str, ...]
    columns: list[int]
    patterns: FloatArray  # (levels, columns): what each level's rows hold in the array


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane through the pooled mean, or a line for one column. It never sees the labels.

    It is flat in k numbers: one for each axis, or all the array columns of an axis with `slots`.
    """

    labels: tuple[str, ...]
    description: str
    centre: FloatArray = field(repr=False)  # (d,)
    offset: FloatArray = field(repr=False)  # (k,), the numbers of the centre
    reader: FloatArray = field(repr=False)  # (d, k)
    basis: FloatArray = field(repr=False)  # (k, d)
    slots: tuple[Slots | None, ...] = (None, None)  # for each axis
    gaps: tuple[int, ...] = ()  # the columns that say where a shown one is missing
    columns: tuple[int, ...] = ()  # the axes' own, if each axis is a column of numbers

    def has_place(self, rows: FloatArray) -> BoolArray:
        return np.asarray(~rows[:, list(self.gaps)].any(axis=1))

    def places(self, pooled: FloatArray, rows: IntArray) -> FloatArray:
        """Where to draw those of these rows that have a place. A level's rows are spread out."""
        rows = rows[self.has_place(pooled[rows])]
        spread = (np.outer(rows, SPREADING[: len(self.slots)]) % 1 - 0.5) * FILLED
        return self.project(pooled[rows]) + spread * [bool(slots) for slots in self.slots]

    def project(self, rows: FloatArray) -> FloatArray:
        ends = np.cumsum([len(slots.columns) if slots else 1 for slots in self.slots])
        numbers = np.split((rows - self.centre) @ self.reader + self.offset, ends[:-1], axis=1)
        return np.column_stack(
            [
                cdist(own, slots.patterns).argmin(axis=1) * 1.0 if slots else own
                for own, slots in zip(numbers, self.slots, strict=True)
            ]
        )

    def lift(self, coordinates: FloatArray) -> FloatArray:
        numbers = [
            slots.patterns.take(np.rint(own).astype(int), axis=0, mode="clip") if slots else own
            for own, slots in zip(coordinates.T, self.slots, strict=True)
        ]
        return (np.column_stack(numbers) - self.offset) @ self.basis + self.centre


def missing_flags(samples: Samples) -> dict[int, int]:
    """For each number with blank cells, the array column that marks them."""
    return {j: j + 1 for j, feature in enumerate(samples.features) if feature.has_gaps}


def measured_columns(samples: Samples) -> list[int]:
    """The first array column of each number and each category."""
    variables = [(feature.source, feature.part) for feature in samples.features]
    return [j for j, own in enumerate(variables) if not j or own != variables[j - 1]]


def axis_column(samples: Samples, column: int) -> int:
    """The column that stands for this one as an axis. A category's first stands for them all."""
    is_category = samples.variable(column).levels is not None
    return _kin(samples, column)[0] if is_category else column


def axis_label(samples: Samples, column: int) -> str:
    variable = samples.variable(column)
    return samples.columns[column] if variable.levels is None else variable.title


def column_plane(samples: Samples, *chosen: int) -> Plane:
    """Two columns. The others follow their linear fit on these, which keeps the cut in the data."""
    measured, flags = measured_columns(samples), missing_flags(samples)
    axes = tuple(chosen or measured[:2])
    slots = tuple(_slots(samples, j) for j in axes)
    shown = [k for j, own in zip(axes, slots, strict=True) for k in (own.columns if own else [j])]
    centre, spread, standard = _standardised(samples, shown)
    slopes = np.linalg.lstsq(standard[:, shown], standard, rcond=1e-8)[0]
    basis = slopes * spread / spread[shown, None]
    basis[:, shown] = np.eye(len(shown))
    reader = np.zeros((samples.d, len(shown)))
    reader[shown] = np.eye(len(shown))
    words = []
    if set(measured) - set(shown):
        words.append(
            "This is a slice through the data. The test uses all columns, but only two can be "
            "drawn. For the colours, the others are predicted from these two."
        )
    if any(slots):
        words.append("The rows of each category are spread out, so that you can see them all.")
    if gaps := tuple(flags[j] for j in shown if j in flags and flags[j] not in shown):
        words.append("Rows with a blank cell in these columns are tested, but not drawn.")
    labels, plain = tuple(axis_label(samples, j) for j in axes), () if any(slots) else axes
    return Plane(labels, " ".join(words), centre, centre[shown], reader, basis, slots, gaps, plain)


def principal_plane(samples: Samples) -> Plane:
    """The two leading principal components of the standardised pooled rows."""
    if len(measured_columns(samples)) == 1:
        return column_plane(samples)
    centre, spread, standard = _standardised(samples, [])
    _, singular, axes = np.linalg.svd(standard, full_matrices=False)
    shares = singular**2 / max(float((singular**2).sum()), np.finfo(float).tiny)
    # The sign of a component is arbitrary; fixing it keeps the picture from flipping.
    leading = axes[:2] * np.sign(axes[[0, 1], np.abs(axes[:2]).argmax(axis=1)])[:, None]
    description = (
        f"This is a slice along the two directions in which the rows vary most. They hold "
        f"{shares[:2].sum():.0%} of the variance. The test uses all columns."
    )
    labels = tuple(f"component {k + 1} ({shares[k]:.0%})" for k in range(2))
    return Plane(labels, description, centre, np.zeros(2), (leading / spread).T, leading * spread)


def some_rows(count: int, limit: int) -> IntArray:
    """At most `limit` of `count` row numbers, at random but the same each time."""
    if count <= limit:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, limit, replace=False))


def _kin(samples: Samples, column: int) -> list[int]:
    """All array columns of this one's variable."""
    variables = [(feature.source, feature.part) for feature in samples.features]
    return [j for j, own in enumerate(variables) if own == variables[column]]


def _slots(samples: Samples, column: int) -> Slots | None:
    variable, columns = samples.variable(column), _kin(samples, column)
    if variable.levels is None:
        if column == columns[0]:
            return None
        variable, columns = variable.presence(), [column]
    levels = (*(variable.levels or ()), MISSING)
    codes, rows = np.unique(np.nan_to_num(variable.values, nan=len(levels) - 1), return_index=True)
    patterns = samples.pooled[rows][:, columns]
    # The rarest of many levels share one pattern.
    _, first, sharing = np.unique(patterns, axis=0, return_index=True, return_counts=True)
    kept = sorted(zip(first, sharing, strict=True))
    names = tuple(OTHER if count > 1 else levels[int(codes[k])] for k, count in kept)
    return Slots(names, columns, patterns[np.sort(first)])


def _standardised(samples: Samples, shown: list[int]) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The cut is through rows without blanks, so the flags that are not shown are held at 0."""
    rows = samples.pooled[some_rows(len(samples.pooled), FITTED_ROWS)]
    rows[:, [flag for flag in missing_flags(samples).values() if flag not in shown]] = 0
    scaling = scaling_of(rows, scale=samples.scale)
    return scaling.shift, scaling.scale, scaling(rows)
