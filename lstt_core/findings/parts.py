"""Which of a column's parts and extras to tell. The shuffles have decided whether it differs."""

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.design.free import Design
from lstt_core.findings.by_design import Parts, balanced
from lstt_core.numerics.scaling import midranks
from lstt_core.samples.variables import Extras, TypedColumn, Variable

SHOWN_MARKS = 8
# A part is clear if its χ² passes by this much what the best of so many reaches by chance.
CLEAR = 4.0
BLOCK_ROWS = 4096


def leading_parts(column: TypedColumn, design: Design) -> tuple[Variable, Parts | None]:
    """The part that moved most, and what to draw with it, if it is one of many alike."""
    first, extras = column.parts[0], column.extras
    if len(column.parts) == 1 and not extras:
        return first, None
    own = [part for part in column.parts if not part.mark]
    scored = [(_clarity(part, design) - 2 * np.log(len(own)), part) for part in own]
    if extras:
        some = [extras.variable(j, first.name, first.m) for j in _promising(extras, design)]
        scored += [(_clarity(one, design) - 2 * np.log(len(extras.labels)), one) for one in some]
    scored.sort(key=lambda one: -round(one[0], 9))
    best, lead = scored[0]
    # Where cells are blank, their words and items are missed too.
    if _squared_score(first.presence().values, design) > max(best, 0):
        return first, None
    alike = [(score, part) for score, part in scored if bool(part.mark) == bool(lead.mark)]
    if not extras or bool(extras.mark) != bool(lead.mark) or len(alike) < 2:
        return lead, None
    most = SHOWN_MARKS if lead.mark else 2
    clear = int(sum(score >= CLEAR for score, _ in alike[:most]))
    # The best of the rest would look changed, by chance alone. The column's first parts stand by.
    moved = [part for _, part in alike[: max(clear, 1)]]
    usual = [part for part in column.parts if part.mark == lead.mark]
    shown = list({part.part: part for part in [*moved, *usual]}.values())[:most]
    if len(shown) < 2:
        return lead, None
    return lead, Parts(tuple(balanced(part, design) for part in shown), clear)


def _promising(extras: Extras, design: Design) -> list[int]:
    """A quick look at all of them, which allows for strata and pairs but not for clusters."""
    total = design.m + design.n
    weights = design.weights * np.where(np.arange(total) < design.m, -1, 1)
    gaps, sums, squares = np.zeros((3, len(extras.labels)))
    origin = extras.dense(slice(1))
    for start in range(0, total, BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        block = extras.dense(rows) - origin
        gaps += weights[rows] @ block
        sums += block.sum(axis=0)
        squares += np.einsum("ij,ij->j", block, block)
    scores = gaps**2 / np.maximum(squares - sums**2 / total, 1e-300)
    return list(np.argsort(-scores, kind="stable")[:SHOWN_MARKS])


def _clarity(part: Variable, design: Design) -> float:
    """The χ² of its clearest simple change, less what choosing among those would give."""
    if part.levels is not None:
        looks = [values for _, values in part.quantities()]
    else:
        ranks, known = part.values.copy(), ~np.isnan(part.values)
        ranks[known] = midranks(ranks[known, None])[:, 0]
        looks = [ranks, np.abs(ranks - 0.5)]
    return max(_squared_score(values, design) for values in looks) - 2 * float(np.log(len(looks)))


def _squared_score(values: FloatArray, design: Design) -> float:
    """A rare word that one table lacks has no variance there, so the pooled one sets a limit."""
    contrast, variance = design.contrast(values), np.nanvar(design.residualise(values))
    if not variance > 0:
        return 0.0
    pooled = np.nan_to_num(contrast.difference) ** 2 / (variance * (design.weights**2).sum() * 4)
    return float(min(contrast.score**2, pooled) if contrast.error > 0 else pooled)
