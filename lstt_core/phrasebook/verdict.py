"""The decision in plain words."""

import math

from lstt_core.permutation.pvalue import rejection_rank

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


def format_pvalue(pvalue: float, level: float | None = None) -> str:
    """Three significant digits, or more where those would put p on the wrong side of the level."""
    for digits in range(3, 18):
        text = f"{pvalue:.{digits}g}"
        if level is None or (float(text) <= level) == (pvalue <= level):
            break
    return text


def verdict(
    pvalue: float, level: float, n_resamples: int, figures: bool = True, least: float = 0.0
) -> str:
    """One or two sentences. Not rejecting is never worded as "the same"."""
    aside = f" (p = {format_pvalue(pvalue, level)}, level {level:g})" if figures else ""
    if least > level:
        return f"No verdict{aside}. {too_few_units(level, least)}"
    if rejection_rank(level, n_resamples) == 0:
        return f"No verdict yet{aside}. {too_few_shuffles(level, n_resamples)}"
    if pvalue <= level:
        return f"The samples differ by more than chance would explain{aside}."
    return (
        f"No difference was detected{aside}. "
        "There may still be one that this test cannot see with these rows."
    )


def too_few_units(level: float, least: float) -> str:
    return (
        f"So few data can be shuffled in so few ways that p cannot fall below {least:.2g}, however "
        f"much they differ. The level {level:g} takes more data."
    )


def too_few_shuffles(level: float, n_resamples: int) -> str:
    shuffles = "1 shuffle" if n_resamples == 1 else f"{n_resamples:,} shuffles"
    return (
        f"With {shuffles}, p can never reach the level {level:g}: "
        f"that takes at least {math.ceil(1 / level) - 1:,}."
    )


def resolution_notes(
    n_extreme: int, n_resamples: int, least: float = 0.0, level: float = 0.05
) -> list[str]:
    """What the number of shuffles, and of distinct ones, means for this p."""
    notes = []
    if least > 1 / (n_resamples + 1):
        notes.append(
            f"These data allow few distinct shuffles, so endless shuffling gives no p below "
            f"{least:.2g}."
        )
    elif n_resamples and n_extreme == 0:
        notes.append(
            f"No shuffle reached the observed value, so p is the smallest possible with "
            f"{n_resamples:,} of them. More shuffles could make it smaller."
        )
    if rejection_rank(level, n_resamples) == 0:
        notes.append(too_few_shuffles(level, n_resamples))
    return notes


def leading_kind(evidence: dict[str, float], part: float = ENOUGH) -> str:
    most = max(evidence.values())
    plainest = (kind for kind in (*KINDS, *evidence) if kind in evidence)
    return next(kind for kind in plainest if evidence[kind] >= most - (1 - part) * abs(most))


def reason(evidence: dict[str, float]) -> str:
    """What kind of difference a statistic rests on, given its `evidence_by_kind`."""
    if not evidence:
        return ""
    kind, plainer = leading_kind(evidence), leading_kind(evidence, NOTABLE)
    also = "" if plainer == kind else f", and those of {plainer} {evidence[plainer]:.3g}"
    return (
        f"The evidence points to {KINDS.get(kind, kind)}. Tests of that kind alone give "
        f"{evidence[kind]:.3g}{also}."
    )
