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


def verdict(pvalue: float, level: float, n_resamples: int, figures: bool = True) -> str:
    """One or two sentences. Not rejecting is never worded as "the same"."""
    aside = f" (p = {format_pvalue(pvalue, level)}, level {level:g})" if figures else ""
    if rejection_rank(level, n_resamples) == 0:
        return f"No verdict yet{aside}. {too_few_shuffles(level, n_resamples)}"
    if pvalue <= level:
        return f"The samples differ by more than chance would explain{aside}."
    return (
        f"No difference was detected{aside}. "
        "There may still be one that this test cannot see with these rows."
    )


def too_few_shuffles(level: float, n_resamples: int) -> str:
    shuffles = "1 shuffle" if n_resamples == 1 else f"{n_resamples:,} shuffles"
    return (
        f"With {shuffles}, p can never reach the level {level:g}: "
        f"that takes at least {math.ceil(1 / level) - 1:,}."
    )


def resolution_notes(n_extreme: int, n_resamples: int, level: float = 0.05) -> list[str]:
    """What the number of shuffles means for this p."""
    notes = []
    if n_resamples and n_extreme == 0:
        notes.append(
            f"No shuffle reached the observed value, so p is the smallest possible with "
            f"{n_resamples:,} of them. More shuffles could make it smaller."
        )
    if rejection_rank(level, n_resamples) == 0:
        notes.append(too_few_shuffles(level, n_resamples))
    return notes
