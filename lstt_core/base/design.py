"""The design of two samples, which deals every shuffle, fold and subsample of their rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.base.seeds import random_rows
from lstt_core.base.splits import Splits


@dataclass(frozen=True)
class Design:
    """Which of the m + n pooled rows may be shuffled with which: any with any."""

    m: int
    n: int

    def splits(self, seed: int, indices: Sequence[int]) -> Splits:
        return Splits(seed, self.m, self.n, indices)

    def rows(self, seed: int) -> "Rows":
        """The observed samples, from which folds and subsamples are cut."""
        order = self.splits(seed, [0]).orders()[0]
        return Rows(order[: self.m], order[self.m :])

    def unlabelled(self, seed: int, count: int) -> IntArray:
        """At most `count` random rows, whatever their sample."""
        return random_rows(seed, self.m + self.n, count)


@dataclass(frozen=True, eq=False)
class Rows:
    """Pooled row numbers of each table, in random order, so that any slice is a random sample."""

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
    def effective(self) -> float:
        """The size of an evenly split pool that would measure a difference as precisely."""
        return 4 * len(self.a) * len(self.b) / len(self)

    def at_most(self, total: int) -> "Rows":
        """The larger table gives way first, because its rows tell less."""
        m = min(len(self.a), max(total // 2, total - len(self.b)))
        return Rows(self.a[:m], self.b[: total - m])

    def fold(self, index: int, count: int) -> tuple["Rows", "Rows"]:
        """The rows outside fold `index` of `count`, and those in it."""
        held = slice(index, None, count)
        rest = Rows(np.delete(self.a, held), np.delete(self.b, held))
        return rest, Rows(self.a[held], self.b[held])
