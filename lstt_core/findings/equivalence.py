"""Whether two tables are within a margin of each other: two one-sided tests for each measure.

All must pass, so none needs adjusting. To say that one lies beyond the margin does need it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.design.contrast import Contrast
from lstt_core.design.free import Design
from lstt_core.findings.differences import Difference, codes_of, difference
from lstt_core.samples.variables import SECONDS_A_DAY, TypedColumn, Variable
from lstt_core.tables.margins import Margin

Answer = Literal["equivalent", "differs by more", "cannot tell"]


@dataclass(frozen=True, eq=False)
class Check:
    """One measure against its margin, both in one unit. "spread" is the log of B's SD over A's."""

    measure: Literal["mean", "spread"]
    of: Difference
    contrast: Contrast
    margin: float

    def reach(self, level: float) -> float:
        """How many margins it may be, at most."""
        far = np.abs(self.contrast.interval(level)).max() / self.margin
        return np.inf if np.isnan(far) else float(far)

    def is_beyond(self, level: float) -> bool:
        low, high = self.contrast.interval(level)
        return low > self.margin or high < -self.margin


@dataclass(frozen=True, eq=False)
class Equivalence:
    margin: Margin
    answer: Answer
    # What decided it, or came nearest to the margin. None if no single measure did.
    worst: Check | None


def equivalence(
    table: Sequence[TypedColumn], design: Design, margin: Margin, level: float, least_size: float
) -> Equivalence:
    """`least_size` is the lower end of the size, which sees shapes and relations too."""
    if design.account.is_unfit:
        return Equivalence(margin, "cannot tell", None)
    checks = [check for column in table for check in _checks(column, design, margin)]
    if beyond := [check for check in checks if check.is_beyond(level / len(checks))]:
        worst = max(beyond, key=lambda check: abs(check.contrast.difference) / check.margin)
        return Equivalence(margin, "differs by more", worst)
    if not isinstance(margin, Mapping) and least_size > size_of_shift(margin):
        return Equivalence(margin, "differs by more", None)
    widest = max(checks, key=lambda check: check.reach(level), default=None)
    is_shown = widest is not None and widest.reach(level) < 1
    return Equivalence(margin, "equivalent" if is_shown else "cannot tell", widest)


def size_of_shift(shift: float) -> float:
    """The size between two normal distributions so many standard deviations apart.

    >>> round(size_of_shift(0.2), 2), round(size_of_shift(0.8), 2)
    (0.01, 0.14)
    """
    points, weights = np.polynomial.hermite_e.hermegauss(41)
    return float(np.average(np.tanh(shift * (points + shift / 2) / 2) ** 2, weights=weights))


def own_unit(variable: Variable) -> float:
    """What 1 is in a column's own margin: a point of a share, a day, or 1 of the number."""
    return 0.01 if variable.levels is not None else SECONDS_A_DAY if variable.is_date else 1.0


def measured(column: TypedColumn) -> Iterator[Variable]:
    """What a column's own margin is about: its words, options, levels or items, if it has many."""
    if extras := column.extras:
        return (
            extras.variable(j, column.name, column.parts[0].m) for j in range(len(extras.labels))
        )
    return iter(column.parts)


def _checks(column: TypedColumn, design: Design, margin: Margin) -> Iterator[Check]:
    if isinstance(margin, Mapping):
        for one in _differences(measured(column) if column.name in margin else (), design):
            yield Check("mean", one, one.contrast, margin[column.name] * own_unit(one.variable))
        return
    gaps = [part.presence() for part in column.parts[:1] if any(part.missing())]
    others = [part for part in column.parts if column.extras and not part.mark]
    for one in _differences(chain(measured(column), others, gaps), design):
        if np.nanmin(one.values) < np.nanmax(one.values):
            yield from _in_deviations(one, design, margin)


def _differences(parts: Iterable[Variable], design: Design) -> Iterator[Difference]:
    return (difference(part, code, design) for part in parts for code in codes_of(part))


def _in_deviations(one: Difference, design: Design, margin: float) -> Iterator[Check]:
    """The standard deviations are estimates too, so each error is that of a row's influence."""
    side, sd = np.repeat([0, 1], [design.m, design.n]), one.sd
    rest = (one.values - np.take(one.means, side)) / sd
    shift, variances = one.estimate / sd, np.array(design.contrast(rest**2).means)
    excess: FloatArray = rest**2 - variances[side]
    mean = design.contrast(rest - shift * (2 * side - 1) * excess / 4)
    # A rare level keeps the wider error that its own difference has.
    error = mean.error if one.code is None else np.maximum(mean.error, one.contrast.error / sd)
    yield Check("mean", one, Contrast((0.0, shift), float(error), mean.freedom), margin)
    if one.code is None:
        variances[~(variances > 0)] = np.nan
        spread, (a, b) = design.contrast(excess / variances[side] / 2), np.log(variances) / 2
        yield Check("spread", one, replace(spread, means=(float(a), float(b))), margin)
