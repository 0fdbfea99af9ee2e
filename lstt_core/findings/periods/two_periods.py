"""Two tables as two periods of one series, where it remembers too long for shuffled blocks."""

from dataclasses import replace
from typing import Self

import numpy as np

from lstt_core.base.lazy import cached_property
from lstt_core.design.contrast import Contrast
from lstt_core.findings.differences import Difference
from lstt_core.findings.periods.series import Series, shifts_of
from lstt_core.findings.periods.sieve import Layout, Sieve
from lstt_core.findings.search import Finding
from lstt_core.findings.shifts import Measure, Shift
from lstt_core.permutation.result import RunResult
from lstt_core.samples.samples import Samples
from lstt_core.tables.steps import Steps

SIMULATED = (
    "The rows remember too long to be shuffled, so each shuffle is a series that was simulated "
    "from their memory, and p is approximate."
)


class TwoPeriods(Sieve):
    def __init__(self, series: Series, seed: int) -> None:
        super().__init__(series.sums, Layout(series.steps, [(0, 1)]), seed)
        self._series = series

    @classmethod
    def of(cls, samples: Samples, seed: int) -> Self | None:
        """For tables that follow each other. None if blocks will do, or the steps are too few."""
        if (clock := samples.design.clock) is None:
            return None
        place = np.arange(clock.step.max() + 1)
        in_b = np.bincount(clock.step[samples.design.m :], minlength=len(place))
        period = (2 * in_b > np.bincount(clock.step)).astype(np.intp)
        rhythms = {"cycle": place % clock.cycle} if clock.cycle else {}
        steps = Steps("step", clock.step, np.zeros_like(clock.step), period, rhythms, clock.cycle)
        series = Series(samples.table, steps)
        return None if series.lacking or not np.ptp(period) else cls(series, seed)

    @cached_property
    def _shifts(self) -> dict[Measure, Shift]:
        return {one.measure: one for one in next(shifts_of(self, self._series.sums, 0.0))}

    def test(self, blocked: RunResult) -> RunResult:
        design = replace(blocked.design, shuffled=SIMULATED, too_slow=False, block_length=None)
        return replace(blocked.against(np.array(self.largest)), design=design)

    def findings(self, described: tuple[Finding, ...], level: float) -> tuple[Finding, ...]:
        """With the simulated p. A pair is marked only if neither of its columns is."""
        least: dict[frozenset[str], float] = {}
        for measure, shift in self._shifts.items():
            names = frozenset(measure.between or [measure.column])
            least[names] = min(shift.pvalue, least.get(names, 1.0))

        def told(finding: Finding) -> Finding:
            p = least.get(frozenset(finding.names), 1.0)
            alone = (least.get(frozenset([name]), 1.0) for name in finding.names)
            differs = p <= level and not (finding.pair and min(alone) <= level)
            return replace(finding, pvalue=p, differs=differs, changes=finding.changes * differs)

        return tuple(sorted(map(told, described), key=lambda finding: finding.pvalue))

    def with_interval(self, found: Difference) -> Difference:
        shift = self._shifts.get(Measure.of(found.variable, found.code))
        error = shift.error if shift else np.nan
        return replace(found, contrast=Contrast(found.means, error, np.inf))
