"""When one column changes, those that it predicts fit their rows worse, through no fault."""

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray
from lstt_core.stats.aggregated.by_column import Clue
from lstt_core.stats.aggregated.pool import Pool

# A column explains another's misfit if it is correlated with that one by so much, and its own
# values give so much evidence, and this part of the misfit's.
RELATED = 0.2
CLEAR, PART = 4.0, 0.15


def without_echoes(
    pool: Pool, observed: FloatArray, clues: list[tuple[Clue, ...]]
) -> tuple[FloatArray, list[tuple[Clue, ...]]]:
    """The columns' observed evidence and clues, less the misfits that another column explains.

    The shuffles keep theirs, so this can only raise a column's p.
    """
    others = [tuple(clue for clue in found if clue.kind != "misfit") for found in clues]
    own = np.array([special.logsumexp([clue.evidence for clue in found]) for found in others])
    observed, clues = observed.copy(), list(clues)
    if own.max() < CLEAR:
        return observed, clues
    scores = pool.scores[:, pool.sample]
    for source, found in enumerate(clues):
        for misfit in (clue for clue in found if clue.kind == "misfit"):
            changed = (own[pool.sources] >= max(CLEAR, PART * misfit.evidence)) & (
                pool.sources != source
            )
            products = scores[pool.sources == source] @ scores[changed].T
            if (np.abs(products) > RELATED * len(pool.sample)).any():
                observed[source], clues[source] = own[source], others[source]
    return observed, clues
