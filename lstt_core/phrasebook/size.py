"""The size and the balance in words. Nothing here may claim an upper bound: none exists."""

import math
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.notes import Note
from lstt_core.base.wording import count, listing, quoted
from lstt_core.findings.by_design import Steps
from lstt_core.findings.size.balance import BALANCED, WEIGHTED, Balance, Weighting
from lstt_core.findings.size.crossfit import MIN_ROWS, Effect
from lstt_core.findings.size.model import MAX_RATIO
from lstt_core.findings.two_tables import Outcome
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.formats import Names
from lstt_core.samples.variables import SECONDS_A_DAY

# Each word's upper end. The first three are shifts of about 0.2, 0.5 and 0.8 standard deviations.
SIZES = {"tiny": 0.01, "small": 0.05, "moderate": 0.14, "large": 0.5, "very large": math.inf}
MEANING = (
    "The size says how well a row's values give away its table, from 0 (not at all) to 1 (always); "
    "it counts only what a model found, so the true size may be larger."
)
METHOD = (
    "Twice the relative Pearson divergence at β = ½, as far as ridge regression or boosted trees "
    "find it, scored on rows that were not used for fitting or tuning. “At least” is the lower end "
    "of its two-sided 95% sampling error"
)
COIN_TOSS = 0.505
SMDS = ("smd", *WEIGHTED[::-1])
# Weights that are worth less than this share of their rows balance by resting on a few.
FEW = 0.1


def estimate(effect: Effect | None) -> str:
    text = formats.size(effect.size) if effect else "–"
    return "about 0" if text == "0" else text


def at_least(effect: Effect) -> str:
    """The lower end, rounded down so that the words stay true; blank if it is 0."""
    steps = 100 if effect.low >= SIZES["tiny"] else 10_000
    low = math.floor(effect.low * steps) / steps
    return formats.size(low) if low else ""


def remark(effect: Effect | None) -> str:
    if effect is None:
        return "too few data to measure"
    least = at_least(effect)
    return f"{_word(effect)}; at least {least}" if least else "not clearly above 0"


def no_size(noun: str) -> str:
    """`noun` is what the design calls its units."""
    each = "" if noun == "pair" else " in each table"
    return f"The effect size and the ratio need at least {MIN_ROWS} {noun}s{each}."


def sentences(result: Outcome) -> list[str]:
    effect, design = result.effect, result.shuffling
    if effect is None:
        return [no_size(design.noun)]
    inside = " after adjusting" if result.plan.design.held else " inside the groups"
    inside, least = inside * bool(design.subgroups), at_least(effect)
    scale = f"{estimate(effect)} on a scale from 0 to 1"
    if least:
        said = [
            f"The difference found{inside} is {_word(effect)}: {scale}, and at least {least} "
            "after allowing for chance."
        ]
    elif result.differs:
        said = [
            f"The test sees a difference{inside}, but these rows do not show how large it is: "
            f"a model finds {scale}, which chance could explain."
        ]
    else:
        said = [
            f"A model finds{inside} a size of {scale}, which chance could explain. That does "
            "not rule out a difference."
        ]
    if least and effect.accuracy >= COIN_TOSS:
        said.append(
            "Given a row that it has not seen, a model names the right table "
            f"{formats.share(effect.accuracy)} of the time, where a coin toss gives 50%."
        )
    if result.differs and any(isinstance(one.detail, Steps) for one in result.findings):
        said.append(
            f"The size looks at one row at a time, so a clear change within {design.noun}s is "
            f"small here if the {design.noun}s differ much from each other."
        )
    return said


def _word(effect: Effect) -> str:
    return next(word for word, end in SIZES.items() if effect.size < end)


def value(line: Any, side: str) -> str:
    """A mean with its standard deviation, or a level's share. `line` is a row of the balance."""
    mean, sd = getattr(line, f"mean_{side}"), getattr(line, f"sd_{side}")
    if not pd.isna(line.level):
        return formats.share(mean, 1)
    if math.isnan(mean):
        return "–"
    if line.is_date:
        return f"{formats.date(mean)} ({formats.number(sd / SECONDS_A_DAY)} days)"
    spread = np.fmax(line.sd_a, line.sd_b)
    if not 1e-4 <= spread < 1e12:
        return f"{formats.number(mean, 6)} ({formats.number(sd)})"
    # The line's spread sets the decimals, so that both sides and a mean far from 0 get enough.
    places = max(2 - math.floor(math.log10(spread)), 0)
    return f"{mean:z,.{places}f} ({sd:,.{places}f})"


def smd_text(smd: float) -> str:
    return "–" if math.isnan(smd) else f"{smd:z.2f}".replace("inf", "∞")


def by_column(balance: Balance) -> pd.DataFrame:
    """A column with several lines lists them all, and takes the largest of each SMD."""
    lines = balance.lines
    names = pd.Index(lines["column"].unique(), name="column")
    table = pd.DataFrame(index=names)
    for side in "ab":
        texts = [
            value(line, side) if pd.isna(line.level) else f"{line.level}: {value(line, side)}"
            for line in lines.itertuples()
        ]
        table[side] = pd.Series(texts).groupby(lines["column"]).agg("; ".join)
    for key in SMDS:
        largest = lines[key].abs().fillna(-1).groupby(lines["column"]).idxmax()
        table[key] = lines[key][largest[names]].to_numpy()
    return table


def headers(names: Names) -> list[str]:
    """For the two tables' values, and the SMDS."""
    a, b = names
    return [a, b, "SMD", f"SMD with {b} weighted", f"SMD with {a} weighted"]


def table_key(balance: Balance, names: Names) -> str:
    text = (
        f"Means (standard deviations) and shares. The SMD is {names[1]} less {names[0]}, in "
        f"standard deviations; up to {BALANCED:g} either way usually counts as balanced."
    )
    text += " Before weighting, both tables get the same mix of groups." * balance.within
    if sides := [
        f"the {count(side.rows, 'row')} of {name} are worth {side.effective_rows:,.0f}"
        for side, name in zip(balance.sides, names, strict=False)
    ]:
        text += " The weights are tuned to match these means."
        text += f" Once weighted, {listing(sides[::-1])} (the effective sample size)."
    return text


def warnings(balance: Balance, names: Names) -> list[Note]:
    """One for each table whose weights are clipped, very uneven or fail to balance, B's first."""
    found = map(_warning, balance.sides, names, names[::-1])
    return [Note(text, "weights") for text in found if text][::-1]


def _warning(side: Weighting, own: str, other: str) -> str:
    if side.balances and not side.clipped and side.effective_rows >= FEW * side.rows:
        return ""
    if side.balances:
        text = f"The weights that make {own} resemble {other} are very uneven."
    else:
        gap = f"{quoted(side.largest_in)} keeps an SMD of {smd_text(side.largest_smd)}"
        text = f"The weights fail to make {own} resemble {other}: {gap}."
    text += f" With them, {side.rows:,} rows are worth {side.effective_rows:,.0f}"
    if side.clipped:
        text += f", and the weight is clipped at {MAX_RATIO:g} in {count(side.clipped, 'row')}"
    return f"{text}."
