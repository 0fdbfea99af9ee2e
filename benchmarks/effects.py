"""Intervals, adjusting and equivalence, at level 0.05. The results are in docs/effects.md."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click
import numpy as np
from numpy.random import Generator
from scipy import signal, special

from benchmarks.rates import Trials, print_header, print_row
from lstt_core.base.arrays import FloatArray
from lstt_core.design.free import Design
from lstt_core.design.of_arrays import collection_of
from lstt_core.findings.differences import column_difference
from lstt_core.samples.samples import as_samples
from lstt_core.samples.variables import TypedColumn, Variable

# A's and B's standard normal values, and the keywords of their design.
Noise = tuple[FloatArray, FloatArray, dict[str, Any]]
SHIFT, LEVELS = 0.5, 10


def free(rng: Generator) -> Noise:
    return rng.normal(size=60), rng.normal(size=140), {}


def pairs(rng: Generator) -> Noise:
    a, b = 0.8 * rng.normal(size=80) + 0.6 * rng.normal(size=(2, 80))
    return a, b, {"paired": True}


def clusters(rng: Generator) -> Noise:
    """8 and 12 of them, with 2 to 30 rows each."""
    unit = np.repeat(np.arange(20), rng.integers(2, 31, 20))
    values, in_a = 0.6 * rng.normal(size=20)[unit] + 0.8 * rng.normal(size=len(unit)), unit < 8
    return values[in_a], values[~in_a], {"cluster": (unit[in_a], unit[~in_a])}


def strata(rng: Generator) -> Noise:
    own = tuple(rng.choice(3, 100, p=mix) for mix in ([0.6, 0.3, 0.1], [0.2, 0.3, 0.5]))
    a, b = (0.6 * (codes - 1) + 0.8 * rng.normal(size=100) for codes in own)
    return a, b, {"within": own}


def series(rng: Generator, rho: float) -> Noise:
    # The first 200 steps let the series forget its start.
    values = signal.lfilter([np.sqrt(1 - rho**2)], [1, -rho], rng.normal(size=800))
    return values[200:500], values[500:], {"time": True}


NOISES: dict[str, Callable[[Generator], Noise]] = {
    "free rows": free,
    "pairs": pairs,
    "clusters": clusters,
    "strata": strata,
    "series, ρ = 0.5": partial(series, rho=0.5),
    "series, ρ = 0.8": partial(series, rho=0.8),
}


def design_of(a: FloatArray, b: FloatArray, keywords: dict[str, Any]) -> Design:
    return as_samples(a, b).under(collection_of(len(a), len(b), **keywords)).design


def column(values: FloatArray, m: int, levels: int = 0) -> TypedColumn:
    names = tuple(map(str, range(levels))) or None
    return TypedColumn("y", "category" if levels else "number", (Variable("y", values, m, names),))


def covers(noise: Callable[[Generator], Noise], rng: Generator) -> list[bool]:
    """For a number that B shifts and widens, and for unchanged shares of two levels and of ten."""
    a, b, keywords = noise(rng)
    design, m, ranks = design_of(a, b, keywords), len(a), special.ndtr(np.r_[a, b])
    cases = [
        (column(np.r_[a, b + SHIFT + rng.normal(size=len(b))], m), SHIFT),
        (column(1.0 * (ranks < 0.3), m, 2), 0.0),
        (column(np.floor(LEVELS * ranks), m, LEVELS), 0.0),
    ]
    ends = [(column_difference(one, design).interval, truth) for one, truth in cases]
    return [low <= truth <= high for (low, high), truth in ends]


def coverage(trials: Callable[[int], Trials]) -> None:
    print_header("design", "a number", "two levels", "ten levels")
    for name, noise in NOISES.items():
        print_row([name, *trials(2000).rates(name, partial(covers, noise))])


PARTS = {"coverage": coverage}


@click.command(help=__doc__)
@click.argument("part", type=click.Choice(list(PARTS)))
@click.option("--trials", type=int, help="In place of each part's own number.")
@click.option("--seed", default=0, show_default=True)
@click.option("--workers", default=-1)
def main(part: str, trials: int | None, seed: int, workers: int) -> None:
    PARTS[part](lambda usual: Trials(trials or usual, 39, seed, workers))


if __name__ == "__main__":
    main()
