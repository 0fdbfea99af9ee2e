"""The decision in plain words."""

import math

from lstt_core.permutation.pvalue import rejection_rank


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
