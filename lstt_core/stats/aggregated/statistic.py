"""The aggregated statistic: the log of a weighted mean of 1/p over every cell of every view."""

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.samples import Samples
from lstt_core.base.splits import Splits
from lstt_core.permutation.statistic import Statistic
from lstt_core.stats.aggregated.by_column import Block, ColumnEvidence, column_blocks
from lstt_core.stats.aggregated.clusters import cluster_cells
from lstt_core.stats.aggregated.dependence import dependence_cells
from lstt_core.stats.aggregated.joint import joint_cells
from lstt_core.stats.aggregated.kinds import evidence_by_kind, in_words
from lstt_core.stats.aggregated.pool import FIT_ROWS, Pool
from lstt_core.stats.aggregated.scoring import pooled_evidence

# The most label bits, and the most sums of features, that a batch holds.
BATCH_BITS = 2**30
BATCH_SUMS = 2**22


class AggregatedStatistic(Statistic):
    method = "aggregated"
    title = "Aggregated LSTT"
    statistic_name = "Evidence"
    function = "aggregated_lstt"
    meaning = "Evidence is the log of the average 1/p over many small tests."

    def __init__(self, samples: Samples, seed: int) -> None:
        super().__init__(samples, seed)
        pool = Pool(samples, seed)
        self.columns = ColumnEvidence(samples, pool, self._blocks(pool))
        self.scorer = self.columns.scorer
        # Features that are computed anew for each batch call for large batches.
        wanted = 250 if self.scorer.keeps_features else 500
        room = min(BATCH_BITS // pool.rows, BATCH_SUMS // max(self.scorer.size, 1))
        self.batch_size = max(min(wanted, room), 1)
        if pool.rows > FIT_ROWS:
            self.notes.append(
                f"Every row is used in the test. Its kernel bases were fitted on {FIT_ROWS:,} "
                "random rows, drawn from the seed."
            )

    def __call__(self, splits: Splits) -> FloatArray:
        return self.pooled(self.scorer(splits.labels()), len(splits))

    def pooled(self, evidence: list[FloatArray], splits: int) -> FloatArray:
        """From the scorer's evidence to one value for each split."""
        if not any(block.weights.any() for block in self.scorer.cells):
            return np.zeros(splits)
        weights = np.concatenate([block.weights.ravel() for block in self.scorer.cells])
        cells = np.hstack([values.reshape(splits, -1) for values in evidence])
        return pooled_evidence(cells, weights / weights.sum())

    def evidence_by_kind(self) -> dict[str, float]:
        """What each kind of cell adds to the observed value, which is log Σ exp of these."""
        if not any(block.weights.any() for block in self.scorer.cells):
            return {}
        return evidence_by_kind(self.scorer.cells, self.scorer(self.splits([0]).labels()))

    def reason(self) -> str:
        return in_words(evidence) if (evidence := self.evidence_by_kind()) else ""

    def seconds_per_batch(self) -> float | None:
        return None if self.scorer.keeps_features else self.scorer.seconds_for(self.batch_size)

    def _blocks(self, pool: Pool) -> list[Block]:
        joint = *dependence_cells(pool), *joint_cells(pool), *cluster_cells(pool)
        return [*column_blocks(pool), *map(Block, joint)]
