"""A table for the paper: the balance in words, by column and as a file."""

import math
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.notes import Note
from lstt_core.base.spreadsheet import to_csv
from lstt_core.base.wording import count, listing, quoted
from lstt_core.comparison.effect.balance import WEIGHTED, Balance, Weighting
from lstt_core.comparison.effect.model import MAX_RATIO
from lstt_core.phrasebook import formats
from lstt_core.samples.variables import SECONDS_A_DAY

SMDS = ("smd", *WEIGHTED[::-1])
# A file with these words in its header is an earlier summary, and may be replaced.
SUMMARY_MARK = "mean or share in"
# Weights that are worth less than this share of their rows balance by resting on a few.
FEW = 0.1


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


def headers(names: tuple[str, str]) -> list[str]:
    """For the two tables' values, and the SMDS."""
    a, b = names
    return [a, b, "SMD", f"SMD with {b} weighted", f"SMD with {a} weighted"]


def summary_csv(balance: Balance, names: tuple[str, str]) -> bytes:
    """Every level has its line. The values stand as they are printed, and then as plain numbers."""
    lines = balance.lines
    printed = [[value(line, side) for line in lines.itertuples()] for side in "ab"]
    columns = [lines["column"], lines["level"], *printed, *(lines[key].round(4) for key in SMDS)]
    header = ["column", "level", *headers(names)]
    for side, name in zip("ab", names, strict=True):
        header += [f"{SUMMARY_MARK} {name}", f"SD in {name}"]
        columns += [lines[f"{key}_{side}"].mask(lines["is_date"]) for key in ("mean", "sd")]
    return to_csv(pd.DataFrame(dict(enumerate(columns))).set_axis(header, axis=1))


def worth(balance: Balance, names: tuple[str, str]) -> str:
    """The weights' effective sample sizes."""
    sides = [
        f"the {count(side.rows, 'row')} of {name} are worth {side.effective_rows:,.0f}"
        for side, name in zip(balance.sides, names, strict=False)
    ]
    return f"Once weighted, {listing(sides[::-1])} (the effective sample size)." if sides else ""


def warnings(balance: Balance, names: tuple[str, str]) -> list[Note]:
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
