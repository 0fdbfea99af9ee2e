"""What the lesson says of a picture, worked out from the numbers in it. The text is Markdown."""

from lstt_core.base.arrays import FloatArray
from lstt_core.permutation.pvalue import pvalue_interval, threshold
from lstt_core.permutation.result import RunResult

# Errors within this factor of each other are a close race.
CLOSE = 1.25


def number(value: float, digits: int = 2) -> str:
    return f"{value:z,.{digits if abs(value) < 100 else 0}f}".replace("-", "−")


def on_contest(divided: float, direct: float, noise_columns: int) -> str:
    """Of the two estimates' distances from the true ratio, as they are printed."""
    better, worse = sorted(float(number(error).replace(",", "")) for error in (divided, direct))
    if worse <= CLOSE * better:
        outcome = "With these samples, the two are about equally good."
    else:
        loser = "Dividing" if divided > direct else "This time the direct fit"
        outcome = f"{loser} is **{number(worse / better, 1)} times** as far from the truth."
    if noise_columns and divided > direct:
        outcome += " Each new column adds empty space, and dividing fails where there are few rows."
    return (
        f"Distance from the true ratio: **{number(divided)}** by dividing, "
        f"**{number(direct)}** directly.  \n{outcome}"
    )


def on_level(result: RunResult, level: float) -> str:
    reached, shuffles = result.n_extreme, result.n_resamples
    limit = threshold(result.null_distribution, level)
    verdict = (
        "is above it, so **we reject the null hypothesis: P and Q differ**"
        if result.differs(level)
        else "is not above it, so **we do not reject: no difference was detected**"
    )
    return (
        f"{reached} of {shuffles} shuffles reached the observed PE, so "
        f"**p = ({reached} + 1) / ({shuffles} + 1) = {result.pvalue:g}**.  \n"
        f"At the level {level:g}, the threshold is {limit:.3g}. "
        f"The observed PE, {result.statistic:.3g}, {verdict}."
    )


def on_errors(pvalues: FloatArray, level: float) -> str:
    """`pvalues` is (trials, 2): with P equal to Q, and with P shifted."""
    trials, (alarms, found) = len(pvalues), (pvalues <= level).sum(axis=0)
    low, high = pvalue_interval(alarms, trials)
    fits = "That agrees with" if low <= level <= high else "By rare chance, that is far from"
    return (
        f"Type I errors: **{alarms} of {trials}**. {fits} the level {level:g}. "
        f"Type II errors: **{trials - found} of {trials}**.  \nA lower level gives fewer false "
        "alarms, but more misses. More rows give fewer misses, and no more false alarms."
    )


def on_widths(pvalues: FloatArray, level: float, difference: str) -> str:
    """`pvalues` is (trials, 3): with narrow bumps, with wide ones, and of the aggregated test."""
    narrow, wide, aggregated = (pvalues <= level).mean(axis=0)
    return (
        f"Narrow bumps find {difference} in {narrow:.0%} of the experiments, and wide ones in "
        f"{wide:.0%}. **The aggregated test finds it in {aggregated:.0%}**, and you did not "
        "have to choose a width."
    )
