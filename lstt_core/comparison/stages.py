"""The slow parts of a comparison, in steps that can be timed, watched and resumed."""

import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lstt_core.base.samples import Samples
from lstt_core.base.seeds import RandomSource
from lstt_core.comparison.effect.crossfit import FOLDS, MIN_ROWS, CrossFit
from lstt_core.comparison.search.findings import Search
from lstt_core.comparison.search.pairs import affordable_rows
from lstt_core.comparison.variables import Variable
from lstt_core.permutation.run import Progress
from lstt_core.stats.methods import start_run
from lstt_core.stats.pairwise import PairwiseStatistic

# A forecast tries out this many cells, in at least this many rows.
PILOT_CELLS = 300_000
PILOT_ROWS = 1500


class Seconds(NamedTuple):
    test: float
    columns: float
    pairs: float
    ratio: float


class Stages:
    """The joint test, the search among columns and pairs, and the ratio's folds."""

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
        self.search = Search(variables, samples, self.rows, self.run.seed)
        enough = min(samples.m, samples.n) >= MIN_ROWS
        self.ratio = CrossFit(samples, self.rows) if enough else None
        self._seconds_per_fold = 0.0

    @property
    def progress(self) -> tuple[int, int]:
        """Done and total. Each stage counts as `n_resamples` steps."""
        folds = self.ratio.done if self.ratio else FOLDS
        done = self.run.done + self.search.done + folds * self.n_resamples // FOLDS
        return done, 3 * self.n_resamples

    def finish(self, workers: int = 1, progress: Progress | None = None) -> None:
        """An interruption keeps every finished step."""

        def report(*_: int) -> None:
            if progress is not None:
                progress(*self.progress)

        self.run.extend_to(self.n_resamples, workers, report)
        while self.search.done < self.n_resamples:
            self.search.step(self.n_resamples)
            report()
        while self.ratio and self.ratio.done < FOLDS:
            self._fold(self.ratio)
            report()

    def seconds_left(self) -> Seconds:
        """Each stage is timed on its first step, and that work is kept."""
        search, ratio = self.search, self.ratio
        if not search.done:
            search.step(self.n_resamples)
        if ratio and not ratio.done:
            self._fold(ratio)
        columns, pairs = search.seconds * (self.n_resamples - search.done) / search.done
        folds = (FOLDS - ratio.done) * self._seconds_per_fold if ratio else 0.0
        return Seconds(self.run.seconds_for(self.n_resamples), columns, pairs, folds)

    def _fold(self, ratio: CrossFit) -> None:
        started = time.perf_counter()
        ratio.step()
        self._seconds_per_fold = time.perf_counter() - started


def pilot_size(samples: Samples) -> int:
    return max(PILOT_CELLS // samples.d, PILOT_ROWS)


def forecast(
    samples: Samples, variables: list[Variable], method: str, n_resamples: int, **options: Any
) -> float:
    """The seconds for tables so large that even their first steps are slow, from a few rows."""
    rows = samples.design.rows(0)
    few = rows.at_most(pilot_size(samples))
    chosen, m = few.both, len(few.a)
    started = time.perf_counter()
    pilot = Stages(
        replace(samples, pooled=samples.pooled[chosen], m=m),
        [replace(variable, values=variable.values[chosen], m=m) for variable in variables],
        method,
        n_resamples,
        0,
        **options,
    )
    setting_up = time.perf_counter() - started
    left, growth = pilot.seconds_left(), len(rows) / len(few)
    columns, pairs = np.add(pilot.search.seconds, [left.columns, left.pairs])
    for_pairs = affordable_rows(pilot.search.n_pairs)
    return float(
        left.test * growth ** (2 if isinstance(pilot.run.statistic, PairwiseStatistic) else 1)
        # About half of the setting up is the same for any number of rows.
        + (columns + setting_up / 2) * growth
        + pairs * min(len(rows), for_pairs) / min(len(few), for_pairs)
        + left.ratio * FOLDS / (FOLDS - 1)
    )
