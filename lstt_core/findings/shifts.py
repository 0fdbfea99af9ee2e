"""How each column moved in each comparison of groups or periods, and where that begins to last."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, Self

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray
from lstt_core.findings.differences import codes_of
from lstt_core.samples.variables import Variable

Aspect = Literal["mean", "share", "missing", "extremes", "relation"]
Pair = tuple[str, str]

MOST_LEVELS = 20


@dataclass(frozen=True)
class Measure:
    """Something of a column that has a mean. A relation's `column` names both of its columns."""

    column: str
    title: str
    aspect: Aspect
    level: str | None = None  # whose share it is
    between: tuple[str, ...] = ()  # the columns of a relation
    in_seconds: bool = False
    is_amount: bool = field(default=False, compare=False)  # so that it can change by a percentage

    @classmethod
    def of(cls, variable: Variable, code: int | None = None) -> Self:
        if code is None:
            in_seconds = variable.is_date or variable.unit == "s"
            is_amount = not (variable.is_date or (variable.values < 0).any())
            return cls(variable.name, variable.title, "mean", None, (), in_seconds, is_amount)
        if variable.mark:
            return cls(variable.name, variable.name, "share", variable.part)
        return cls(variable.name, variable.title, "share", (variable.levels or ())[code])

    @property
    def is_plain(self) -> bool:
        """Whether its difference is one of the column, in the column's units."""
        return self.aspect in ("mean", "share")


@dataclass(frozen=True)
class Shift:
    """The second group against the first. The 95% interval is not adjusted, and p is."""

    measure: Measure
    means: tuple[float, float]
    error: float
    interval: tuple[float, float]
    score: float  # the evidence, with its sign, in standard errors
    pvalue: float = 1.0
    wanders: bool = False  # whether the measure's series looks like a random walk

    @property
    def difference(self) -> float:
        return self.means[1] - self.means[0]

    @property
    def is_known(self) -> bool:
        return math.isfinite(self.difference + self.error)

    @property
    def is_clear(self) -> bool:
        return self.interval[0] > 0 or self.interval[1] < 0


@dataclass(frozen=True)
class Change:
    """A column in one comparison. `cause` has its strongest evidence, and may be the `shift`."""

    pair: Pair
    shift: Shift
    cause: Shift
    differs: bool

    @property
    def pvalue(self) -> float:
        return self.cause.pvalue


@dataclass(frozen=True)
class Break:
    period: str
    means: tuple[float, float]  # of the stretch before it, and of the one that it begins
    holds: bool  # whether that one reaches to the end


@dataclass(frozen=True, eq=False)
class Track:
    """A column through all the comparisons, by the one measure that tells its story best."""

    measure: Measure
    changes: Mapping[Pair, Change]
    shifts: Mapping[Pair, Shift]  # of that measure

    @property
    def marked(self) -> list[Change]:
        return [change for change in self.changes.values() if change.differs]

    @property
    def wanders(self) -> bool:
        return any(shift.wanders for shift in self.shifts.values())

    @property
    def strength(self) -> tuple[bool, bool, float]:
        """For sorting. A change in plain units goes before one that is harder to say."""
        scores = [shift.score for shift in self.shifts.values()]
        return bool(self.marked), self.measure.is_plain, math.hypot(*scores)

    def levels(self, periods: Sequence[str]) -> tuple[FloatArray, FloatArray]:
        """Each period's mean and its variance, or NaN. Adding up the differences from several
        references, such as the months of the first year, takes the season out."""
        shifts = {pair: one for pair, one in self.shifts.items() if one.is_known}
        later = {second for _, second in shifts}
        roots = {first: one for (first, _), one in shifts.items() if first not in later}
        start = np.mean([one.means[0] for one in roots.values()] or np.nan)
        # A lone reference holds half of each difference's variance.
        own = 0.5 if len(roots) == 1 else 1.0
        least = own * min((one.error for one in shifts.values()), default=np.nan) ** 2
        found = dict.fromkeys(roots, (start, least))
        for (first, second), one in shifts.items():
            found[second] = found[first][0] + one.difference, max(one.error**2 - least, least)
        means, variances = np.transpose([found.get(name, (np.nan, np.nan)) for name in periods])
        return means, variances

    def breaks(self, periods: Sequence[str], level: float) -> list[Break]:
        """Where a new level begins that holds for two periods or more. Only if some differ."""
        means, variances = self.levels(periods)
        known = np.flatnonzero(np.isfinite(means + variances))
        if not self.marked or len(known) < 3:
            return []
        means = means[known]
        weights = 1 / np.maximum(variances[known], 1e-12 * means.var() + 1e-300)
        penalty = float(special.ndtri(level / (2 * len(known) ** 2))) ** 2
        stretches = _stretches(means - means.mean(), weights, penalty)
        lasting = [stretches[0], *(one for one in stretches[1:] if one.stop - one.start > 1)]
        found = []
        for before, after in pairwise(lasting):
            a, b = (float(np.average(means[one], weights=weights[one])) for one in (before, after))
            if (b - a) ** 2 > penalty * (1 / weights[before].sum() + 1 / weights[after].sum()):
                # A period that is already more than half of the way begins the change.
                start = after.start
                while start > before.stop and (means[start - 1] - a) / (b - a) > 0.5:
                    start -= 1
                found.append(Break(periods[known[start]], (a, b), after.stop == len(known)))
        return found


def watched(variable: Variable) -> Sequence[int | None]:
    """What is followed in time: a number, or the commonest levels."""
    if len(codes := codes_of(variable)) <= MOST_LEVELS:
        return codes
    return list(np.argsort(-variable.counts().sum(axis=0), kind="stable")[:MOST_LEVELS])


def tracks_of(shifts: Mapping[Pair, Sequence[Shift]], level: float) -> list[Track]:
    """One for each column, in the table's order, and for each relation that changed by itself."""
    columns: dict[str, dict[Pair, list[Shift]]] = {}
    for pair, own in shifts.items():
        for shift in own:
            columns.setdefault(shift.measure.column, {}).setdefault(pair, []).append(shift)
    tracks = (_track(own, level) for own in columns.values())
    return [track for track in tracks if track.marked or track.measure.aspect != "relation"]


def _track(shifts: Mapping[Pair, list[Shift]], level: float) -> Track:
    weights: dict[Measure, float] = {}
    found: set[Measure] = set()
    for shift in (shift for own in shifts.values() for shift in own):
        # A rare level that is sure to have moved a little says less than one that moved much.
        size = abs(shift.difference) if shift.measure.aspect == "share" and shift.is_known else 1
        weights[shift.measure] = weights.get(shift.measure, 0.0) + abs(shift.score) * size**0.5
        found |= {shift.measure} if shift.pvalue <= level else set()
    lead = max(weights, key=lambda one: (one.is_plain, one in found, weights[one]))
    shown = max(weights, key=lambda one: (one in found, one.is_plain, weights[one]))
    changes = {}
    for pair, own in shifts.items():
        shift = next((one for one in own if one.measure == lead), own[0])
        cause = min(own, key=lambda one: (one.pvalue, one is not shift))
        changes[pair] = Change(pair, shift, cause, cause.pvalue <= level)
    told = {pair: one for pair, own in shifts.items() for one in own if one.measure == shown}
    return Track(shown, changes, told)


def _stretches(means: FloatArray, weights: FloatArray, penalty: float) -> list[slice]:
    """The flat stretches with the least weighted squares, where each one costs the penalty."""
    total, sums = (np.append(0, part.cumsum()) for part in (weights, weights * means))
    costs, starts = np.zeros(len(means) + 1), [0]
    for stop in range(1, len(costs)):
        gains = (sums[stop] - sums[:stop]) ** 2 / (total[stop] - total[:stop])
        starts.append(int((costs[:stop] - gains).argmin()))
        costs[stop] = costs[starts[-1]] - gains[starts[-1]] + penalty
    stretches, stop = [], len(means)
    while stop:
        stretches.append(slice(starts[stop], stop))
        stop = starts[stop]
    return stretches[::-1]
