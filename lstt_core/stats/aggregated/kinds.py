"""The kinds of difference that cells find, and which of them carries a split's evidence."""

from collections.abc import Sequence

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.stats.aggregated.cells import Cells
from lstt_core.stats.aggregated.scoring import pooled_evidence

# From the plainest to the most general. A kind that is not listed comes last, under its own name.
KINDS = {
    "location": "location: one sample lies higher or lower",
    "spread": "spread: one sample is more scattered",
    "dependence": "dependence: the columns vary together in another way",
    "shape": "shape: the tails or the outline differ",
    "local": "a local bump: one sample gathers where the other does not",
    # Only the tabular test looks for these.
    "repeats": "repeats: one value recurs in one sample",
    "ends": "ends: the most extreme values belong to one sample",
    "misfit": "misfit: one sample has values that do not fit the rest of their row",
    "segment": "a segment: the rows that meet a short rule lean to one sample",
}
# General cells see plain differences too. So the plainest kind with this part of the most is named.
ENOUGH = 0.6
# A still plainer kind is mentioned beside it if it has this part.
NOTABLE = 1 / 3


def evidence_by_kind(cells: Sequence[Cells], evidence: Sequence[FloatArray]) -> dict[str, float]:
    """The log of each kind's part of the mean 1/p, from each block's (groups, cells) evidence."""
    kinds = np.concatenate([np.broadcast_to(c.kinds, c.weights.shape).ravel() for c in cells])
    weights = np.concatenate([block.weights.ravel() for block in cells])
    values = np.concatenate([block.ravel() for block in evidence])
    return {
        kind: float(pooled_evidence(values, weights * (kinds == kind) / weights.sum()))
        for kind in dict.fromkeys([*KINDS, *kinds.tolist()])
        if weights[kinds == kind].any()
    }


def leading_kind(evidence: dict[str, float], part: float = ENOUGH) -> str:
    most = max(evidence.values())
    return next(kind for kind in evidence if evidence[kind] >= most - (1 - part) * abs(most))


def in_words(evidence: dict[str, float]) -> str:
    kind, plainer = leading_kind(evidence), leading_kind(evidence, NOTABLE)
    also = "" if plainer == kind else f", and those of {plainer} {evidence[plainer]:.3g}"
    return (
        f"The evidence points to {KINDS.get(kind, kind)}. Tests of that kind alone give "
        f"{evidence[kind]:.3g}{also}."
    )
