"""The log of a weighted mean of 1/p over every cell of every view, and over short rules."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import ClassVar

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.lazy import cached_property
from lstt_core.base.work import Pace
from lstt_core.design.bundles import bundled
from lstt_core.design.splits import Splits
from lstt_core.permutation.statistic import Statistic
from lstt_core.samples.samples import Samples
from lstt_core.stats.aggregated.by_column import ColumnEvidence
from lstt_core.stats.aggregated.cells import Cells
from lstt_core.stats.aggregated.pool import FIT_ROWS, Pool
from lstt_core.stats.aggregated.rules import Best, RuleSearch
from lstt_core.stats.aggregated.scoring import Scorer, pooled_evidence
from lstt_core.stats.aggregated.views.clumps import clump_cells
from lstt_core.stats.aggregated.views.columns import column_cells, shift_cells
from lstt_core.stats.aggregated.views.dependence import dependence_cells
from lstt_core.stats.aggregated.views.extras import extra_cells
from lstt_core.stats.aggregated.views.joint import joint_cells
from lstt_core.stats.aggregated.views.surprise import surprise_cells
from lstt_core.stats.aggregated.views.values import value_cells
from lstt_core.stats.aggregated.weights import factor, weights

View = Callable[[Pool], Iterable[Cells]]

# The most label bits, and the most sums of features, that a batch holds.
BATCH_BITS = 2**30
BATCH_SUMS = 2**22
TIMED_SPLITS = 50


class AggregatedStatistic(Statistic):
    method = "aggregated"
    title = "Aggregated LSTT"
    statistic_name = "Evidence"
    function = "aggregated_lstt"
    meaning = "Evidence is the log of the average 1/p over many small tests."
    views: ClassVar[tuple[View, ...]] = (
        column_cells,
        extra_cells,
        dependence_cells,
        joint_cells,
        clump_cells,
    )
    # The weights of these, and of the rules that come with them, stand against 1 for the views.
    added: ClassVar[tuple[View, ...]] = ()

    def __init__(self, samples: Samples, seed: int) -> None:
        if bundles := bundled(samples.design, seed):
            samples = replace(samples, units=bundles)
        super().__init__(samples, seed)
        pool = Pool(samples, seed)
        cells = [block for view in self.views for block in view(pool)]
        unit = _weight(cells) * factor(pool, "added")
        cells += shift_cells(pool)
        for block in (block for view in self.added for block in view(pool)):
            block.weights = block.weights * unit
            cells.append(block)
        self.scorer = Scorer(pool, cells)
        self.columns = ColumnEvidence(len(samples.table), cells)
        # The cells' share of the statistic, and then those of the two lengths of rule.
        shares = np.array([_weight(cells), *(unit * own for own in weights("rules") if self.added)])
        self._shares = shares / (shares.sum() or 1.0)
        # Features that are computed anew for each batch call for large batches.
        wanted = 250 if self.scorer.keeps_features else 500
        room = min(
            BATCH_BITS // (len(bundles.rows_of) if bundles else pool.rows),
            BATCH_SUMS // max(self.scorer.size, 1),
        )
        self.batch_size = max(min(wanted, room), 1)
        if pool.rows > FIT_ROWS:
            moved = f", and shuffled in random bundles of {bundles.size:,}" if bundles else ""
            self.notes.append(
                f"Every row is used in the test{moved}. Its kernel bases were fitted on "
                f"{FIT_ROWS:,} random rows, drawn from the seed."
            )
        self.notes += self.rules.notes if self.added else []

    @cached_property
    def rules(self) -> RuleSearch:
        return RuleSearch(self.samples, self.seed)

    def __call__(self, splits: Splits) -> FloatArray:
        labels = splits.labels()
        found = self.rules(labels) if self.added else []
        return self.combined(self.scorer(labels), found, len(splits))

    def combined(self, evidence: list[FloatArray], found: list[Best], splits: int) -> FloatArray:
        """From the scorer's evidence and the rules found to one value for each split."""
        value = np.zeros(splits)
        if _weight(self.scorer.cells):
            weights = np.concatenate([block.weights.ravel() for block in self.scorer.cells])
            cells = np.hstack([values.reshape(splits, -1) for values in evidence])
            value = pooled_evidence(cells, weights / weights.sum())
        if not (self.added and found and self._shares.any()):
            return value
        return pooled_evidence(np.column_stack([value, self.rules.evidence(found)]), self._shares)

    def evidence_by_kind(self) -> dict[str, float]:
        cells, labels = self.scorer.cells, self.splits([0]).labels()
        if not _weight(cells):
            return {}
        kinds = np.concatenate([np.broadcast_to(c.kinds, c.weights.shape).ravel() for c in cells])
        weights = np.concatenate([block.weights.ravel() for block in cells]) / _weight(cells)
        values = np.concatenate([block.ravel() for block in self.scorer(labels)])
        parts = {}
        if self.added and (found := self.rules(labels)):
            weights = weights * self._shares[0]
            parts["segment"] = pooled_evidence(self.rules.evidence(found)[0], self._shares[1:])
        for kind in set(kinds[weights > 0].tolist()):
            parts[kind] = pooled_evidence(values, weights * (kinds == kind))
        return {kind: float(part) for kind, part in parts.items()}

    def seconds_per_batch(self) -> float | None:
        if self.scorer.keeps_features:
            return None
        pace = Pace()
        if self.added:
            labels = self.splits(range(TIMED_SPLITS)).labels()
            with pace.timing(TIMED_SPLITS):
                self.rules(labels)
        return self.scorer.seconds_for(self.batch_size) + pace.seconds_for(self.batch_size)


class TabularStatistic(AggregatedStatistic):
    """With views for the ways in which real tables break."""

    method = "tabular"
    title = "Tabular LSTT"
    function = "tabular_lstt"
    added = (value_cells, surprise_cells)


class ColumnsAlone(AggregatedStatistic):
    """What ranks the columns beside a test that has no cells of its own."""

    views = (column_cells, extra_cells)


def with_cells(statistic: Statistic) -> AggregatedStatistic:
    if isinstance(statistic, AggregatedStatistic):
        return statistic
    return ColumnsAlone(statistic.samples, statistic.seed)


def _weight(cells: Iterable[Cells]) -> float:
    return sum(float(block.weights.sum()) for block in cells)
