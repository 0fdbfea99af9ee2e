"""The decision in plain words."""

from lstt_core.permutation.pvalue import too_few_shuffles
from lstt_core.permutation.result import RunResult

NOT_THE_SAME = "There may still be one that this test cannot see with these rows."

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


def verdict(result: RunResult, level: float, figures: bool = True) -> str:
    """One or two sentences. Not rejecting is never worded as "the same"."""
    aside = f" {p_and_level(result.pvalue, level)}" if figures else ""
    if result.design.objection:
        return f"No verdict. {result.design.objection}"
    if result.design.too_slow and not result.decides(level):
        return (
            "No verdict. The series moves so slowly that these rows cannot tell a change from its "
            "own wandering. A longer stretch of time may."
        )
    if result.least_pvalue > level:
        return f"No verdict{aside}. {too_few_units(level, result.least_pvalue)}"
    if not result.decides(level):
        return f"No verdict yet{aside}. {too_few_shuffles(level, result.n_resamples)}"
    if result.differs(level):
        return f"The samples differ by more than chance would explain{aside}."
    return f"No difference was detected{aside}. {NOT_THE_SAME}"


def full_verdict(result: RunResult, level: float, figures: bool = True) -> str:
    """Under a study design, also what was shuffled."""
    shuffled = "" if result.design.is_unfit else result.design.shuffled
    return f"{verdict(result, level, figures)} {shuffled}".rstrip()


def p_and_level(pvalue: float, level: float) -> str:
    return f"(p = {format_pvalue(pvalue, level)}, level {level:g})"


def too_few_units(level: float, least: float) -> str:
    return (
        f"So few data can be shuffled in so few ways that p cannot fall below {least:.2g}, however "
        f"much they differ. The level {level:g} takes more data."
    )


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
