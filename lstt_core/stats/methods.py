"""The tests by name, and the one way to start a run of any of them."""

from typing import Any

import numpy as np

from lstt_core.base.checks import one_of
from lstt_core.base.errors import InputError
from lstt_core.base.work import Progress
from lstt_core.numerics.seeds import RandomSource, resolve_seed
from lstt_core.permutation.result import RunResult
from lstt_core.permutation.run import PermutationRun, check_resamples
from lstt_core.permutation.statistic import Statistic
from lstt_core.samples.samples import Samples
from lstt_core.stats.aggregated.statistic import AggregatedStatistic, TabularStatistic
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.stats.familiar import KolmogorovSmirnov, MeanDifference
from lstt_core.stats.pairwise import EnergyStatistic, MmdStatistic
from lstt_core.stats.serial import serial_notes

STATISTICS = (
    ClassicStatistic,
    AggregatedStatistic,
    TabularStatistic,
    MmdStatistic,
    EnergyStatistic,
)
METHODS: dict[str, type[Statistic]] = {statistic.method: statistic for statistic in STATISTICS}
# What the stage can run beside a test.
BESIDES = {test.method: test for test in (MeanDifference, KolmogorovSmirnov)} | METHODS
# The default for tables: of `compare`, its command and its screen.
COMPARE_METHOD = TabularStatistic.method


def takes_counts(method: str) -> bool:
    """Whether it can shuffle counted cases without a row for each."""
    return issubclass(METHODS[one_of("method", method, METHODS)], AggregatedStatistic)


def start_run(
    method: str, samples: Samples, rng: RandomSource = None, **options: Any
) -> PermutationRun:
    """A run with no shuffles yet. Only the classic test has options: those of `lstt`."""
    if one_of("method", method, METHODS) != "classic" and options:
        raise InputError(
            f"The {method} test has no setting {', '.join(options)}. Only the classic test has."
        )
    statistic = METHODS[method](samples, resolve_seed(rng), **options)
    if not np.ptp(samples.pooled, axis=0).any():
        statistic.notes.append("Every row is the same, so there is nothing to test and p is 1.")
    if samples.design.is_free:
        statistic.notes += serial_notes(samples)
    return PermutationRun(statistic)


def run_test(
    method: str,
    samples: Samples,
    n_resamples: int = 999,
    rng: RandomSource = None,
    workers: int = 1,
    progress: Progress | None = None,
    **options: Any,
) -> RunResult:
    total = check_resamples(n_resamples)
    run = start_run(method, samples, rng, **options)
    run.extend_to(total, workers, progress)
    return run.result()
