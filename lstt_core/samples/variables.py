"""Typed columns. A column of any kind is a few variables, each a number, a date or a category."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from scipy import sparse

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray

MISSING = "(missing)"
OTHER = "(other)"
SECONDS_A_DAY = 86_400
MAX_ENCODED_LEVELS = 50
# A category weighs as much as one standardised number: its 0/1 columns together get a variance
# of 1. Scaled one by one, fifty levels would weigh like fifty numbers. A lopsided category gets
# less, or a single blank cell or rare level would become the farthest outlier in the table.
MIN_VARIANCE = 0.5  # that of two equally frequent levels
FLAG_SCALE = 0.5  # the same rule, for two levels in one column
# A column has at most this many parts in the summary table.
SUMMARISED_PARTS = 6

# What a variable indicates, if it says whether a cell holds one of many things.
Mark = Literal["", "word", "option", "level"]


@dataclass(frozen=True)
class Feature:
    """One column of the array that the statistics see."""

    name: str
    scale: float | None = None  # what standardises it, unless that is its standard deviation
    has_gaps: bool = False  # a number whose missing cells are filled in; the next column flags them
    is_level: bool = False  # one of several that share out the rows
    source: int = 0  # its typed column
    part: int = 0  # and its variable there


@dataclass(frozen=True, eq=False)
class Variable:
    """`values` holds numbers, seconds since 1970, or positions in `levels`; NaN is missing."""

    name: str
    values: FloatArray = field(repr=False)  # (m + n,)
    m: int
    levels: tuple[str, ...] | None = None
    is_date: bool = False
    unit: str = ""
    part: str = ""  # what it measures, if its column has several parts
    mark: Mark = ""
    ranked: int = 0  # how many of the levels, from the first, make a scale
    # For cells such as "<0.5": the value that stands for them, and their bound.
    bounds: tuple[tuple[float, float], ...] = ()
    cases: IntArray | None = field(default=None, repr=False)  # for each row, unless it is one

    @property
    def title(self) -> str:
        return f"{self.name} ({self.part})" if self.part else self.name

    def known(self) -> tuple[FloatArray, FloatArray]:
        """Each table's values that are not missing."""
        a, b = self.values[: self.m], self.values[self.m :]
        return a[~np.isnan(a)], b[~np.isnan(b)]

    def missing(self) -> tuple[float, float]:
        blank, known = self.tally(np.isnan(self.values) * 1, 2).T[::-1]
        a, b = (blank / (blank + known)).tolist()
        return a, b

    def sizes(self, known: bool = False) -> IntArray:
        """The cases of each table: all, or those whose value is `known`."""
        return self.tally(np.isnan(self.values) * int(known), 2)[:, 0]

    def tally(self, codes: IntArray, size: int) -> IntArray:
        """(2, size): each table's cases with each of the rows' codes, but for the code `size`."""
        sides = slice(self.m), slice(self.m, None)
        cases = [None if self.cases is None else self.cases[side] for side in sides]
        found = map(np.bincount, (codes[side] for side in sides), cases, [size + 1] * 2)
        return np.array(list(found), np.intp)[:, :size]

    def spectrum(self) -> tuple[FloatArray, IntArray]:
        """The distinct known values, and (2, values) how often each table has them."""
        values, codes = np.unique(self.values, return_inverse=True)
        values = values[~np.isnan(values)]
        return values, self.tally(codes, len(values))

    def counts(self) -> IntArray:
        """(2, levels): how often each level occurs in each table."""
        size = len(self.levels or ())
        return self.tally(np.where(np.isnan(self.values), size, self.values).astype(np.intp), size)

    def indicator(self, level: int) -> "Variable":
        """1 in the rows that hold this level, and 0 in those that hold another."""
        levels = self.levels or ()
        other = levels[1 - level] if len(levels) == 2 else OTHER
        values = np.where(np.isnan(self.values), np.nan, self.values == level)
        return replace(self, values=values, levels=(other, levels[level]), ranked=0)

    def tail(self, step: int, sign: int) -> "Variable":
        """1 in the rows from this step of the scale to its upper end, or for −1 its lower one."""
        levels, end = self.levels or (), (self.ranked - 1) * (sign > 0)
        name = levels[step] + f" or {'above' if sign > 0 else 'below'}" * (step != end)
        inside = (sign * self.values >= sign * step) & (self.values < self.ranked)
        values = np.where(np.isnan(self.values), np.nan, inside)
        return replace(self, values=values, levels=(OTHER, name), ranked=0)

    def quantities(self) -> list[tuple[list[int], FloatArray]]:
        """The numbers, or each level's code with its indicator. Of two, the later says it all."""
        if self.levels is None:
            return [([], self.values)]
        codes = range(len(self.levels))[len(self.levels) == 2 :]
        return [([code], self.indicator(code).values) for code in codes]

    def ranks(self) -> "Variable":
        """Each row's step on the scale. An answer that is off it is missing."""
        values = np.where(self.values < self.ranked, self.values, np.nan)
        return Variable(self.name, values, self.m, part="rank", cases=self.cases)

    def presence(self) -> "Variable":
        blank = np.isnan(self.values) * 1.0
        return Variable(self.name, blank, self.m, ("(present)", MISSING), cases=self.cases)

    def condensed(self, most: int) -> "Variable":
        """At most `most` levels, and one for missing cells. Those that changed least are merged."""
        counts, levels = self.counts(), self.levels or ()
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        kept = np.flatnonzero(counts.any(axis=0))
        merged = len(kept) > most
        if merged:
            # Among levels that hardly changed, the commoner are kept.
            change = (np.abs(shares[0] - shares[1]) + shares.sum(axis=0) / 20)[kept]
            kept = np.sort(kept[np.argsort(-change, kind="stable")[: most - 1]])
        labels = [levels[code] for code in kept] + [OTHER] * merged
        positions = np.full(len(levels) + 1, float(len(kept)))
        positions[kept], positions[-1] = np.arange(len(kept)), len(labels)
        blank = np.isnan(self.values)
        values = positions[np.where(blank, -1, self.values).astype(np.intp)]
        labels += [MISSING] * bool(blank.any())
        return replace(self, values=values, levels=tuple(labels), ranked=0)

    def features(self) -> Iterator[tuple[Feature, FloatArray | BoolArray]]:
        """Its array columns. Nothing here sees which table a row came from."""
        if self.mark:
            yield Feature(self.title, FLAG_SCALE, is_level=True), self.values
            return
        yield from self._numbers() if self.levels is None else self._levels(self.levels)
        if self.ranked and (self.values < self.ranked).any():
            yield from self.ranks()._numbers()

    def _numbers(self) -> Iterator[tuple[Feature, FloatArray | BoolArray]]:
        values = self.values / SECONDS_A_DAY if self.is_date else self.values
        missing = np.isnan(values)
        known = values[~missing]
        # The rounding error of equal values must not be blown up into a spread.
        scale = (float(known.std()) if np.ptp(known) else 0.0) or 1.0
        if not missing.any():
            yield Feature(self.title, scale), values
            return
        yield Feature(self.title, scale, True), np.where(missing, np.median(known), values)
        yield Feature(f"{self.title} is missing", FLAG_SCALE), missing

    def _levels(self, levels: tuple[str, ...]) -> Iterator[tuple[Feature, BoolArray]]:
        counts, missing = self.counts().sum(axis=0), np.isnan(self.values)
        kept = np.flatnonzero(counts)
        crowded = len(kept) > MAX_ENCODED_LEVELS
        if crowded:
            # Ties fall to the levels' alphabetical order; order of appearance would favour table A.
            kept = np.sort(np.argsort(-counts, kind="stable")[: MAX_ENCODED_LEVELS - 1])
        flags = [(f"{self.title} = {levels[code]}", self.values == code) for code in kept]
        if crowded:
            flags.append((f"{self.title} is a rarer level", ~missing & ~np.isin(self.values, kept)))
        if missing.any():
            flags.append((f"{self.title} is missing", missing))
        if len(flags) == 2:
            yield Feature(flags[1][0], FLAG_SCALE), flags[1][1]
        else:
            variance = 1 - sum(float(rows.mean()) ** 2 for _, rows in flags)
            scale = max(variance, MIN_VARIANCE) ** 0.5
            yield from ((Feature(name, scale, is_level=True), rows) for name, rows in flags)


@dataclass(frozen=True, eq=False)
class Extras:
    """Hundreds of numbers in each cell: the items of a vector, or indicators of a `mark`.

    They stay out of the array, and so out of the kernels, pairs, rules and the size's model. Only
    their own column's evidence and finding look at them.
    """

    labels: tuple[str, ...]
    matrix: Any = field(repr=False)  # (m + n, labels), sparse for marks
    mark: Mark = ""

    def dense(self, rows: IntArray | slice, dtype: type = float) -> FloatArray:
        chosen = self.matrix[rows]
        return np.asarray(chosen.toarray() if sparse.issparse(chosen) else chosen, dtype)

    def variable(self, j: int, name: str, m: int) -> Variable:
        own = np.zeros(len(self.labels))
        own[j] = 1
        values = self.matrix @ own if self.mark else self.matrix[:, j].astype(np.float64)
        levels = ("no", "yes") if self.mark else None
        return Variable(name, values, m, levels, part=self.labels[j], mark=self.mark)


@dataclass(frozen=True, eq=False)
class TypedColumn:
    """A table's column as the statistics see it. Most kinds have one part, and no extras."""

    name: str
    kind: str
    parts: tuple[Variable, ...]
    extras: Extras | None = None

    def take(self, rows: IntArray | slice, m: int, cases: IntArray | None = None) -> "TypedColumn":
        parts = (replace(part, values=part.values[rows], m=m, cases=cases) for part in self.parts)
        extras = self.extras and replace(self.extras, matrix=self.extras.matrix[rows])
        return replace(self, parts=tuple(parts), extras=extras)

    def features(self) -> list[tuple[Feature, FloatArray | BoolArray]]:
        """Its array columns. However many parts there are, together they weigh as one number."""
        found = [
            (replace(feature, part=place), values)
            for place, part in enumerate(self.parts)
            for feature, values in part.features()
        ]
        shares = sum(
            part.values.var() / FLAG_SCALE**2 if part.mark else 1 + bool(part.ranked)
            for part in self.parts
        )
        factor = max(float(shares), 1.0) ** 0.5
        return [(replace(one, scale=(one.scale or 1.0) * factor), values) for one, values in found]

    def summarised(self) -> list[Variable]:
        """The first part, and those of the others whose means moved most."""

        def gap(part: Variable) -> float:
            a, b = part.known()
            spread = np.nanstd(part.values)
            return abs(a.mean() - b.mean()) / spread if len(a) and len(b) and spread else 0.0

        first, *others = self.parts
        return [first, *sorted(others, key=gap, reverse=True)[: SUMMARISED_PARTS - 1]]
