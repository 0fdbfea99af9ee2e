"""The flat cut through the data that a picture shows."""

from dataclasses import dataclass, field

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.numerics.scaling import scaling_of
from lstt_core.samples.samples import Samples

FITTED_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane through the pooled mean, or a line for one column. It never sees the labels."""

    labels: tuple[str, ...]
    description: str
    centre: FloatArray = field(repr=False)  # (d,)
    offset: FloatArray = field(repr=False)  # (k,), the coordinates of the centre
    reader: FloatArray = field(repr=False)  # (d, k)
    basis: FloatArray = field(repr=False)  # (k, d)
    gaps: tuple[int, ...] = ()  # the columns that say where a shown one is missing

    def has_place(self, rows: FloatArray) -> BoolArray:
        return np.asarray(~rows[:, list(self.gaps)].any(axis=1))

    def places(self, rows: FloatArray) -> FloatArray:
        """The coordinates of those rows that have them."""
        return self.project(rows[self.has_place(rows)])

    def project(self, rows: FloatArray) -> FloatArray:
        return (rows - self.centre) @ self.reader + self.offset

    def lift(self, coordinates: FloatArray) -> FloatArray:
        return (coordinates - self.offset) @ self.basis + self.centre


def missing_flags(samples: Samples) -> dict[int, int]:
    """For each number with blank cells, the array column that marks them."""
    return {j: j + 1 for j, feature in enumerate(samples.features) if feature.has_gaps}


def measured_columns(samples: Samples) -> list[int]:
    flags = missing_flags(samples).values()
    return [j for j in range(samples.d) if j not in flags]


def column_plane(samples: Samples, *chosen: int) -> Plane:
    """Two columns. The others follow their linear fit on these, which keeps the cut in the data."""
    measured, flags = measured_columns(samples), missing_flags(samples)
    shown = list(chosen or measured[:2])
    centre, spread, standard = _standardised(samples, shown)
    slopes = np.linalg.lstsq(standard[:, shown], standard, rcond=1e-8)[0]
    basis = slopes * spread / spread[shown, None]
    basis[:, shown] = np.eye(len(shown))
    reader = np.zeros((samples.d, len(shown)))
    reader[shown] = np.eye(len(shown))
    words = []
    if set(measured) - set(shown):
        words.append(
            "This is a slice: the columns not shown take the values that a linear fit on these two "
            "predicts. The test uses all columns."
        )
    if gaps := tuple(flags[j] for j in shown if j in flags and flags[j] not in shown):
        words.append("Rows with a blank here are tested, but not drawn.")
    labels = tuple(samples.columns[j] for j in shown)
    return Plane(labels, " ".join(words), centre, centre[shown], reader, basis, gaps)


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
        f"This is a slice along the two leading principal components, which hold "
        f"{shares[:2].sum():.0%} of the variance. The test uses all columns."
    )
    labels = tuple(f"component {k + 1} ({shares[k]:.0%})" for k in range(2))
    return Plane(labels, description, centre, np.zeros(2), (leading / spread).T, leading * spread)


def some_rows(count: int, limit: int) -> IntArray:
    """At most `limit` of `count` row numbers, at random but the same each time."""
    if count <= limit:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, limit, replace=False))


def _standardised(samples: Samples, shown: list[int]) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The cut is through rows without blanks, so the flags that are not shown are held at 0."""
    rows = samples.pooled[some_rows(len(samples.pooled), FITTED_ROWS)]
    rows[:, [flag for flag in missing_flags(samples).values() if flag not in shown]] = 0
    scaling = scaling_of(rows, scale=samples.scale)
    return scaling.shift, scaling.scale, scaling(rows)
