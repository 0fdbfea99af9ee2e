"""Rejection rates over seeded trials, printed as Markdown tables."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import click
import joblib
import numpy as np
from threadpoolctl import threadpool_limits

from lstt_core.samples.samples import Samples
from lstt_core.stats.methods import start_run

LEVEL = 0.05
Draw = Callable[[np.random.Generator], Samples]


@dataclass(frozen=True)
class Trials:
    count: int
    n_resamples: int
    seed: int
    workers: int

    def rate(self, name: str, draw: Draw, test: "Test") -> float:
        """Trial i of a named problem has the same data for every test."""

        def rejects(rng: np.random.Generator) -> list[bool]:
            run = start_run(test.method, draw(rng), rng, **test.options)
            return [run.rejects(LEVEL, self.n_resamples)]

        return self.rates(name, rejects)[0]

    def rates(
        self, name: str, trial: Callable[[np.random.Generator], Sequence[float]]
    ) -> list[float]:
        """The mean of each figure that a trial gives."""
        seeds = ([self.seed, zlib.crc32(name.encode()), i] for i in range(self.count))
        jobs = (joblib.delayed(trial)(np.random.default_rng(seed)) for seed in seeds)
        with threadpool_limits(1):
            return list(np.mean(joblib.Parallel(n_jobs=self.workers)(jobs), axis=0))


@dataclass(frozen=True)
class Test:
    method: str
    options: dict[str, Any] = field(default_factory=dict)


def print_header(*cells: str) -> None:
    click.echo()
    print_row(cells)
    click.echo("|" + "---|" * len(cells))


def print_row(cells: Iterable[str | float]) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:.3f}" for cell in cells)
    click.echo(f"| {' | '.join(texts)} |")
