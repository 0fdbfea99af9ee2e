"""What the lesson says of a picture, worked out from the numbers in it. The text is Markdown."""

import numpy as np
from scipy.signal import find_peaks

from lstt_core.base.arrays import FloatArray
from lstt_core.lesson.example import Fit, truth
from lstt_core.permutation.pvalue import pvalue_interval, threshold
from lstt_core.permutation.result import RunResult

# Judged by eye, as shares of the true hill's height.
PEAK = 0.075  # a peak that shows
FLAT = 0.4  # the rise of a curve that looks flat
LOW, HIGH = 0.85, 1.3  # the top of a curve that is as high as the hill
STRAY = 0.35  # the widest gap between a good fit and the hill
# Errors within this factor of each other are a close race.
CLOSE = 1.25


def number(value: float, digits: int = 2) -> str:
    return f"{value:z,.{digits if abs(value) < 100 else 0}f}".replace("-", "−")


def on_curve(curve: FloatArray) -> str:
    """How a fit along `AXIS` looks beside the true hill, and which slider mends it."""
    hill = truth()[2]
    top, height = curve.max(), hill.max()
    peaks = len(find_peaks(curve, prominence=PEAK * height)[0])
    reach = f"peaks at {number(top, 1)}, and the hill at {number(height, 1)}"
    if peaks > 1 and top > height:
        return (
            f"**Overfit.** The curve chases the luck of these rows, with {peaks} peaks for one "
            "hill. Widen the bumps or raise λ."
        )
    if peaks > 1:
        return f"**Too narrow.** The curve has {peaks} small peaks for one hill. Widen the bumps."
    if np.ptp(curve) < FLAT * height:
        return "**Underfit.** The penalty presses the curve almost flat. Lower λ."
    if curve[-1] > max(top / 2, top - (height - hill[-1]) / 2):
        return (
            "**Too wide.** The curve climbs the hill, but misses its far side, where rows are few. "
            "Narrow the bumps."
        )
    if top < LOW * height:
        return f"**Underfit.** The curve is too low: it {reach}. Lower λ."
    if top > HIGH * height:
        return f"**Overfit.** The curve shoots too high: it {reach}. Raise λ."
    if np.abs(curve - hill).max() > STRAY * height:
        return "**Nearly.** The curve has the hill's height, but not its shape. Try another σ or λ."
    return "**A good fit.** The curve follows the hill and ignores most of the noise."


def on_choice(chosen: Fit, own: Fit) -> str:
    lines = [
        f"{who} chose **σ = {fit.ratio.sigma:g}, λ = {fit.ratio.lam:g}**, which is "
        f"{number(fit.error)} from the true ratio."
        for who, fit in (("Cross-validation", chosen), ("You", own))
    ]
    ours, theirs = round(own.error, 2), round(chosen.error, 2)
    winner = "You win." if ours < theirs else "Cross-validation wins."
    outcome = "A tie." if ours == theirs else winner
    return f"{lines[0]}  \n{lines[1]} **{outcome}**"


def on_contest(divided: float, direct: float, noise_columns: int) -> str:
    """Of the two estimates' distances from the true ratio, as they are printed."""
    better, worse = sorted(float(number(error).replace(",", "")) for error in (divided, direct))
    if worse <= CLOSE * better:
        outcome = "With these samples it is a close race."
    else:
        loser = "Dividing" if divided > direct else "This time the direct fit"
        outcome = f"{loser} is **{number(worse / better, 1)} times** as far off."
    if noise_columns and divided > direct:
        outcome += " Each new column leaves more empty space, where dividing is at its worst."
    return (
        f"Distance from the true ratio: **{number(divided)}** by dividing, "
        f"**{number(direct)}** directly.  \n{outcome}"
    )


def on_level(result: RunResult, level: float) -> str:
    reached, shuffles = result.n_extreme, result.n_resamples
    limit = threshold(result.null_distribution, level)
    verdict = (
        "lies beyond it: **the samples differ by more than chance**"
        if result.differs(level)
        else "falls short of it: **no difference was detected**"
    )
    return (
        f"{reached} of {shuffles} shuffles reached the observed PE, so "
        f"**p = ({reached} + 1) / ({shuffles} + 1) = {result.pvalue:g}**.  \n"
        f"At the level {level:g} the threshold is {limit:.3g}. "
        f"The observed {result.statistic:.3g} {verdict}."
    )


def on_errors(pvalues: FloatArray, level: float) -> str:
    """`pvalues` is (trials, 2): with P equal to Q, and with P shifted."""
    trials, (alarms, found) = len(pvalues), (pvalues <= level).sum(axis=0)
    low, high = pvalue_interval(alarms, trials)
    fits = "within chance of" if low <= level <= high else "by rare luck far from"
    return (
        f"False alarms: **{alarms} of {trials}**, {fits} the level {level:g}. "
        f"Misses: **{trials - found} of {trials}**.  \nA lower level buys fewer false alarms with "
        "more misses. More rows cut the misses at no such price."
    )


def on_widths(pvalues: FloatArray, level: float, difference: str) -> str:
    """`pvalues` is (trials, 3): with narrow bumps, with wide ones, and of the aggregated test."""
    narrow, wide, aggregated = (pvalues <= level).mean(axis=0)
    return (
        f"Narrow bumps find {difference} in {narrow:.0%} of the experiments, and wide ones in "
        f"{wide:.0%}. **The aggregated test finds it in {aggregated:.0%}**, without being told "
        "which width to use."
    )
