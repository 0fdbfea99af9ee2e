"""One comparison, from its column plan to its result."""

from typing import Any

from lstt_core.base.checks import check_level
from lstt_core.base.lazy import cached_property
from lstt_core.base.notes import kind_of
from lstt_core.base.work import Progress
from lstt_core.comparison.effect import summary
from lstt_core.comparison.effect.balance import Balance, measure_balance
from lstt_core.comparison.effect.size import measure_effect
from lstt_core.comparison.effect.surface import fit_surface
from lstt_core.comparison.result import Comparison
from lstt_core.comparison.search.copies import copy_notes
from lstt_core.comparison.stages import Stages, forecast, pilot_size
from lstt_core.numerics.seeds import RandomSource, resolve_seed
from lstt_core.permutation.run import check_resamples
from lstt_core.phrasebook.formats import short_names
from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.tables.plan import ColumnPlan


class Job:
    """Making one is quick. It can say how long it will take, and go on after an interruption."""

    def __init__(
        self,
        plan: ColumnPlan,
        method: str = COMPARE_METHOD,
        n_resamples: int = 999,
        rng: RandomSource = None,
        **options: Any,
    ) -> None:
        self.plan, self.n_resamples = plan, check_resamples(n_resamples)
        self._seed, self._options = resolve_seed(rng), options
        self._samples = plan.samples()
        self.design = self._samples.design
        variables = self._samples.variables
        self._arguments = self._samples, variables, method, self.n_resamples
        self._stages: Stages | None = None

    def seconds_left(self) -> float:
        if self._stages is None and self.plan.m + self.plan.n > 2 * pilot_size(self._samples):
            return self._forecast
        return sum(stage.seconds_left() for stage in self._started().all)

    def finish(self, workers: int = 1, progress: Progress | None = None) -> None:
        self._started().finish(workers, progress)

    def result(self, level: float = 0.05) -> Comparison:
        level = check_level(level)
        self.finish()
        stages = self._started()
        test, search, ratio = stages.run.result(self.n_resamples), stages.search, stages.ratio
        findings = search.findings(
            level, short_names(self.plan.tables), self.design.account.subgroups
        )
        size_notes = ratio.notes if ratio else [str(stages.no_size)]
        notes = *self.plan.notes, *test.notes, *search.notes, *size_notes
        if not self.plan.design:
            notes += tuple(copy_notes(self._arguments[1], short_names(self.plan.tables)))
        if test.differs(level):
            notes += tuple(summary.warnings(self._balance, short_names(self.plan.tables)))
        if self.plan.design or self.plan.advice:
            notes = tuple(note for note in notes if kind_of(note) != "order")
        return Comparison(
            test=test,
            level=level,
            effect=measure_effect(ratio) if ratio else None,
            notes=tuple(dict.fromkeys(notes)),
            plan=self.plan,
            findings=findings,
            found_regions=search.regions.found(level, test.differs(level)),
            surface=fit_surface(findings, stages.rows) if ratio else None,
            balance=self._balance,
            log_ratio=ratio.log_ratio if ratio else None,
        )

    @cached_property
    def _balance(self) -> Balance:
        ratio, variables = self._started().ratio, self._arguments[1]
        return measure_balance(variables, self.design, ratio.log_ratio if ratio else None)

    @cached_property
    def _forecast(self) -> float:
        return forecast(*self._arguments, **self._options)

    def _started(self) -> Stages:
        if self._stages is None:
            self._stages = Stages(*self._arguments, self._seed, **self._options)
        return self._stages
