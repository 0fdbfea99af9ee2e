"""Scoring many cells for many splits, in one pass over the rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import Pace
from lstt_core.design.bundles import BundleSums
from lstt_core.design.splits import Labels
from lstt_core.stats.aggregated.cells import Cells
from lstt_core.stats.aggregated.pool import Pool

# Features are kept between batches while they are no more numbers than this.
KEPT_NUMBERS = 2**23


class Scorer:
    def __init__(self, pool: Pool, cells: Sequence[Cells]) -> None:
        self.pool, self.cells = pool, list(cells)
        self._bounds = np.cumsum([0] + [block.size for block in cells])
        self.size = int(self._bounds[-1])
        self.keeps_features = self.size * pool.rows <= KEPT_NUMBERS or bool(pool.bundles)
        self._kept: dict[int, FloatArray] = {}
        self._bundled: BundleSums | None = None
        if self.cells and pool.bundles:
            self._bundled = BundleSums(pool.bundles, np.vstack([one.bundled() for one in cells]))
        if self.cells and (pilots := pool.design.pilots(pool.seed)):
            self._calibrate(pilots.labels())

    def __call__(self, labels: Labels) -> list[FloatArray]:
        """The evidence, (splits, groups, cells), of each block of cells."""
        if not self.cells:
            return []
        sums, totals = self._sums(labels)
        return [block.evidence(sums[:, own], totals[own]) for block, own in self._blocks()]

    def _blocks(self) -> Iterator[tuple[Cells, slice]]:
        return zip(self.cells, map(slice, self._bounds, self._bounds[1:]), strict=True)

    def _sums(self, labels: Labels) -> tuple[FloatArray, FloatArray]:
        """Σ f·s for each split, with labels s of mean 0 and variance 1; and Σ f."""
        if self._bundled:
            sums, totals = self._bundled(labels), self._bundled.totals
        else:
            sums, totals = np.zeros((len(labels.bits), self.size)), np.zeros(self.size)
            for rows in self.pool.chunks(self.size):
                features = self._features(rows)
                sums += labels.centred(rows) @ features.T
                totals += features.sum(axis=1)
        return sums / np.sqrt(labels.squares / self.pool.rows), totals

    def _calibrate(self, pilots: Labels) -> None:
        """Free moments would let the wrong cells dominate. A constant cell loses its weight."""
        sums, _ = self._sums(pilots)
        for block, own in self._blocks():
            block.calibrate(sums[:, own])
            block.weights = block.weights * block.alive

    def seconds_for(self, splits: int) -> float:
        """The time of one pass for this many splits, scaled up from that of its first rows."""
        rows = next(self.pool.chunks(self.size))
        with Pace().timing() as pace:
            features = self._features(rows)
            np.ones((splits, features.shape[1])) @ features.T
        return pace.seconds_for(self.pool.rows / features.shape[1])

    def _features(self, rows: slice) -> FloatArray:
        if rows.start in self._kept:
            return self._kept[rows.start]
        features = np.concatenate([block.features(rows) for block in self.cells])
        if self.keeps_features:
            self._kept[rows.start] = features
        return features


def pooled_evidence(evidence: FloatArray, weights: FloatArray) -> FloatArray:
    """log Σ weight/p over the last axis; −∞ where no cell has weight."""
    with np.errstate(divide="ignore"):
        terms = evidence + np.log(weights)
        top = np.maximum(terms.max(axis=-1), -1e300)
        return np.asarray(top + np.log(np.exp(terms - top[..., None]).sum(axis=-1)))
