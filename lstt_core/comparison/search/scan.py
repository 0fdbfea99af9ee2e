"""One pass over a batch of splits, for the columns, the pairs, the rules and the joint test."""

import time
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.comparison.search.pairs import PairEvidence
from lstt_core.samples.samples import Samples
from lstt_core.stats.aggregated.cells import Clue
from lstt_core.stats.aggregated.statistic import AggregatedStatistic, ColumnsAlone


@dataclass(frozen=True, eq=False)
class Scanned:
    """Each array has a row for each split."""

    joint: FloatArray | None
    columns: FloatArray
    pairs: FloatArray  # the listed ones
    unlisted: FloatArray | None  # the most among the other pairs
    rules: FloatArray  # the strongest rule's score
    clues: list[tuple[Clue, ...]]  # for each column, if the first split is the observed one
    seconds: FloatArray  # spent on the cells, the pairs and the rules


class Scan:
    """With `joint`, that test's cells and sums serve the columns too. Workers get a copy."""

    def __init__(
        self, samples: Samples, seed: int, pairs: PairEvidence, joint: AggregatedStatistic | None
    ) -> None:
        self._design, self._seed, self._joint, self.pairs = samples.design, seed, joint, pairs
        self.cells = joint or ColumnsAlone(samples, seed)
        self.columns, self.rules = self.cells.columns, self.cells.rules

    def __call__(self, indices: range) -> Scanned:
        clock = [time.perf_counter()]
        labels = self._design.splits(self._seed, indices).labels()
        evidence = self.cells.scorer(labels)
        clock.append(time.perf_counter())
        pairs, unlisted = self.pairs.null(indices, labels)
        clock.append(time.perf_counter())
        found = self.rules(labels)
        clock.append(time.perf_counter())
        joint = self._joint and self._joint.combined(evidence, found, len(indices))
        return Scanned(
            joint,
            self.columns(evidence, len(indices)),
            pairs,
            unlisted,
            self.rules.strongest(found),
            self.columns.clues(evidence) if indices[0] == 0 else [],
            np.diff(clock),
        )
