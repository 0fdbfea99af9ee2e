"""The tabular statistic: the log of a weighted mean of 1/p over all cells and all rules."""

from dataclasses import replace

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.pace import Pace
from lstt_core.base.samples import Samples
from lstt_core.base.splits import Splits
from lstt_core.stats.aggregated.by_column import Block
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.scoring import pooled_evidence
from lstt_core.stats.aggregated.statistic import AggregatedStatistic
from lstt_core.stats.tabular.rules import Best, RuleSearch
from lstt_core.stats.tabular.surprise import surprise_cells
from lstt_core.stats.tabular.values import value_cells
from lstt_core.stats.tabular.weights import COLUMN_SAY, DESIGN_FACTOR, WEIGHTS

TIMED_SPLITS = 50


class TabularStatistic(AggregatedStatistic):
    method = "tabular"
    title = "Tabular LSTT"
    function = "tabular_lstt"

    def __init__(self, samples: Samples, seed: int) -> None:
        super().__init__(samples, seed)
        self.rules = RuleSearch(samples, seed)
        self.notes += self.rules.notes
        # The cells' share of the statistic, and then those of the two lengths of rule.
        cells = sum(float(block.weights.sum()) for block in self.scorer.cells)
        weights = np.array([cells, *(self._unit * own for own in WEIGHTS["rules"].values())])
        self._shares = weights / (weights.sum() or 1.0)

    def __call__(self, splits: Splits) -> FloatArray:
        labels = splits.labels()
        return self.with_rules(self.pooled(self.scorer(labels), len(splits)), self.rules(labels))

    def with_rules(self, cells: FloatArray, found: list[Best]) -> FloatArray:
        if not found or not self._shares.any():
            return cells
        return pooled_evidence(np.column_stack([cells, self.rules.evidence(found)]), self._shares)

    def evidence_by_kind(self) -> dict[str, float]:
        kinds, found = super().evidence_by_kind(), self.rules(self.splits([0]).labels())
        if not kinds or not found:
            return kinds
        rules = pooled_evidence(self.rules.evidence(found)[0], self._shares[1:])
        cells = float(np.log(self._shares[0]))
        return {kind: value + cells for kind, value in kinds.items()} | {"segment": float(rules)}

    def seconds_per_batch(self) -> float | None:
        if (cells := super().seconds_per_batch()) is None:
            return None
        labels = self.splits(range(TIMED_SPLITS)).labels()
        with Pace().timing(TIMED_SPLITS) as pace:
            self.rules(labels)
        return cells + pace.seconds_for(self.batch_size)

    def _blocks(self, pool: Pool) -> list[Block]:
        blocks = super()._blocks(pool)
        self._unit = sum(float(block.cells.weights.sum()) for block in blocks)
        self._unit *= 1.0 if pool.design.is_free else DESIGN_FACTOR
        for block in (*value_cells(self.samples, pool), *surprise_cells(pool)):
            block.cells.weights = block.cells.weights * self._unit
            blocks.append(replace(block, say=COLUMN_SAY))
        return blocks
