"""The periods of one series, all judged at once; and the choice between that and pairs."""

from dataclasses import replace
from typing import Any

from lstt_core.base.checks import check_level
from lstt_core.base.work import Progress, Stages, Work
from lstt_core.findings.adjustment import FEWEST_RESAMPLES, Tested
from lstt_core.findings.groups import GroupPair, GroupsJob, GroupsOutcome
from lstt_core.findings.periods.series import Series, shifts_of
from lstt_core.findings.periods.sieve import Layout, Sieve
from lstt_core.numerics.seeds import RandomSource, resolve_seed
from lstt_core.permutation.run import check_resamples
from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.tables.many_groups import GroupsPlan
from lstt_core.tables.steps import Steps

# Enough simulated series for this many to lie beyond the level's bound.
BEYOND_THE_BOUND = 10
# A series with more means than this, over its steps and measures, is simulated half as often.
MANY_MEANS = 20_000


class SeriesJob(Stages):
    def __init__(
        self, plan: GroupsPlan, steps: Steps, level: float, n_resamples: int | None, seed: int
    ) -> None:
        super().__init__()
        self.plan, self.level, self.seed = plan, check_level(level), seed
        self.series = Series(plan.typed(), steps)
        self.is_small = len(self.series.sums.measures) * len(steps.period) <= MANY_MEANS
        if n_resamples is None:
            usual = FEWEST_RESAMPLES if self.is_small else FEWEST_RESAMPLES // 2
            n_resamples = max(usual, round(BEYOND_THE_BOUND / self.level))
        self.n_resamples = check_resamples(n_resamples)
        self.sieve = None
        if not self.series.lacking:
            self.sieve = Sieve(self.series.sums, Layout(steps, plan.numbered_pairs), seed)

    def _pieces(self) -> list[tuple[Work, int]]:
        return [(self.sieve, self.n_resamples)] if self.sieve else []

    def finish(self, workers: int | None = 1, progress: Progress | None = None) -> None:
        super().finish(1, progress if self.sieve else None)

    def result(self) -> GroupsOutcome:
        self.finish()
        pairs = [GroupPair(*names, lacks="length") for names in self.plan.pairs]
        if self.sieve:
            least = 1 / (self.n_resamples + 1)
            found = shifts_of(self.sieve, self.series.sums, self.level), self.sieve.pair_pvalues()
            for place, (shifts, alone) in enumerate(zip(*found, strict=True)):
                lead = min(shifts, key=lambda shift: (shift.pvalue, -abs(shift.score)))
                pairs[place] = replace(
                    pairs[place],
                    test=Tested(min(float(alone), lead.pvalue), self.n_resamples, least),
                    column=next(iter(lead.measure.between), lead.measure.column),
                    shifts=shifts,
                    lacks="shuffles" if least > self.level else "",
                    pvalue=lead.pvalue,
                    differs=lead.pvalue <= self.level,
                )
        run = self.plan, COMPARE_METHOD, dict[str, Any](), self.level, self.n_resamples, self.seed
        return GroupsOutcome(*run, tuple(pairs), self.series)


def start_groups(
    plan: GroupsPlan,
    method: str,
    level: float = 0.05,
    n_resamples: int | None = None,
    rng: RandomSource = None,
    **options: Any,
) -> GroupsJob | SeriesJob:
    """Any test but the default one compares each pair of periods by itself."""
    if plan.steps is not None and method == COMPARE_METHOD and not options:
        return SeriesJob(plan, plan.steps, level, n_resamples, resolve_seed(rng))
    return GroupsJob(plan, method, level, n_resamples, rng, **options)
