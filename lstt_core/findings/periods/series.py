"""A table as one series: what each period's columns did, and how large each difference is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.design.units import UnitDesign
from lstt_core.findings.differences import CONFIDENCE
from lstt_core.findings.periods.sieve import Sieve
from lstt_core.findings.periods.sums import Sums, sums_of
from lstt_core.findings.shifts import Measure, Shift
from lstt_core.findings.size.crossfit import FOLDS, MIN_ROWS, CrossFit, Effect, has_size
from lstt_core.numerics.memory import Means
from lstt_core.numerics.seeds import random_rows
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import TypedColumn
from lstt_core.tables.steps import Steps

# The memory cannot be learnt from fewer steps than this, beyond those that the means use up.
FEWEST_FREE_STEPS = 18
# A size is measured on at most this many rows of each period.
SIZE_ROWS = 500


@dataclass(frozen=True, eq=False, repr=False)
class Series:
    columns: Sequence[TypedColumn]
    steps: Steps

    @cached_property
    def sums(self) -> Sums:
        return sums_of([part for column in self.columns for part in column.parts], self.steps)

    @cached_property
    def lacking(self) -> int:
        """About how many more steps it takes to reach a verdict."""
        means = Means(self.steps.groupings)
        short = max(FEWEST_FREE_STEPS - means.freedom, 0)
        return int(np.ceil(short / (1 - 1 / max(self.steps.per_period, 2))))

    def course(self, measure: Measure) -> tuple[FloatArray, FloatArray]:
        """Each step's place, where period i spans i ± ½, and its mean."""
        sums, period = self.sums, self.steps.period
        series = sums.shown[sums.measures.index(measure)]
        values = sums.centres[series] + sums.scales[series] * sums.means[:, series]
        values[sums.cells[:, series] == 0] = np.nan
        seen = np.flatnonzero(period >= 0)
        first = seen[np.searchsorted(period[seen], period[seen])]
        last = seen[np.searchsorted(period[seen], period[seen], "right") - 1]
        return period[seen] - 0.5 + (seen - first + 0.5) / (last - first + 1), values[seen]

    def effect(self, first: int, second: int, seed: int) -> Effect | None:
        """Its folds hold out stretches of time, or a row's neighbours would give it away."""
        step, sides, blocks = self.steps.of_row, [], list[IntArray]()
        for period in (first, second):
            own = np.flatnonzero(self.steps.period[step] == period)
            own = own[np.argsort(step[own], kind="stable")]
            sides.append(own[np.sort(random_rows(seed, len(own), SIZE_ROWS))])
            seen, place = np.unique(step[sides[-1]], return_inverse=True)
            blocks.append(MIN_ROWS * len(blocks) + place * MIN_ROWS // len(seen))
        rows, m = np.concatenate(sides), len(sides[0])
        design = UnitDesign(m, np.concatenate(blocks), np.zeros_like(rows))
        taken = (column.take(rows, m) for column in self.columns)
        varying = [one for one in taken if all(np.isfinite(p.values).any() for p in one.parts)]
        if not (varying and has_size(design)):
            return None
        samples = replace(Samples.of_columns(varying), units=design)
        ratio = CrossFit(samples, design.rows(seed), is_quick=True)
        ratio.extend_to(FOLDS)
        return ratio.effect()


def shifts_of(sieve: Sieve, sums: Sums, level: float) -> Iterator[tuple[Shift, ...]]:
    """For each pair. A relation counts only where neither of its columns has changed."""
    layout, columns = sieve.layout, np.array([measure.column for measure in sums.measures])
    plain = columns[[measure.is_plain for measure in sums.measures]]
    # The level or part that a column is told by is picked among them all.
    choices = np.maximum((columns[:, None] == plain).sum(axis=1), 1)
    is_share = [measure.aspect in ("share", "missing") for measure in sums.measures]
    levels = np.where(is_share, sieve.levels.clip(0, 1), sieve.levels)
    errors, walks = sieve.errors * sieve.widths(), sieve.wanders.tolist()
    reaches = -special.ndtri((1 - CONFIDENCE) / 2 / choices) * errors
    for pair, pvalues in enumerate(sieve.pvalues()):
        a, b = levels[layout.first[pair]], levels[layout.second[pair]]
        low, high, changed = b - a - reaches[pair], b - a + reaches[pair], columns[pvalues <= level]
        table = np.transpose([a, b, errors[pair], low, high, sieve.scores[pair], pvalues]).tolist()
        yield tuple(
            Shift(measure, (row[0], row[1]), row[2], (row[3], row[4]), row[5], row[6], wanders)
            for measure, row, wanders in zip(sums.measures, table, walks, strict=True)
            if not any(name in changed for name in measure.between)
        )
