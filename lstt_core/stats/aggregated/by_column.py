"""The aggregated test's evidence for each table column by itself."""

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.samples import Samples
from lstt_core.base.splits import Splits
from lstt_core.stats.aggregated.columns import column_cells
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.scoring import Scorer, pooled_evidence


class ColumnEvidence:
    """Maps splits to (splits, table columns): the log of the mean 1/p over each column's cells.

    All columns are on about one scale. One that does not vary has the evidence 0.
    """

    def __init__(self, samples: Samples, seed: int) -> None:
        pool = Pool(samples, seed)
        blocks = list(column_cells(pool))
        self.scorer = Scorer(pool, [cells for _, cells in blocks])
        self._sources = [pool.sources[columns] for columns, _ in blocks]
        self._count = max(samples.sources or range(samples.d)) + 1

    def __call__(self, splits: Splits) -> FloatArray:
        total = np.full((self._count, len(splits)), -np.inf)
        weight = np.zeros(self._count)
        for sources, cells, evidence in zip(
            self._sources, self.scorer.cells, self.scorer(splits), strict=True
        ):
            np.logaddexp.at(total, sources, pooled_evidence(evidence, cells.weights).T)
            np.add.at(weight, sources, cells.weights.sum(axis=1))
        varies = weight > 0
        return np.where(varies, total.T - np.log(np.where(varies, weight, 1.0)), 0.0)
