"""How much a column differs, in its own units: both means, and B's less A's with an interval."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.lazy import cached_property
from lstt_core.design.contrast import Contrast
from lstt_core.design.free import Design
from lstt_core.samples.variables import TypedColumn, Variable

CONFIDENCE = 0.95
# A share that rests on fewer rows than this would seem surer than it is.
FEW_CASES = 5


@dataclass(frozen=True, eq=False)
class Difference:
    """Of a variable's mean, or of one level's share from 0 to 1, among the known cells."""

    variable: Variable
    code: int | None  # of the level
    contrast: Contrast
    choices: int = 1  # among how many it was picked for moving most
    crude: "Difference | None" = None  # with nothing held fixed, if the design holds something

    @property
    def level(self) -> str | None:
        return None if self.code is None else (self.variable.levels or ())[self.code]

    @property
    def values(self) -> FloatArray:
        return (self.variable if self.code is None else self.variable.indicator(self.code)).values

    @property
    def means(self) -> tuple[float, float]:
        a, b = self.contrast.means
        if self.code is None:
            return a, b
        # Rounding, or adjusting, can carry a share just past its ends.
        return min(max(round(a, 12), 0.0), 1.0), min(max(round(b, 12), 0.0), 1.0)

    @property
    def estimate(self) -> float:
        return self.contrast.difference

    @property
    def interval(self) -> tuple[float, float]:
        """It allows for the choice of the level (Bonferroni), and not for other columns."""
        low, high = self.contrast.interval((1 - CONFIDENCE) / 2 / self.choices)
        return (low, high) if self.code is None else (max(low, -1.0), min(high, 1.0))

    def unsure(self, at_all: bool = False) -> "Difference":
        """Without its intervals, and `at_all` without its own means too."""
        means = (np.nan, np.nan) if at_all else self.means
        contrast = Contrast(means, np.nan, 0.0)
        return replace(self, contrast=contrast, crude=self.crude and self.crude.unsure())

    @cached_property
    def sd(self) -> float:
        """That inside the tables, or of all rows where each table has one value."""
        own = replace(self.variable, values=self.values)
        if own.cases is not None:
            values, counts = own.spectrum()
            variances = [np.cov(values, fweights=side) for side in counts if side.sum() > 1]
            return float(np.sqrt(np.mean(variances or 0))) or float(np.nanstd(self.values)) or 1.0
        sides = [side for side in own.known() if len(side)]
        inside = np.mean([side.var(ddof=len(side) > 1) for side in sides] or 0)
        return float(np.sqrt(inside)) or float(np.nanstd(self.values)) or 1.0


def column_difference(
    column: TypedColumn, design: Design, part: Variable | None = None
) -> Difference:
    """That of the level that moved most. Of several parts, that of the clearest, unless given."""
    parts = [part] if part else column.parts
    each = (difference(one, _moved_most(one, design), design) for one in parts)
    found = max(each, key=lambda one: abs(one.contrast.score))
    choices = sum(len(codes_of(one)) for one in column.parts if not one.mark)
    choices += len(column.extras.labels) if column.extras else 0
    found = replace(found, choices=choices)
    if crude := design.crude:
        plain = difference(found.variable, found.code, crude)
        found = replace(found, crude=replace(plain, choices=choices))
    return found.unsure(bool(design.account.objection)) if design.account.is_unfit else found


def codes_of(variable: Variable) -> Sequence[int | None]:
    """What has a difference: a number, or each level. Of two levels, the later says it all."""
    levels = len(variable.levels or ())
    return range(levels)[levels == 2 :] or [None]


def difference(variable: Variable, code: int | None, design: Design) -> Difference:
    if code is None:
        return Difference(variable, code, design.contrast(variable.values))
    contrast = design.contrast(variable.indicator(code).values)
    # Up to one more row of either kind in each table (Agresti and Caffo, 2000).
    case, variance = (
        sum((n + 2) ** -2 for n in variable.sizes(known=True).tolist()),
        contrast.error**2,
    )
    variance += min(max(FEW_CASES * case - variance, 0), case)
    return Difference(variable, code, replace(contrast, error=float(np.sqrt(variance))))


def _moved_most(variable: Variable, design: Design) -> int | None:
    if len(codes := codes_of(variable)) == 1:
        return codes[0]
    weights = np.split(design.weights * ~np.isnan(variable.values), [variable.m])
    sides = np.split(np.nan_to_num(variable.values).astype(np.intp), [variable.m])
    a, b = (
        np.bincount(side, own, len(codes)) / (own.sum() or 1.0)
        for side, own in zip(sides, weights, strict=True)
    )
    # Rounding must not decide between levels that moved equally.
    return int(np.abs(b - a).round(12).argmax())
