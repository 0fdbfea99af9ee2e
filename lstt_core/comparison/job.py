"""A comparison in steps, so that a caller can ask how long it will take, and watch or resume it."""

import math
import time
from collections.abc import Callable
from typing import Any

from lstt_core.checks import check_level
from lstt_core.comparison.crossfit import FOLDS, MIN_ROWS, CrossFit
from lstt_core.comparison.effect import measure_effect
from lstt_core.comparison.findings import Search
from lstt_core.comparison.formats import short_names
from lstt_core.comparison.result import Comparison, Details
from lstt_core.comparison.sampling import Rows
from lstt_core.comparison.surface import fit_surface
from lstt_core.comparison.variables import Variable
from lstt_core.methods import start_run
from lstt_core.permutation.run import Progress, check_resamples
from lstt_core.permutation.seeds import RandomSource
from lstt_core.tables.encode import encode
from lstt_core.tables.plan import ColumnPlan


class Job:
    """Three stages: the joint test, the search among columns and pairs, and the ratio's folds."""

    def __init__(
        self,
        plan: ColumnPlan,
        method: str = "aggregated",
        n_resamples: int = 999,
        rng: RandomSource = None,
        **options: Any,
    ) -> None:
        self.plan, self.n_resamples = plan, check_resamples(n_resamples)
        samples = encode(plan)
        self._run = start_run(method, samples, rng, **options)
        self._rows = Rows.shuffled(self._run.seed, plan.m, plan.n)
        variables = [Variable.of(column, plan.m) for column in plan.used]
        self._search = Search(variables, samples, self._rows, self._run.seed)
        self._ratio = CrossFit(samples, self._rows) if min(plan.m, plan.n) >= MIN_ROWS else None
        self._pace: tuple[float, float] | None = None

    @property
    def finished(self) -> bool:
        return self._done() == 3 * self.n_resamples

    def seconds_left(self) -> float:
        """An estimate, from timing the first step of each stage. That work is kept."""
        total, search, ratio = self.n_resamples, self._search, self._ratio
        if self._pace is None:
            self._pace = (
                _timed(lambda: search.step(total)) if search.done < total else 0.0,
                _timed(ratio.step) if ratio and ratio.done < FOLDS else 0.0,
            )
        batches = math.ceil((total - search.done) / search.batch_size)
        # The map and the descriptions take about as long as a fold.
        folds = FOLDS - ratio.done + 1 if ratio else 0
        return self._run.seconds_for(total) + batches * self._pace[0] + folds * self._pace[1]

    def finish(self, workers: int = 1, progress: Progress | None = None) -> None:
        """`progress` counts each stage as `n_resamples` steps. An interruption loses little."""

        def report(*_: int) -> None:
            if progress is not None:
                progress(self._done(), 3 * self.n_resamples)

        self._run.extend_to(self.n_resamples, workers, report)
        while self._search.done < self.n_resamples:
            self._search.step(self.n_resamples)
            report()
        while self._ratio and self._ratio.done < FOLDS:
            self._ratio.step()
            report()

    def result(self, level: float = 0.05) -> Comparison:
        level = check_level(level)
        self.finish()
        test, ratio = self._run.result(self.n_resamples), self._ratio
        findings = self._search.findings(level, short_names(self.plan.pair.names))
        too_few = f"The effect size and the ratio need at least {MIN_ROWS} rows in each table."
        notes = *self.plan.notes, *test.notes, *self._search.notes
        return Comparison(
            test=test,
            level=level,
            effect=measure_effect(ratio) if ratio else None,
            notes=tuple(dict.fromkeys((*notes, *(ratio.notes if ratio else [too_few])))),
            details=Details(
                plan=self.plan,
                findings=findings,
                surface=fit_surface(findings, self._rows) if ratio else None,
                log_ratio=ratio.log_ratio if ratio else None,
            ),
        )

    def _done(self) -> int:
        folds = self._ratio.done if self._ratio else FOLDS
        return self._run.done + self._search.done + folds * self.n_resamples // FOLDS


def _timed(step: Callable[[], None]) -> float:
    started = time.perf_counter()
    step()
    return time.perf_counter() - started
