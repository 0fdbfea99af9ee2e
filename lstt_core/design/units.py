"""Designs in which rows move in units, and units change samples only inside their stratum.

That one mechanism gives pairs, clusters, strata and blocks of time. A stratum of two units is a
*swap*: its units are dealt to one fold, as a *group*. Any other unit is a group by itself.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.design.collection import Collection
from lstt_core.design.contrast import Contrast, contrast
from lstt_core.design.free import Account, Design, Rows, least_pvalue
from lstt_core.design.splits import Dealt, Labels, Splits
from lstt_core.numerics.scaling import group_means, renumbered
from lstt_core.numerics.seeds import random_rows, split_keys

# Far beyond the shuffles of any run. Stored results depend on these numbers.
PILOTS = range(2**31, 2**31 + 299)
# A subsample keeps at least this many units of each sample, and thins their rows if it must.
FEWEST_SAMPLED_UNITS = 100


class UnitDesign(Design):
    """`unit` and `stratum` have one code for each pooled row. No unit may span both samples."""

    is_free = False

    def __init__(
        self, m: int, unit: IntArray, stratum: IntArray, account: Account = Design.account
    ) -> None:
        super().__init__(m, len(unit) - m)
        self.unit, self.stratum, self.account = renumbered(unit), renumbered(stratum), account
        _, first, self.unit_rows = np.unique(self.unit, return_index=True, return_counts=True)
        self.stratum_of_unit = self.stratum[first]
        self.observed: BoolArray = first < m
        self.units = np.bincount(self.stratum_of_unit)
        self.x_units = np.bincount(self.stratum_of_unit[self.observed], minlength=len(self.units))
        self.stratum_rows = np.bincount(self.stratum)
        self.is_swap: BoolArray = (self.units == 2) & (self.x_units == 1)
        own = len(self.units) + np.arange(len(first))
        self.group_of_unit = renumbered(
            np.where(self.is_swap[self.stratum_of_unit], self.stratum_of_unit, own)
        )
        # With equal units in each stratum, every split gives X the same share of its rows.
        self.is_even = bool(
            (
                self.unit_rows * self.units[self.stratum_of_unit]
                == self.stratum_rows[self.stratum_of_unit]
            ).all()
        )
        # A sort key holds its stratum in the top bits, so that one sort serves all strata.
        self._spare_bits = np.uint64(len(self.units).bit_length())
        self._top = self.stratum_of_unit.astype(np.uint64) << (np.uint64(64) - self._spare_bits)
        self._starts = np.cumsum(self.units) - self.units

    @classmethod
    def build(cls, given: Collection, values: FloatArray, names: Sequence[str]) -> Self:
        """The design of these codes. `values` are the pooled rows, and `names` their columns."""
        raise NotImplementedError

    def of_rows(self, rows: IntArray, m: int) -> Self:
        """The design of these rows alone, of which the first m are X's."""
        return type(self)(m, self.unit[rows], self.stratum[rows], self.account)

    def splits(self, seed: int, indices: Sequence[int]) -> Splits:
        return UnitSplits(seed, self.m, self.n, indices, self)

    def pilots(self, seed: int) -> Splits:
        return self.splits(seed, PILOTS)

    @property
    def label_skew(self) -> float:
        """The sizes belong to the split here, and the pilots measure the skew."""
        return 0.0

    def in_x(self, seed: int, index: int) -> BoolArray:
        """Which units a split gives to X."""
        if index == 0:
            return self.observed
        return self._lowest(split_keys(seed, index, len(self.observed)) >> self._spare_bits)

    def rows(self, seed: int, index: int = 0) -> "UnitRows":
        in_x, units = self.in_x(seed, index), len(self.observed)
        # The order has keys of its own, so that it is as random in split 0 as in any other.
        keys = split_keys(seed, index, 2 * units + len(self.unit))
        group_keys, row_keys = keys[units : 2 * units], keys[2 * units :]
        is_single = ~self.is_swap[self.stratum_of_unit]
        order = np.lexsort((group_keys[self.group_of_unit], is_single))
        place = np.empty(units, dtype=np.intp)
        for side in (order[in_x[order]], order[~in_x[order]]):
            place[side] = np.arange(len(side))
        rows = np.lexsort((row_keys, place[self.unit]))
        x = in_x[self.unit[rows]]
        return UnitRows(rows[x], rows[~x], self, place[self.unit])

    def trial(
        self, seed: int, mixed: bool, sizes: tuple[int, int], share: Callable[[int], int]
    ) -> Rows:
        # A shuffle mixes the samples in the only way that the design allows.
        rows = self.rows(seed, int(mixed))
        sides = [np.array([*dict.fromkeys(own)]) for own in np.split(rows.groups, [len(rows.a)])]
        paired = sides[0][np.isin(sides[0], sides[1])]
        chosen = [paired[: share(len(paired))]]
        for own in sides:
            chosen.append(own[~np.isin(own, paired)][: share(len(own)) - len(chosen[0])])
        kept = np.zeros(len(rows), dtype=bool)
        kept[rows.both] = np.isin(rows.groups, np.concatenate(chosen))
        return rows.where(kept)

    def shares(self, in_x: BoolArray) -> FloatArray:
        """X's share of each stratum's rows, given its units."""
        return np.bincount(self.stratum_of_unit, in_x * self.unit_rows) / self.stratum_rows

    def whole_units(self, seed: int, count: int) -> IntArray:
        return self.rows(seed).at_most(count).both

    def some_rows(self, seed: int, count: int) -> IntArray:
        """Pairs stay together, where they are small."""
        if self.unit_rows.max() > 1 or count >= len(self.unit):
            return super().some_rows(seed, count)
        group = self.group_of_unit[self.unit]
        place = random_rows(seed, group.max() + 1, len(group))[group]
        return np.flatnonzero(place < np.sort(place)[count])

    def contrast(self, values: FloatArray) -> Contrast:
        in_b, group = ~self.observed[self.unit], self.group_of_unit[self.unit]
        return contrast(values, in_b, self.stratum, group, self.is_swap[self.stratum])

    def steps(self, values: FloatArray) -> FloatArray | None:
        if 2 * self.is_swap.sum() <= len(self.observed) / 2:
            return None
        sides = 2 * self.stratum + ~self.observed[self.unit]
        steps = np.diff(group_means(values, sides, 2 * len(self.units)).reshape(-1, 2))[:, 0]
        return steps[self.is_swap & ~np.isnan(steps)]

    def unit_means(self, values: FloatArray) -> tuple[FloatArray, FloatArray]:
        means = group_means(values, self.unit)
        return means[self.observed], means[~self.observed]

    def ties(self, rows: IntArray) -> dict[str, IntArray]:
        unit, stratum = self.unit[rows], self.stratum[rows]
        swaps, is_fenced = self.is_swap[stratum], (~self.is_swap).sum() > 1
        return {
            "unit": np.where(self.unit_rows[unit] > 1, renumbered(unit), -1),
            "swap": np.where(swaps, renumbered(stratum), -1),
            "stratum": np.where(~swaps & is_fenced, renumbered(stratum), -1),
        }

    @property
    def fewest_rows(self) -> tuple[int, int]:
        order = np.lexsort((self.unit_rows, self.stratum_of_unit))
        strata, rows = self.stratum_of_unit[order], self.unit_rows[order]
        rank = np.arange(len(order)) - self._starts[strata]
        x_units, y_units = self.x_units[strata], (self.units - self.x_units)[strata]
        return int(rows[rank < x_units].sum()), int(rows[rank < y_units].sum())

    @property
    def most_folds(self) -> int:
        return int(min(self.observed.sum(), (~self.observed).sum()))

    @property
    def least_pvalue(self) -> float:
        return least_pvalue(self.x_units, self.units - self.x_units)

    def _lowest(self, keys: NDArray[np.uint64]) -> BoolArray:
        """In each stratum, as many units with the lowest keys as X has there."""
        keys = keys | self._top
        cuts = np.sort(keys)[self._starts + self.x_units - 1]
        return (keys <= cuts[self.stratum_of_unit]) & (self.x_units > 0)[self.stratum_of_unit]


@dataclass(frozen=True)
class UnitSplits(Splits):
    """`m` and `n` are the observed sizes. With unequal units, each split has its own."""

    design: UnitDesign

    def orders(self) -> IntArray:
        return np.stack([rows.both for rows in self._rows()])

    def labels(self) -> Labels:
        design, bits = self.design, []
        shares: list[FloatArray] = []
        for index in self.indices:
            in_x = design.in_x(self.seed, index)
            bits.append(np.packbits(in_x[design.unit]))
            if not (design.is_even and shares):
                shares.append(design.shares(in_x))
        return Labels(np.stack(bits), np.stack(shares), design.stratum_rows, design.stratum)

    def deal(self, n_folds: int, n_centers: int, reverse: bool = False) -> Dealt:
        """Whole groups go to the folds, and the rows of X's first units are the centres."""
        padding, splits = self.m + self.n, list(self._rows())
        x, y = ([rows.a for rows in splits], [rows.b for rows in splits])[:: -1 if reverse else 1]

        def folds(sides: list[IntArray]) -> IntArray:
            parts = [
                side[rows.place[side] % n_folds == fold]
                for rows, side in zip(splits, sides, strict=True)
                for fold in range(n_folds)
            ]
            dealt = np.full((len(parts), max(map(len, parts))), padding)
            for row, part in zip(dealt, parts, strict=True):
                row[: len(part)] = part
            return dealt.reshape(len(splits), n_folds, -1)

        return Dealt(folds(x), folds(y), np.stack([side[:n_centers] for side in x]), padding)

    def _rows(self) -> Iterator["UnitRows"]:
        return (self.design.rows(self.seed, index) for index in self.indices)


@dataclass(frozen=True, eq=False)
class UnitRows(Rows):
    """Each sample's units in random order, the swaps first and in step with each other."""

    whole: UnitDesign
    place: IntArray  # for each pooled row, the position of its unit in that order

    @property
    def design(self) -> Design:
        return self.whole.of_rows(self.both, len(self.a))

    @property
    def groups(self) -> IntArray:
        return renumbered(self.whole.group_of_unit[self.whole.unit[self.both]])

    @property
    def weights(self) -> FloatArray:
        in_x, stratum = np.arange(len(self)) < len(self.a), self.whole.stratum[self.both]
        shares = np.bincount(stratum, in_x) / np.maximum(np.bincount(stratum), 1)
        weights = np.abs(in_x - shares[stratum])
        return weights / weights.sum() if weights.any() else super().weights

    @property
    def effective(self) -> float:
        """Each unit counts as one row, whatever its size."""
        return float(1 / (np.bincount(self.whole.unit[self.both], self.weights) ** 2).sum())

    def at_most(self, total: int) -> Self:
        if len(self) <= total:
            return self
        places = np.sort(self.place[self.both])
        distinct = np.unique(places)
        last = max(places[total] - 1, distinct[:FEWEST_SAMPLED_UNITS][-1])
        kept = self.where(self.place <= last)
        return kept if len(kept) <= total else kept._thinned(total / len(kept))

    def fold(self, index: int, count: int) -> tuple[Self, Self]:
        # Counting only the places that are left keeps the folds of a fold even.
        places = np.unique(self.place[self.both])
        held = np.isin(self.place, places[index::count])
        return self.where(~held), self.where(held)

    def _thinned(self, share: float) -> Self:
        """This share of each unit's rows, and at least one. They are in random order already."""
        both = self.both
        order = np.argsort(self.whole.unit[both], kind="stable")
        unit = self.whole.unit[both[order]]
        rank = np.arange(len(unit)) - np.searchsorted(unit, unit)
        kept = np.zeros(len(self.place), dtype=bool)
        kept[both[order]] = rank < np.maximum(np.floor(share * np.bincount(unit)), 1)[unit]
        return self.where(kept)
