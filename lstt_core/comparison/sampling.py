"""Seeded choices of rows: subsamples and folds."""

from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.base.splits import Splits


@dataclass(frozen=True, eq=False)
class Rows:
    """Pooled row numbers of each table, in random order, so that any slice is a random sample."""

    a: IntArray
    b: IntArray

    @classmethod
    def shuffled(cls, seed: int, m: int, n: int) -> "Rows":
        order = Splits(seed, m, n, [0]).orders()[0]
        return cls(order[:m], order[m:])

    def __len__(self) -> int:
        return len(self.a) + len(self.b)

    @property
    def both(self) -> IntArray:
        return np.concatenate([self.a, self.b])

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
