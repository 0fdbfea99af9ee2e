"""The evidence for each table column by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.samples import Samples
from lstt_core.stats.aggregated.cells import Cells
from lstt_core.stats.aggregated.columns import column_cells
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.scoring import Scorer, pooled_evidence


@dataclass(frozen=True)
class Clue:
    """What a group of cells looks at in a column, and its part of the column's observed evidence.

    `kind` is "distribution" for the aggregated test's cells. The tabular test adds "repeated" (the
    rows that hold `value`), "high" and "low" (those from `value` up, or down), and "misfit" (how
    far a value is from what the rest of its row predicts).
    """

    kind: str
    value: float | None = None
    evidence: float = 0.0


@dataclass(frozen=True, eq=False)
class Block:
    """If the groups of these cells look at single columns, each has its table column."""

    cells: Cells
    sources: IntArray | None = None
    clues: tuple[Clue, ...] = ()  # one for each group, unless they look at the distribution
    # This multiplies the cells' weights in a column's own evidence.
    say: float = 1.0


def column_blocks(pool: Pool) -> Iterator[Block]:
    return (Block(cells, pool.sources[columns]) for columns, cells in column_cells(pool))


class ColumnEvidence:
    """Maps `scorer`'s evidence to (splits, table columns): the log of each one's mean 1/p.

    All columns are on about one scale. One that does not vary has the evidence 0.
    """

    def __init__(self, samples: Samples, pool: Pool, blocks: Sequence[Block]) -> None:
        self.scorer, self._blocks = Scorer(pool, [block.cells for block in blocks]), blocks
        count = max(samples.sources or range(samples.d)) + 1
        own, added = np.zeros((2, count))
        for block in blocks:
            if block.sources is not None:
                weights = block.say * block.cells.weights.sum(axis=1)
                np.add.at(added if block.clues else own, block.sources, weights)
        # Added cells go to the columns that promise most, which dividing by their own would undo.
        self._varies = own > 0
        self._log_weight = np.log(np.where(self._varies, own + added.mean(), 1.0))

    @classmethod
    def alone(cls, samples: Samples, seed: int) -> "ColumnEvidence":
        """The aggregated test's view of each column, without its other cells."""
        pool = Pool(samples, seed)
        return cls(samples, pool, list(column_blocks(pool)))

    def __call__(self, evidence: Sequence[FloatArray], splits: int) -> FloatArray:
        total = np.full((len(self._varies), splits), -np.inf)
        for _, sources, groups in self._groups(evidence):
            np.logaddexp.at(total, sources, groups.T)
        return np.where(self._varies, total.T - self._log_weight, 0.0)

    def clues(self, evidence: Sequence[FloatArray]) -> list[tuple[Clue, ...]]:
        """For each column, the first split's best clue of each kind, the strongest first."""
        plain = np.full(len(self._varies), -np.inf)
        found: list[list[Clue]] = [[] for _ in plain]
        for block, sources, groups in self._groups([values[:1] for values in evidence]):
            parts = groups[0] - self._log_weight[sources]
            if not block.clues:
                np.logaddexp.at(plain, sources, parts)
            for clue, source, part in zip(block.clues, sources, parts, strict=False):
                found[source].append(replace(clue, evidence=float(part)))
        best = []
        for clues, part in zip(found, plain, strict=True):
            kinds: dict[str, Clue] = {}
            every = [Clue("distribution", evidence=float(part)), *clues]
            for clue in sorted(every, key=lambda clue: -clue.evidence):
                kinds.setdefault(clue.kind, clue)
            best.append(tuple(kinds.values()))
        return best

    def _groups(
        self, evidence: Sequence[FloatArray]
    ) -> Iterator[tuple[Block, IntArray, FloatArray]]:
        for block, values in zip(self._blocks, evidence, strict=True):
            if block.sources is not None:
                yield block, block.sources, pooled_evidence(values, block.say * block.cells.weights)
