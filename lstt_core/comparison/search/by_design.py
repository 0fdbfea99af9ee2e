"""A column's change as its study design sees it: within pairs, inside strata, between clusters."""

from dataclasses import dataclass, replace

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.wording import names as list_names
from lstt_core.base.wording import quoted
from lstt_core.comparison.search.changes import (
    CLEAR,
    Change,
    Names,
    column_change,
    two_amounts,
    two_values,
)
from lstt_core.design.units import UnitDesign
from lstt_core.phrasebook import formats
from lstt_core.samples.variables import Variable

SHOWN_STRATA = 6
# The crude gap is named if it is off the adjusted one by this share of it, and by 0.1 SD.
NOTABLE = 0.2
# A change within pairs is named from this many standard errors. Few pairs cannot reach more.
CLEAR_IN_PAIRS = 2.0
# Balanced samples are drawn with this many rows at least, so that their shares are not coarse.
FEWEST_BALANCED = 200


@dataclass(frozen=True, eq=False)
class Steps:
    """B's mean less A's, in each pair, or each cluster or block that both tables have."""

    values: FloatArray
    unit: str


@dataclass(frozen=True, eq=False)
class UnitMeans:
    a: FloatArray
    b: FloatArray
    unit: str


@dataclass(frozen=True, eq=False)
class Strata:
    """A mean or a share in each table: crude, adjusted, and then in the largest strata."""

    labels: tuple[str, ...]
    means: FloatArray  # (labels, 2)
    level: str | None  # whose share it is


# What a finding's picture shows in place of the plain column.
Detail = Steps | UnitMeans | Strata | Variable


class ByDesign:
    def __init__(self, design: UnitDesign, strata: tuple[str, ...] = ()) -> None:
        self.design, parts = design, design.account.parts
        # With clusters, the design's strata are not just the values of `within`.
        self.strata = strata if parts == ("within",) else ()
        self.by = list_names(dict(design.account.settings).get("within", ())) or "the groups"
        self.unit = "block" if "time" in parts else "cluster" if "cluster" in parts else "pair"
        self.in_a: BoolArray = np.arange(design.m + design.n) < design.m

    def balanced(self, variable: Variable) -> Variable:
        """Under `within`, both tables redrawn with the same mix of strata. Nothing is random."""
        if "within" not in self.design.account.parts:
            return variable
        weights, sides = self._weights(), []
        for side in (self.in_a, ~self.in_a):
            order = np.argsort(variable.values[side])
            shares = np.cumsum(weights[side][order]) / weights[side].sum()
            rows = max(round(1 / (np.diff(shares, prepend=0) ** 2).sum()), FEWEST_BALANCED)
            sides.append(
                variable.values[side][order][
                    np.searchsorted(shares, (np.arange(rows) + 0.5) / rows)
                ]
            )
        return replace(variable, values=np.concatenate(sides), m=len(sides[0]))

    def change(
        self, variable: Variable, names: Names, differs: bool
    ) -> tuple[Change, Detail | None]:
        if "within" in self.design.account.parts:
            return self._inside_strata(variable, names, differs)
        change, detail = self._between_units(variable, names)
        return change if differs else Change(), detail

    def _between_units(self, variable: Variable, names: Names) -> tuple[Change, Detail | None]:
        plain = column_change(variable, names)
        if 2 * self.design.is_swap.sum() > len(self.design.observed) / 2:
            return self._within_pairs(variable, names, plain)
        if variable.levels is not None or plain.aspects[:1] != ("location",):
            return plain, None
        means = _means(variable.values, self.design.unit, len(self.design.observed))
        return plain, UnitMeans(
            means[self.design.observed], means[~self.design.observed], self.unit
        )

    def _weights(self) -> FloatArray:
        """A stratum counts by how well it can compare the tables, and equally in both."""
        return np.abs(self.in_a - self.design.shares(self.design.observed)[self.design.stratum])

    def _sides(self, values: FloatArray) -> FloatArray:
        """(strata, 2): the mean in A and in B, or NaN."""
        cell = 2 * self.design.stratum + ~self.in_a
        return _means(values, cell, 2 * len(self.design.units)).reshape(-1, 2)

    def _steps(self, values: FloatArray) -> FloatArray:
        steps = np.diff(self._sides(values)[self.design.is_swap])[:, 0]
        return steps[~np.isnan(steps)]

    def _within_pairs(
        self, variable: Variable, names: Names, plain: Change
    ) -> tuple[Change, Detail | None]:
        def clarity(steps: FloatArray) -> float:
            both = (steps, np.sign(steps))
            return max(abs(one.sum()) / (np.linalg.norm(one) or 1.0) for one in both)

        candidates = [(level, self._steps(values)) for level, values in _quantities(variable)]
        level, steps = max(candidates, key=lambda one: round(clarity(one[1]), 9))
        if (clarity(steps) < CLEAR_IN_PAIRS and plain.aspects) or not steps.any():
            return plain, None
        up, down, units = (
            int((steps > 0).sum()),
            int((steps < 0).sum()),
            f"{len(steps):,} {self.unit}s",
        )
        moves = f"up in {up:,} of {units}, down in {down:,}"
        if level is not None:
            way = "more" if steps.sum() > 0 else "less"
            words = f"{quoted(level)} is {way} common in {names[1]} within {self.unit}s ({moves})"
            return Change(("share",), words), None
        measure, step = "on average", steps.mean()
        if step * (up - down) < 0 and abs(up - down) > CLEAR_IN_PAIRS * np.sqrt(up + down):
            measure, step = "in the median of those that changed", np.median(steps[steps != 0])
        way = (("lower", "higher"), ("earlier", "later"))[variable.is_date][int(step > 0)]
        amount = two_amounts(variable, abs(step), abs(step))[0]
        words = f"{way} in {names[1]} within {self.unit}s, by {amount} {measure} ({moves})"
        if "missingness" in plain.aspects:
            missing = " against ".join(formats.two_shares(*variable.missing())[::-1])
            return Change(("location", "missingness"), f"{words}; missing in {missing}"), Steps(
                steps, self.unit
            )
        return Change(("location",), words), Steps(steps, self.unit)

    def _inside_strata(
        self, variable: Variable, names: Names, differs: bool
    ) -> tuple[Change, Detail]:
        balanced, side = self.balanced(variable), (~self.in_a).astype(np.intp)
        change = column_change(balanced, names) if differs else Change()
        scored = [(level, values, self._scores(values)) for level, values in _quantities(variable)]
        level, values, scores = max(scored, key=lambda one: round(np.abs(one[2]).max(), 9))
        leading = int(np.abs(scores[1:]).argmax())
        # One stratum tells more than all of them together only if the others do not follow it.
        alone = self.strata and abs(scores[1 + leading]) > max(abs(scores[0]) + 1, CLEAR)
        if differs and not alone and change.aspects[:1] not in (("location",), ("share",)):
            return replace(change, words=f"within {self.by}, {change.words}"), balanced

        crude, adjusted = _means(values, side, 2), _means(values, side, 2, self._weights())
        own = self._sides(values)
        if level is None:
            subject, ways = "", (("lower", "higher"), ("earlier", "later"))[variable.is_date]
        else:
            subject, ways = f"{quoted(level)} is ", ("less common", "more common")

        def figures(means: FloatArray) -> str:
            a, b = two_values(variable, *means) if level is None else formats.two_shares(*means)
            return f"{b} against {a}"

        def gap(means: FloatArray) -> str:
            way = ways[int(means[1] > means[0])]
            return (
                f"{subject}{way} in {names[1]} ({'mean ' if level is None else ''}{figures(means)})"
            )

        if not differs:
            words = f"no clear change within {self.by}"
        elif alone:
            words = (
                f"in {quoted(self.strata[leading])}, {gap(own[leading])}; over all of {self.by}, "
                f"{figures(adjusted)}"
            )
        else:
            words = f"within {self.by}, {gap(adjusted)}"
        inside, overall = np.diff(adjusted)[0], np.diff(crude)[0]
        if abs(overall - inside) > max(NOTABLE * abs(inside), NOTABLE * np.nanstd(values) / 2):
            words += f"; with {self.by} ignored, {figures(crude) if differs else gap(crude)}"
        rows = [("groups ignored", crude), ("inside groups", adjusted)]
        largest = np.argsort(-self.design.stratum_rows, kind="stable")[:SHOWN_STRATA]
        rows += [(self.strata[code], own[code]) for code in sorted(largest) if self.strata]
        labels, shown = zip(*rows, strict=True)
        aspects = ("location" if level is None else "share",) if differs else ()
        return Change(aspects, words), Strata(labels, np.array(shown), level)

    def _scores(self, values: FloatArray) -> FloatArray:
        """The gap in standard errors: inside all strata together, and then inside each."""
        stratum, strata = self.design.stratum, len(self.design.units)
        rest = np.nan_to_num(values - _means(values, stratum, strata)[stratum])
        labels = self._weights() * np.where(self.in_a, -1, 1)
        sums = np.bincount(stratum, labels * rest)
        variances = np.bincount(stratum, labels**2) * _means(rest**2, stratum, strata)
        return np.r_[sums.sum(), sums] / np.sqrt(
            np.maximum(np.r_[variances.sum(), variances], 1e-300)
        )


def _quantities(variable: Variable) -> list[tuple[str | None, FloatArray]]:
    """The numbers, or each level's indicator. Of two levels, the later says it all."""
    if variable.levels is None:
        return [(None, variable.values)]
    codes = range(len(variable.levels))[len(variable.levels) == 2 :]
    return [(variable.levels[code], variable.indicator(code).values) for code in codes]


def _means(
    values: FloatArray, group: IntArray, groups: int, weights: FloatArray | float = 1.0
) -> FloatArray:
    """Of the known values in each group; NaN where there are none."""
    known = ~np.isnan(values) * weights
    with np.errstate(invalid="ignore"):
        return np.bincount(group, np.nan_to_num(values) * known, groups) / np.bincount(
            group, known, groups
        )
