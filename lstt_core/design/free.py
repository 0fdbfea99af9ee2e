"""The design of two samples, which deals every shuffle, fold and subsample of their rows.

This is the free design, in which any row may change places with any other. The others answer the
same questions, so that nobody has to ask which design it is.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.design.contrast import Contrast, contrast, welch
from lstt_core.design.splits import Splits
from lstt_core.numerics.seeds import random_rows

MIN_ROWS = 2
# Beyond so many, free rows take the quicker ways.
MANY_ROWS = 10_000


@dataclass(frozen=True)
class Account:
    """What a result tells of its design. It is all empty for the free one."""

    parts: tuple[str, ...] = ()  # the roles in use
    shuffled: str = ""  # one sentence
    notes: tuple[str, ...] = ()
    settings: tuple[tuple[str, Any], ...] = ()  # the keywords that ask for this design
    block_length: int | None = None
    stub: bool = False  # one series is so short that it forced tiny blocks on the other
    too_slow: bool = False  # a series whose blocks are not alike, so that their p means nothing
    objection: str = ""  # why this design can give no verdict
    subgroups: tuple[str, ...] = ()  # the names of the strata, if they have any

    @property
    def is_unfit(self) -> bool:
        """Whether its shuffles and its standard errors mean nothing."""
        return self.too_slow or bool(self.objection)

    def to_dict(self) -> dict[str, Any]:
        return {
            "parts": list(self.parts),
            "shuffled": self.shuffled,
            "block_length": self.block_length,
        }


@dataclass(frozen=True, eq=False)
class Subgroups:
    """The groups inside which a design compares the rows."""

    codes: IntArray  # (rows,)
    is_swap: BoolArray  # for each group, whether it has just one unit of each sample
    of_rows: bool  # whether single rows are shuffled in them, and not clusters
    names: tuple[str, ...]  # of the groups, if they have any
    by: Sequence[Any]  # the columns that make them

    def largest(self) -> IntArray:
        return np.argsort(-np.bincount(self.codes), kind="stable")


@dataclass(frozen=True, eq=False)
class Clock:
    """Of a series that remembers too long for its blocks, though not for a model of its memory."""

    step: IntArray  # (rows,)
    cycle: int  # in steps, or 0


class Design:
    account = Account()
    cases: IntArray | None = None  # that each row stands for, unless that is one
    clock: Clock | None = None
    is_free: ClassVar[bool] = True
    noun: ClassVar[str] = "row"  # for what moves as one
    assumes: ClassVar[str] = (
        "independent rows. If they came in pairs, in clusters or one after another in time, say "
        "so, or p can be wrong"
    )

    def __init__(self, m: int, n: int) -> None:
        self.m, self.n = m, n
        self.sizes = m, n  # in cases, where a row stands for many

    def splits(self, seed: int, indices: Sequence[int]) -> Splits:
        return Splits(seed, self.m, self.n, indices)

    def pilots(self, seed: int) -> Splits | None:
        """Shuffles that no run counts, to learn null moments from where no formula gives them."""
        return None

    @property
    def label_skew(self) -> float:
        """γ, with which the labels s, scaled to mean 0 and variance 1, have s² = 1 + γs."""
        return float((self.n - self.m) / np.sqrt(self.m * self.n))

    def rows(self, seed: int, index: int = 0) -> "Rows":
        """The two samples of a split, from which folds and subsamples are cut."""
        order = self.splits(seed, [index]).orders()[0]
        return Rows(order[: self.m], order[self.m :])

    def trial(
        self, seed: int, mixed: bool, sizes: tuple[int, int], share: Callable[[int], int]
    ) -> "Rows":
        """Two smaller samples for a study, of these sizes, or else of `share` of the units.

        If `mixed`, they are drawn so that they cannot differ.
        """
        order, (m, n) = self.unlabelled(seed, self.m + self.n), sizes
        if mixed:
            return Rows(order[:m], order[m : m + n])
        return Rows(order[order < self.m][:m], order[order >= self.m][:n])

    def unlabelled(self, seed: int, count: int) -> IntArray:
        """At most `count` random rows, whatever their sample."""
        return random_rows(seed, self.m + self.n, count)

    def whole_units(self, seed: int, count: int) -> IntArray:
        """The rows of random units, at most `count`."""
        return self.unlabelled(seed, count)

    def some_rows(self, seed: int, count: int) -> IntArray:
        """About `count` random rows in their order, whatever their sample."""
        return np.sort(self.unlabelled(seed, count))

    @property
    def subgroups(self) -> Subgroups | None:
        return None

    @property
    def crude(self) -> "Design | None":
        """The design that holds nothing fixed, if this one does."""
        return None

    @property
    def weights(self) -> FloatArray:
        """Of the pooled rows. A subgroup counts by how well it can compare the two samples."""
        in_x = 1.0 * (np.arange(self.m + self.n) < self.m)
        weights = np.abs(self.residualise(in_x - in_x.mean()))
        return weights / weights.sum()

    def residualise(self, values: FloatArray) -> FloatArray:
        """(rows, …) less what the design holds fixed. A missing value stays so."""
        return values

    def contrast(self, values: FloatArray) -> Contrast:
        rows = np.arange(self.m + self.n)
        if len(rows) > MANY_ROWS:
            return welch(values, self.m)
        return contrast(values, rows >= self.m, np.zeros_like(rows), rows, rows < 0)

    def steps(self, values: FloatArray) -> FloatArray | None:
        """B's mean less A's in each swap, if the design is mostly swaps."""
        return None

    def unit_means(self, values: FloatArray) -> tuple[FloatArray, FloatArray] | None:
        """Those of each sample's units, if it is units that move and not rows."""
        return None

    def ties(self, rows: IntArray) -> dict[str, IntArray]:
        """These rows' "unit", "swap" and "stratum", or −1 for none; nothing for free rows."""
        return {}

    @property
    def fewest_rows(self) -> tuple[int, int]:
        """The fewest rows that any split gives to X, and to Y."""
        return self.m, self.n

    @property
    def most_folds(self) -> int:
        """How many folds can each hold a part of both samples."""
        return min(self.m, self.n)

    @property
    def least_pvalue(self) -> float:
        """The smallest p that endless shuffling could give, whatever the values."""
        return least_pvalue(np.array([self.m]), np.array([self.n]))


def least_pvalue(in_x: IntArray, in_y: IntArray) -> float:
    """From each stratum's units in X and in Y. A split's mirror image differs just as much."""
    ways = special.gammaln(in_x + in_y + 1) - special.gammaln(in_x + 1) - special.gammaln(in_y + 1)
    mirrors = 2 if (in_x == in_y).all() else 1
    # Beyond e³⁰ ways, the number of shuffles is what limits p.
    return min(mirrors / round(math.exp(ways.sum())), 1.0) if ways.sum() < 30 else 0.0


@dataclass(frozen=True, eq=False)
class Rows:
    """Pooled row numbers of each sample, in random order."""

    a: IntArray
    b: IntArray

    def __len__(self) -> int:
        return len(self.a) + len(self.b)

    @property
    def both(self) -> IntArray:
        return np.concatenate([self.a, self.b])

    @property
    def design(self) -> Design:
        """The design of these rows alone, in the order of `both`."""
        return Design(len(self.a), len(self.b))

    @property
    def groups(self) -> IntArray:
        """For each row of `both`, a number from 0 that it shares with the rows it depends on."""
        return np.arange(len(self))

    @property
    def weights(self) -> FloatArray:
        """For each row of `both`. Each sample's sum to ½, and match the other's in each stratum."""
        return np.repeat([0.5 / len(self.a), 0.5 / len(self.b)], [len(self.a), len(self.b)])

    @property
    def effective(self) -> float:
        """The size of an evenly split pool that would measure a difference as precisely."""
        return 4 * len(self.a) * len(self.b) / len(self)

    def where(self, kept: BoolArray) -> Self:
        """`kept` has one entry for each pooled row."""
        return replace(self, a=self.a[kept[self.a]], b=self.b[kept[self.b]])

    def sorted(self) -> Self:
        """If these are all the rows, their design then gives the shuffles of the whole."""
        return replace(self, a=np.sort(self.a), b=np.sort(self.b))

    def at_most(self, total: int) -> Self:
        """The larger sample gives way first, because its rows tell less."""
        m = min(len(self.a), max(total // 2, total - len(self.b)))
        return replace(self, a=self.a[:m], b=self.b[: total - m])

    def fold(self, index: int, count: int) -> tuple[Self, Self]:
        """The rows outside fold `index` of `count`, and those in it."""
        held = slice(index, None, count)
        rest = replace(self, a=np.delete(self.a, held), b=np.delete(self.b, held))
        return rest, replace(self, a=self.a[held], b=self.b[held])
