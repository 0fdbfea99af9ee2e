"""Columns whose cells hold any of many things: words, ticked options, or one of many levels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.wording import match_key, quoted
from lstt_core.reading.values.strings import spread
from lstt_core.samples.variables import Extras, Mark, TypedColumn, Variable

# The commonest marks stand in the array, as a category's levels do. The others are only extras.
MOST_PARTS, MOST_MARKS = 40, 500
PROBED_CELLS = 2000
# Options that enough rows have must make up this share of all ticks.
COMMON_TICKS = 0.8
_SEPARATORS = (r"[;\n]", r"\|", r"(?<!\d),|,(?!\d)", r"\s\+\s|\s/\s")
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"")


def fewest_rows(rows: int) -> int:
    """What fewer rows hold is no evidence, and may give away one person. It is never named."""
    return int(np.clip(rows // 20, 5, 10))


@dataclass(frozen=True, eq=False)
class Tally:
    """Which things each row holds."""

    labels: Sequence[str]  # as a sentence names each
    held: sparse.csr_array  # (rows, things)

    @classmethod
    def of(
        cls, labels: Sequence[str], level: IntArray, thing: IntArray, codes: IntArray
    ) -> "Tally":
        """From pairs of a level and a thing that it holds, and each row's level or −1."""
        shape = int(max(codes.max(), level.max(initial=0))) + 2, len(labels)
        by_level = sparse.csr_array((np.ones(len(level), bool), (level, thing)), shape=shape)
        return cls(labels, by_level[codes])

    @property
    def rows(self) -> IntArray:
        return np.bincount(self.held.indices, minlength=len(self.labels))

    def typed(self, kind: str, lead: Sequence[Variable], mark: Mark) -> TypedColumn:
        """The `lead` variables, and an indicator of each thing that enough rows have and lack."""
        name, m, total = lead[0].name, lead[0].m, len(lead[0].values)
        rows = self.rows
        usable = np.flatnonzero((rows >= fewest_rows(total)) & (rows < total)).tolist()
        # Ties fall to the labels' order; order of appearance would favour table A.
        ranked = sorted(usable, key=lambda j: (-min(rows[j], total - rows[j]), self.labels[j]))
        kept = ranked[:MOST_MARKS]
        if not kept:
            return TypedColumn(name, kind, tuple(lead))
        extras = Extras(tuple(self.labels[j] for j in kept), self.held[:, kept], mark)
        parts = (extras.variable(j, name, m) for j in range(min(len(kept), MOST_PARTS)))
        return TypedColumn(name, kind, (*lead, *parts), extras)


def by_row(of_levels: np.ndarray, codes: IntArray) -> FloatArray:
    return np.append(of_levels, np.nan)[codes]


def many_levels(name: str, levels: pd.Categorical, m: int) -> TypedColumn:
    codes, each = levels.codes.astype(np.intp), np.arange(len(levels.categories))
    tally = Tally.of([quoted(level) for level in levels.categories], each, each, codes)
    common = Variable(name, by_row(tally.rows, codes), m, part="rows with the same level")
    return tally.typed("category", [common], "level")


def split_answers(cell: str, separator: str) -> list[str]:
    if cell[0] + cell[-1] in ("[]", "{}"):  # as Python, numpy and JSON write a list
        items = ["".join(item) for item in _QUOTED.findall(cell)] or re.split("[, ]", cell[1:-1])
    else:
        items = re.split(separator, cell)
    return [item.strip() for item in items if item.strip()]


def separator_of(levels: pd.Categorical) -> str | None:
    """What stands between the answers, if the cells are a few options in many combinations."""
    known = levels.codes[levels.codes >= 0]
    used, rows = np.unique(known[spread(len(known), PROBED_CELLS)], return_counts=True)
    cells = levels.categories[used].tolist()
    if len(cells) < 4 or any(re.match(r"\{.*:", cell) for cell in cells):
        return None
    for separator in _SEPARATORS:
        lists = [split_answers(cell, separator) for cell in cells]
        if max(map(len, lists)) > 1 and _are_ticks(lists, rows):
            return separator
    return None


def _are_ticks(lists: list[list[str]], rows: IntArray) -> bool:
    sizes = np.array([len(items) for items in lists])
    option, options = pd.factorize(np.array([item for own in lists for item in own], object))
    ticks = np.bincount(option, rows.repeat(sizes))
    common = ticks >= fewest_rows(rows.sum())
    # "Leeds, England" has no more combinations than parts.
    combined = len(lists) > (len(options) + common.sum()) / 2
    if not combined or ticks[common].sum() < COMMON_TICKS * ticks.sum():
        return False
    # In "red, large", each part has a place of its own.
    place = pd.Series(np.concatenate([np.arange(size) for size in sizes]))
    return bool(2 * (place.groupby(option).nunique()[common] > 1).sum() >= common.sum())


def answers(name: str, levels: pd.Categorical, m: int) -> tuple[Tally, Variable, list[str]]:
    """The ticks, their number, and each level with the options that few rows have blanked."""
    separator = separator_of(levels) or "[;|,\n]"
    lists = [split_answers(cell, separator) for cell in levels.categories]
    sizes, codes = np.array([len(items) for items in lists]), levels.codes.astype(np.intp)
    spelt, spellings = pd.factorize(np.array([i for own in lists for i in own], object), sort=True)
    option = pd.factorize(np.array([match_key(text) for text in spellings], object))[0]
    options = spellings[np.unique(option, return_index=True)[1]]
    level = np.arange(len(lists)).repeat(sizes)
    tally = Tally.of([quoted(text) for text in options], level, option[spelt], codes)
    named = np.where(tally.rows >= fewest_rows(len(codes)), options, "…")[option[spelt]]
    shown = ["; ".join(own) or "–" for own in np.split(named, np.cumsum(sizes)[:-1])]
    return tally, Variable(name, by_row(sizes, codes), m, part="number of answers"), shown
