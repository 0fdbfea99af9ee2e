"""The evidence for each table column by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.stats.aggregated.cells import Cells, Clue
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.scoring import pooled_evidence

# Added cells count this much in a column's own evidence, of which the views' part is smaller.
ADDED_SAY = 0.4
# A column explains another's misfit if it is correlated with that one by so much, and its own
# values give so much evidence, and this part of the misfit's.
RELATED = 0.2
CLEAR, PART = 4.0, 0.15
# Of related columns that misfit, one is to blame if it leads by so much, and by this part of its
# evidence. The lead is about the log of the odds that it is the one that changed.
LEAD, LEAD_PART = 3.0, 0.25


class ColumnEvidence:
    """Maps a scorer's evidence to (splits, table columns): the log of each one's mean 1/p.

    All columns are on about one scale. One that does not vary has the evidence 0.
    """

    def __init__(self, count: int, cells: Sequence[Cells]) -> None:
        self._blocks = cells
        own, added = np.zeros((2, count))
        for block in cells:
            if block.sources is not None:
                weights = _weights(block).sum(axis=1)
                np.add.at(added if block.clues else own, block.sources, weights)
        # Added cells go to the columns that promise most, which dividing by their own would undo.
        self._varies = own > 0
        self._log_weight = np.log(np.where(self._varies, own + added.mean(), 1.0))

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
    ) -> Iterator[tuple[Cells, IntArray, FloatArray]]:
        for block, values in zip(self._blocks, evidence, strict=True):
            if block.sources is not None:
                yield block, block.sources, pooled_evidence(values, _weights(block))


def _weights(block: Cells) -> FloatArray:
    return (ADDED_SAY if block.clues else 1.0) * block.weights


def without_echoes(
    pool: Pool, observed: FloatArray, clues: list[tuple[Clue, ...]]
) -> tuple[FloatArray, list[tuple[Clue, ...]], dict[int, int]]:
    """The columns' observed evidence and clues, less the misfits that may be another's doing.

    When one column changes, those that it predicts fit their rows worse, through no fault. The
    shuffles keep their misfits, so this can only raise a column's p. Where two columns misfit
    alike, the evidence belongs to the pair: the last result maps the stronger to its partner.
    """
    others = [tuple(clue for clue in found if clue.kind != "misfit") for found in clues]
    own = np.array([np.logaddexp.reduce([clue.evidence for clue in found]) for found in others])
    misfits = np.array(
        [next((c.evidence for c in found if c.kind == "misfit"), -np.inf) for found in clues]
    )
    observed, clues, shared = observed.copy(), list(clues), dict[int, int]()
    suspects = np.isfinite(misfits) | (own >= CLEAR)
    sources = pool.sources[suspects[pool.sources]]
    scores = pool.scores[np.ix_(suspects[pool.sources], pool.sample)]
    for source in np.flatnonzero(np.isfinite(misfits)).tolist():
        ties = np.abs(scores[sources == source] @ scores.T).max(axis=0) / len(pool.sample)
        related, misfit = sources[(ties > RELATED) & (sources != source)], misfits[source]
        if not len(related):
            continue
        clear = max(CLEAR, PART * misfit)
        if own[related].max() < clear:
            rival = int(related[misfits[related].argmax()])
            lead = misfit - misfits[rival]
            if own[source] >= clear or lead >= max(LEAD, LEAD_PART * misfit):
                continue
            if lead >= 0 and misfit > own[source]:
                shared[source] = rival
        observed[source], clues[source] = own[source], others[source]
    return observed, clues, shared
