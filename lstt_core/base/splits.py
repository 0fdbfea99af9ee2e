"""Splits of the pooled rows into m and n. Split 0 is the observed one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.seeds import split_keys

_TOP_BIT = np.uint64(1 << 63)


@dataclass(frozen=True)
class Splits:
    """A batch of splits, built on demand as row orders or as labels."""

    seed: int
    m: int
    n: int
    indices: Sequence[int]

    def __len__(self) -> int:
        return len(self.indices)

    def orders(self) -> IntArray:
        """(splits, m + n) pooled row numbers: X's then Y's, each in random order."""
        return np.stack([np.argsort(keys) for keys in self._keys()])

    def labels(self) -> "Labels":
        """Which rows go to X, in one bit for each row and split."""
        last = self.m - 1
        bits = [np.packbits(keys <= np.partition(keys, last)[last]) for keys in self._keys()]
        return Labels(np.stack(bits), self.m + self.n)

    def _keys(self) -> Iterator[NDArray[np.uint64]]:
        for index in self.indices:
            keys = split_keys(self.seed, index, self.m + self.n)
            if index == 0:
                # Each row keeps its sample, but a sorted file loses its order.
                keys[: self.m] &= ~_TOP_BIT
                keys[self.m :] |= _TOP_BIT
            yield keys


@dataclass(frozen=True, eq=False)
class Labels:
    bits: NDArray[np.uint8]  # (splits, ceil(rows / 8))
    rows: int

    def of(self, rows: slice = slice(None)) -> FloatArray:
        """(splits, rows): 1 where the row goes to X, and 0 where it goes to Y."""
        start, stop, _ = rows.indices(self.rows)
        unpacked = np.unpackbits(self.bits[:, start // 8 : (stop + 7) // 8], axis=1)
        return unpacked[:, start % 8 : start % 8 + stop - start].astype(np.float64)
