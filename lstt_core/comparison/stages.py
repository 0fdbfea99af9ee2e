"""The slow parts of a comparison, in steps that can be timed, watched and resumed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from lstt_core.base.work import Pace, Progress
from lstt_core.base.workers import Workers
from lstt_core.comparison.effect.crossfit import FOLDS, CrossFit, why_no_size
from lstt_core.comparison.search.findings import Search
from lstt_core.numerics.seeds import RandomSource
from lstt_core.permutation.run import PermutationRun
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import Variable
from lstt_core.stats.methods import start_run
from lstt_core.stats.pairwise import PairwiseStatistic

# A forecast tries out this many cells, in at least this many rows.
PILOT_CELLS = 300_000
PILOT_ROWS = 1500


@dataclass
class Stage:
    """Each call of `step` raises `done()`, up to `total`."""

    done: Callable[[], int]
    total: int
    step: Callable[[], object]
    # How many times longer it takes on so many times the rows.
    growth: Callable[[float], float] = lambda rows: rows
    pace: Pace = field(default_factory=Pace)

    def finish(self, workers: int, report: Callable[..., None]) -> None:
        while self.done() < self.total:
            self._timed_step()
            report()

    def seconds_left(self) -> float:
        """A new stage is timed on its first step, and that work is kept."""
        if not self.done():
            self._timed_step()
        return self.pace.seconds_for(self.total - self.done())

    def _timed_step(self) -> None:
        with self.pace.timing(0):
            self.step()
        self.pace.units = self.done()


class Shuffles(Stage):
    """A permutation run, which can use workers and makes its own forecast."""

    def __init__(self, run: PermutationRun, total: int) -> None:
        power = 2 if isinstance(run.statistic, PairwiseStatistic) else 1
        super().__init__(lambda: run.done, total, partial(run.step, total, 1), lambda k: k**power)
        self.run = run

    def finish(self, workers: int, report: Callable[..., None]) -> None:
        self.run.extend_to(self.total, workers, report)

    def seconds_left(self) -> float:
        return self.run.forecast(self.total)


class Searching(Stage):
    """The search among columns, pairs and rules, which can use workers too."""

    def __init__(self, search: Search, total: int) -> None:
        super().__init__(lambda: search.done, total, partial(search.step, total), search.growth)
        self.search = search

    def finish(self, workers: int, report: Callable[..., None]) -> None:
        report()
        if Workers(workers).count > 1:
            self.search.extend_to(self.total, workers, report)
        super().finish(workers, report)


class Stages:
    """The joint test unless the search computes it too, the search, and the ratio's folds."""

    def __init__(
        self,
        samples: Samples,
        variables: list[Variable],
        method: str,
        n_resamples: int,
        rng: RandomSource,
        **options: Any,
    ) -> None:
        self.n_resamples = n_resamples
        self.run = start_run(method, samples, rng, **options)
        self.rows = samples.design.rows(self.run.seed)
        self.search = Search(variables, samples, self.rows, self.run.seed, self.run)
        self.no_size = why_no_size(samples.design)
        self.ratio = ratio = None if self.no_size else CrossFit(samples, variables, self.rows)
        self.all: list[Stage] = [] if self.search.run else [Shuffles(self.run, n_resamples)]
        self.all.append(Searching(self.search, n_resamples))
        if ratio:
            # It is fitted on a bounded number of rows.
            self.all.append(Stage(lambda: ratio.done, FOLDS, ratio.step, lambda rows: 1))

    def finish(self, workers: int = 1, progress: Progress | None = None) -> None:
        """An interruption keeps every finished step. Each stage counts as `n_resamples` steps."""

        def report(*_: int) -> None:
            if progress is not None:
                done = sum(stage.done() * self.n_resamples // stage.total for stage in self.all)
                progress(done, len(self.all) * self.n_resamples)

        for stage in self.all:
            stage.finish(workers, report)


def pilot_size(samples: Samples) -> int:
    return max(PILOT_CELLS // samples.d, PILOT_ROWS)


def forecast(
    samples: Samples, variables: list[Variable], method: str, n_resamples: int, **options: Any
) -> float:
    """The seconds for tables so large that even their first steps are slow, from a few rows."""
    rows = samples.design.rows(0)
    few = rows.at_most(pilot_size(samples))
    chosen, m = few.both, len(few.a)
    samples = samples.take(few)
    variables = [replace(one, values=one.values[chosen], m=m) for one in variables]
    with Pace().timing() as setting_up:
        pilot = Stages(samples, variables, method, n_resamples, 0, **options)
    growth = len(rows) / len(few)
    # About half of the setting up is the same for any number of rows.
    return setting_up.seconds / 2 * growth + sum(
        (stage.seconds_left() + stage.pace.seconds) * stage.growth(growth) for stage in pilot.all
    )
