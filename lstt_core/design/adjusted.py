"""The design that holds columns fixed, to ask whether anything else differs.

Rows are shuffled among those that were about as likely to be in B, given the held columns. What a
smooth function of those columns still explains is then taken out of the labels, which is the same
as taking it out of every feature. The strata come from the labels, so p is approximate.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, islice
from typing import Self

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.wording import count
from lstt_core.design.collection import Collection, Held
from lstt_core.design.contrast import Contrast, axes_of, contrast
from lstt_core.design.free import Design, Subgroups
from lstt_core.design.kinds import Clusters, Within
from lstt_core.design.splits import Labels, Splits
from lstt_core.design.units import UnitSplits
from lstt_core.numerics.scaling import midranks, renumbered, standardized

# Equal values make the strata, and p exact, if this share of the units has a match in them.
EXACT_SHARE = 0.99
STRATUM_UNITS, FEWEST_STRATA = 12, 4
KNOTS = special.ndtri(np.arange(1, 6) / 6)
# Each bend or product in the basis takes this many units.
UNITS_A_TERM = 8
MOST_TERMS, MOST_LEVELS, MOST_CELLS = 200, 1000, 2**25
RIDGE = 10.0
# The tables hardly overlap if less than this share of the labels' variance is left.
LEAST_OVERLAP = 0.1


class Adjusted(Within):
    assumes = "independent rows, and that the held columns act smoothly"
    axes: FloatArray  # (rows, terms): orthonormal, and with the mean 0 in each stratum
    # The strata and axes of the contrast, which must not jump with where the score is cut.
    smooth: tuple[IntArray, FloatArray]

    @classmethod
    def build(cls, given: Collection, values: FloatArray, names: Sequence[str]) -> Self:
        by, in_x, exact = given.name("adjust"), given.in_x, given.codes["adjust"]
        codes = renumbered(given.codes.get("cluster", np.arange(len(exact))))
        first = np.unique(codes, return_index=True)[1]
        if (exact != exact[first][codes]).any():
            raise InputError(
                f"adjust goes with cluster only for columns that are constant inside each cluster, "
                f"and the values of {by} vary inside those of {given.name('cluster')}."
            )
        basis, stratum = np.empty((len(first), 0)), exact[first]
        if given.in_both(exact)[first].mean() < EXACT_SHARE:
            basis = _basis([replace(held, values=held.values[first]) for held in given.held])
            score = _propensity(basis, np.bincount(codes, in_x) / np.bincount(codes))
            strata = max(round(len(first) / STRATUM_UNITS), FEWEST_STRATA)
            # Equal scores stay together, or the order of the rows would part the tables.
            stratum = (midranks(score.round(9)[:, None])[:, 0] * strata).astype(np.intp)
        design = cls._of_units(given, codes, stratum[codes])
        design.axes = axes_of(basis[codes], design.stratum)
        design.smooth = design.stratum, design.axes
        if basis.size:
            swaps = renumbered(np.where(given.in_both(codes), codes, -1))
            terms = np.column_stack([basis, special.expit(score)])
            design.smooth = swaps, axes_of(terms[codes], swaps)
        approximate = ", so p is approximate" * bool(basis.size)
        moved = f"whole clusters{given.by('cluster')}" if "cluster" in given.codes else "rows"
        design.account = given.account(
            f"The shuffles moved {moved} only among those alike in {by}{approximate}.",
            objection=given.objection or design._objection(by),
        )
        return design

    @classmethod
    def _of_units(cls, given: Collection, codes: IntArray, stratum: IntArray) -> Self:
        return cls(given.m, codes, stratum)

    def _objection(self, by: str) -> str:
        labels = self.splits(0, [0]).labels()
        mixed = np.count_nonzero((self.x_units > 0) & (self.x_units < self.units))
        left = labels.squares.item() * (self.m + self.n) / (self.m * self.n)
        if left >= LEAST_OVERLAP and (mixed > 1 or not self.axes.size):
            return ""
        return (
            f"The tables hardly overlap in {by}, so there are too few alike to compare. Hold "
            "fewer columns fixed."
        )

    def of_rows(self, rows: IntArray, m: int) -> Self:
        design = super().of_rows(rows, m)
        (stratum, axes), scale = self.smooth, np.sqrt(len(self.axes))
        design.axes = axes_of(self.axes[rows] * scale, design.stratum)
        design.smooth = stratum[rows], axes_of(axes[rows] * scale, stratum[rows])
        return design

    def splits(self, seed: int, indices: Sequence[int]) -> Splits:
        return AdjustedSplits(seed, self.m, self.n, indices, self)

    @property
    def subgroups(self) -> Subgroups:
        return replace(super().subgroups, by=dict(self.account.settings).get("adjust", ()))

    @property
    def weights(self) -> FloatArray:
        """Those of the strata alone, since a residual label may have the wrong sign."""
        weights = np.abs(super().residualise(self.observed[self.unit].astype(float)))
        return weights / weights.sum() if weights.any() else Design(self.m, self.n).weights

    def residualise(self, values: FloatArray) -> FloatArray:
        rest = super().residualise(values)
        return rest - self.axes @ (self.axes.T @ np.nan_to_num(rest))

    def contrast(self, values: FloatArray) -> Contrast:
        (stratum, axes), in_b = self.smooth, ~self.observed[self.unit]
        # Two units that the cuts happened to leave alone together are no swap here.
        in_swap = self.is_swap[self.stratum] & (
            np.bincount(stratum)[stratum] == self.stratum_rows[self.stratum]
        )
        group = np.where(in_swap, self.stratum, len(self.units) + self.unit)
        return contrast(values, in_b, stratum, group, in_swap, axes)


class AdjustedClusters(Clusters, Adjusted):
    @classmethod
    def build(cls, given: Collection, values: FloatArray, names: Sequence[str]) -> Self:
        return super(Clusters, cls).build(given, values, names)

    @classmethod
    def _of_units(cls, given: Collection, codes: IntArray, stratum: IntArray) -> Self:
        return cls.moving(given, "cluster", codes, stratum)


@dataclass(frozen=True)
class AdjustedSplits(UnitSplits):
    design: Adjusted

    def labels(self) -> Labels:
        return super().labels().without(self.design.axes)


def _basis(columns: Sequence[Held]) -> FloatArray:
    """(units, terms): every column and level, then as many bends and products as the units bear."""
    units = len(columns[0].values)
    most = min(MOST_CELLS // units, MOST_LEVELS)
    mains = [list(islice(_mains(column), most + 1)) for column in columns]
    if (needed := sum(map(len, mains))) > most:
        raise InputError(
            f"The columns for adjust have too many levels for {count(units, 'row')}. Merge rare "
            "levels, or compare inside those of one column, with within."
        )
    numbers = [(c, own[0]) for c, own in zip(columns, mains, strict=True) if not c.is_category]
    further = chain(
        # The middle knot comes first, for all columns.
        (np.maximum(score - knot, 0) for knot in KNOTS[[2, 0, 4]] for _, score in numbers),
        (np.nan_to_num(column.values - np.nanmedian(column.values)) for column, _ in numbers),
        (np.maximum(score - knot, 0) for knot in KNOTS[[1, 3]] for _, score in numbers),
        (x * y for first, second in combinations(mains, 2) for x in first for y in second),
    )
    room = min(units // UNITS_A_TERM, MOST_TERMS, most) - needed
    return standardized(np.column_stack([*chain(*mains), *islice(further, max(room, 0))]))


def _mains(column: Held) -> Iterator[FloatArray]:
    """A number's normal scores, or the levels' indicators. Being missing is a level."""
    known = ~np.isnan(column.values)
    if column.is_category:
        levels, counts = np.unique(column.values[known], return_counts=True)
        yield from (
            1.0 * (column.values == one) for one in levels[np.argsort(-counts, kind="stable")[1:]]
        )
    else:
        scores = np.zeros(len(known))
        scores[known] = special.ndtri(midranks(column.values[known, None])[:, 0])
        yield scores
    if not known.all():
        yield 1.0 * ~known


def _propensity(basis: FloatArray, in_x: FloatArray) -> FloatArray:
    """The log-odds of ridge logistic regression, by Newton's method."""
    terms = np.column_stack([np.ones(len(basis)), basis])
    penalty = np.diag(np.r_[1e-6, np.full(basis.shape[1], RIDGE)])
    weights = np.zeros(terms.shape[1])
    for _ in range(25):
        chance = special.expit(terms @ weights)
        curvature = (terms.T * (chance * (1 - chance))) @ terms + penalty
        step = np.linalg.solve(curvature, terms.T @ (in_x - chance) - penalty @ weights)
        weights += step
        if np.abs(step).max() < 1e-4:
            break
    return terms @ weights
