"""A permutation run that can be paused and extended."""

from contextlib import nullcontext

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.checks import whole_number
from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.base.work import Progress, Work
from lstt_core.base.workers import Workers, pieces
from lstt_core.design.free import Rows
from lstt_core.permutation.pvalue import is_extreme, pvalue, rejection_rank, resolution_notes
from lstt_core.permutation.result import RunResult
from lstt_core.permutation.statistic import Statistic

MAX_RESAMPLES = 10_000_000
# For each worker: enough for an even load and a moving bar. Each one sends the statistic anew.
_TASKS = 16


def check_resamples(n_resamples: int) -> int:
    return whole_number("n_resamples", n_resamples, 1, MAX_RESAMPLES)


class PermutationRun(Work):
    """The values of splits 0 (observed), 1, 2, … so far.

    Split i depends on the seed and i alone, so the steps in which a run grows change nothing.
    """

    def __init__(self, statistic: Statistic) -> None:
        super().__init__()
        self.statistic = statistic
        self._values = np.empty(0)

    @property
    def seed(self) -> int:
        return self.statistic.seed

    @property
    def done(self) -> int:
        """The number of null values."""
        return max(len(self._values) - 1, 0)

    @property
    def observed(self) -> float:
        self.extend_to(0)
        return float(self._values[0])

    @property
    def null(self) -> FloatArray:
        return self._values[1:]

    def rows(self, index: int) -> Rows:
        """The two samples of split `index`. Split i ≥ 1 gave null[i − 1]."""
        return self.statistic.samples.design.rows(self.seed, index)

    def extend_to(self, total: int, workers: int = 1, progress: Progress | None = None) -> None:
        """Compute until there are `total` null values. An interruption keeps those finished."""
        team, batch = Workers(workers), self.statistic.batch_size
        if progress is not None:
            progress(min(self.done, total), total)
        pending = range(len(self._values), total + 1)
        if not pending:
            return
        # Tasks are whole batches, so the arithmetic is that of one worker.
        batches = 1 if team.count == 1 else -(-len(pending) // (batch * team.count * _TASKS))
        # The observed split also pays for what is set up once, so it says little of the pace.
        with self.pace.timing(len(pending)) if total else nullcontext():
            for values in team.map(_score, self.statistic, pieces(pending, batches * batch)):
                self.record(len(self._values), values)
                if progress is not None:
                    progress(self.done, total)

    def record(self, first: int, values: FloatArray) -> None:
        """Keep the values of splits `first`, `first` + 1, …, whoever computed them."""
        if not np.isfinite(values).all():
            raise InputError(
                "The statistic is not a finite number for these data and settings. "
                "Standardise the columns, or use less extreme values of σ and λ."
            )
        self._values = np.concatenate([self._values, values[len(self._values) - first :]])
        self._values.flags.writeable = False

    def step(self, total: int, units: int) -> None:
        # Where each batch makes a pass over many rows, a small one saves little time.
        least = 1 if self._seconds_per_batch is None else self.statistic.batch_size // 5
        self.extend_to(min(self.done + max(units, least), total))

    def growth(self, factor: float) -> float:
        return factor**self.statistic.cost_power

    def forecast(self, total: int) -> float:
        """About how long it takes to reach `total`. A new run is timed on its first splits."""
        if self._seconds_per_batch is not None:
            batches = -(-max(total + 1 - len(self._values), 0) // self.statistic.batch_size)
            return batches * self._seconds_per_batch
        if self.done == 0:
            self.extend_to(0)
            self.step(total, 1 + self.statistic.batch_size // 8)
        return self.seconds_left(total)

    @cached_property
    def _seconds_per_batch(self) -> float | None:
        return self.statistic.seconds_per_batch()

    def rejects(self, level: float, n_resamples: int) -> bool:
        """Whether p ≤ level after `n_resamples` shuffles, with no more of them than that takes."""
        rank = rejection_rank(level, check_resamples(n_resamples))
        if rank == 0:
            return False
        # Cheap statistics, which come in large batches, gain nothing from small steps.
        total = max(2 * rank, self.statistic.batch_size // 8)
        while True:
            self.extend_to(min(total, n_resamples))
            null = self.null[:n_resamples]
            extreme = int(is_extreme(null, self.observed).sum())
            if extreme >= rank or extreme + n_resamples - len(null) < rank:
                return extreme < rank
            # Aim at the shuffle where the rate so far would settle it.
            total = len(null) * rank // extreme + rank if extreme else 4 * len(null)

    def result(self, count: int | None = None) -> RunResult:
        """The result from the first `count` null values, or from all so far."""
        self.extend_to(count or 0)
        statistic, samples, null = self.statistic, self.statistic.samples, self.null[:count]
        least = samples.design.least_pvalue
        result = RunResult(
            method=statistic.method,
            statistic=self.observed,
            pvalue=pvalue(null, self.observed),
            null_distribution=null.copy(),
            seed=self.seed,
            settings=dict(statistic.settings),
            notes=(*statistic.notes, *resolution_notes(len(null), least)),
            sizes=samples.design.sizes,
            columns=samples.columns,
            least_pvalue=least,
            design=samples.design.account,
        )
        return statistic.complete(result)


def _score(statistic: Statistic, indices: range) -> FloatArray:
    batches = pieces(indices, statistic.batch_size)
    return np.concatenate([statistic(statistic.splits(batch)) for batch in batches])
