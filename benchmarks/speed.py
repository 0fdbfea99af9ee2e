"""Our code beside its peers, in one run and with one BLAS thread. See docs/performance.md."""

import os
import platform
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import click
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.direct import direct_statistic
from benchmarks.footprint import footprint
from benchmarks.rates import print_header, print_row
from benchmarks.timing import seconds_in_turns
from lstt_core import aggregated_lstt, lstt, mmd_test
from lstt_core.base.arrays import FloatArray

RESAMPLES = 999
ROUNDS = 3


@dataclass(frozen=True)
class Comparison:
    job: str
    beside: str
    ours: float
    theirs: float
    target: float

    def cells(self) -> list[str]:
        ratio = self.theirs / self.ours
        return [
            self.job,
            f"{self.ours:.3g} s",
            self.beside,
            f"{self.theirs:,.1f} s",
            f"{ratio:,.1f}×" if ratio < 20 else f"{ratio:,.0f}×",
            f"{self.target:g}×" + ("" if ratio >= self.target else " (not met)"),
        ]


def _draw(rows: int, d: int) -> tuple[FloatArray, FloatArray]:
    x, y = np.random.default_rng(0).normal(size=(2, rows, d))
    x[:, 0] += 0.2
    return x, y


def _seconds(*jobs: Callable[[], object]) -> list[float]:
    """Each job's median time."""
    return [float(median) for median in np.median(seconds_in_turns(jobs, ROUNDS), axis=0)]


def _classic(
    job: str,
    pair: tuple[FloatArray, FloatArray],
    beside: str,
    peer: Callable[[FloatArray, FloatArray, FloatArray, FloatArray], object],
    calls: int,
    target: float,
    **options: Any,
) -> Comparison:
    """The whole test, set-up included, beside a few calls of the peer scaled up to as many."""
    ratio = lstt(*pair, n_resamples=1, rng=0, **options).ratio
    pooled, rng = np.concatenate(pair), np.random.default_rng(0)

    def shuffles() -> None:
        for _ in range(calls):
            x, y = np.split(rng.permutation(pooled / pooled.std(axis=0)), 2)
            peer(x, y, ratio.sigma_grid, ratio.lam_grid)

    ours, theirs = _seconds(partial(lstt, *pair, n_resamples=RESAMPLES, rng=0, **options), shuffles)
    return Comparison(job, beside, ours, theirs * (RESAMPLES + 1) / calls, target)


def classic_jobs() -> Iterator[Comparison]:
    from densratio import densratio

    def peer(x: FloatArray, y: FloatArray, sigmas: FloatArray, lams: FloatArray) -> None:
        with warnings.catch_warnings(action="ignore"):
            densratio(x, y, sigma_range=sigmas, lambda_range=lams, kernel_num=100, verbose=False)

    for rows, d, calls, target in [(200, 2, 40, 25), (200, 10, 40, 6), (1000, 2, 6, 100)]:
        job = f"`lstt`, {rows:,} rows a side, d = {d}"
        yield _classic(job, _draw(rows, d), "`densratio`", peer, calls, target)
    job = "`lstt`, `n_centers=None`, 500 rows a side, d = 2"
    yield _classic(job, _draw(500, 2), "direct solves", direct_statistic, 3, 50, n_centers=None)


def kernel_jobs() -> Iterator[Comparison]:
    from hyppo.ksample import MMD

    pair, few, more = _draw(1000, 2), 2, 12

    def peer(reps: int) -> None:
        with warnings.catch_warnings(action="ignore"):
            MMD().test(*pair, reps=reps, auto=False, workers=1)

    peer(few)  # compiles it
    mmd, aggregated, short, long = _seconds(
        *(
            partial(test, *pair, n_resamples=RESAMPLES, rng=0)
            for test in (mmd_test, aggregated_lstt)
        ),
        partial(peer, few),
        partial(peer, more),
    )
    theirs = short + (long - short) / (more - few) * (RESAMPLES - few)
    yield Comparison("`mmd_test`, 1,000 rows a side, d = 2", "`hyppo` MMD", mmd, theirs, 500)
    yield Comparison("`aggregated_lstt`, the same", "`hyppo` MMD", aggregated, theirs, 200)


def worker_jobs() -> Iterator[Comparison]:
    pair, nulls = _draw(200, 2), {}

    def job(workers: int) -> None:
        nulls[workers] = lstt(*pair, n_resamples=19_999, rng=0, workers=workers).null_distribution

    two, one = _seconds(partial(job, 2), partial(job, 1))
    same = "identical values" if np.array_equal(nulls[1], nulls[2]) else "DIFFERENT VALUES"
    yield Comparison(f"`lstt`, 19,999 shuffles, `workers=2`: {same}", "`workers=1`", two, one, 1.7)


def print_growth() -> None:
    print_header(
        "test", "rows in all", "columns", "shuffles", "workers", "time", "memory", "growth"
    )
    for method, sizes, d, shuffles, workers in [
        ("aggregated", (100_000, 1_000_000), 10, RESAMPLES, 2),
        ("classic", (20_000, 200_000), 10, 9, 1),
        ("aggregated", (2000,), 500, RESAMPLES, 1),
        ("classic", (2000,), 500, RESAMPLES, 1),
    ]:
        before = None
        for rows in sizes:
            seconds, peak = footprint(method, rows, d, shuffles, workers)
            setup = (f"{value:,}" for value in (rows, d, shuffles, workers))
            growth = f"{seconds / before:.1f}× the time" if before else ""
            print_row([method, *setup, f"{seconds:.1f} s", f"{peak / 1e9:.2f} GB", growth])
            before = seconds


RATIOS = {"classic": classic_jobs, "kernel": kernel_jobs, "workers": worker_jobs}
PARTS = [*RATIOS, "growth"]


@click.command(help=__doc__)
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS)
def main(parts: list[str]) -> None:
    click.echo(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print_header("job", "ours", "beside", "theirs", "ratio", "target")
    for jobs in (RATIOS[part] for part in parts if part in RATIOS):
        if jobs is kernel_jobs:
            import hyppo.ksample  # noqa: F401  (its thread pools must exist to be limited)
        with threadpool_limits(1):
            for comparison in jobs():
                print_row(comparison.cells())
    if "growth" in parts:
        print_growth()


if __name__ == "__main__":
    main()
