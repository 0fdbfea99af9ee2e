"""False alarms and power of shuffles in bundles. The results are in docs/validation.md."""

from collections.abc import Callable
from functools import partial
from unittest import mock

import click
import numpy as np
from numpy.random import Generator

from benchmarks.rates import LEVEL, Draw, Test, Trials, print_header, print_row
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.stats.methods import COMPARE_METHOD, start_run

# The rows of each sample, for the power. A bundle then has 19.
ROWS = 20_000
NULLS: dict[str, Draw] = {
    "normal, 6,000 a side": lambda rng: as_samples(*rng.normal(size=(2, 6000))),
    "Cauchy, 1,003 against 11,000": lambda rng: as_samples(
        *np.split(rng.standard_cauchy(12_003), [1003])
    ),
}


def changed(change: Callable[[np.ndarray], np.ndarray], rng: Generator) -> Samples:
    """In the first of two normal columns."""
    x, y = rng.normal(size=(2, ROWS, 2))
    y[:, 0] = change(y[:, 0])
    return as_samples(x, y)


CHANGES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "a shift of 0.035 SD": lambda values: values + 0.035,
    "2.5% more spread": lambda values: values * 1.025,
    "0.1% of the rows moved by 3.5 SD": lambda v: v + 3.5 * (np.arange(ROWS) < ROWS // 1000),
}


def both_ways(draw: Draw, shuffles: int, rng: Generator) -> list[bool]:
    samples, seed = draw(rng), int(rng.integers(2**32))
    in_bundles = start_run(COMPARE_METHOD, samples, seed)
    with mock.patch("lstt_core.design.bundles.bundle_size", return_value=0):
        one_by_one = start_run(COMPARE_METHOD, samples, seed)
    return [run.rejects(LEVEL, shuffles) for run in (in_bundles, one_by_one)]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("part", type=click.Choice(["level", "power"]))
@click.option("--trials", type=int, help="By default 2,000 for the level and 200 for the power.")
@click.option("--seed", default=0)
@click.option("--workers", default=-1)
def main(part: str, trials: int | None, seed: int, workers: int) -> None:
    if part == "level":
        runs = Trials(trials or 2000, 19, seed, workers)
        print_header("P = Q", "false alarms")
        for name, draw in NULLS.items():
            print_row([name, runs.rate(name, draw, Test(COMPARE_METHOD))])
        return
    runs = Trials(trials or 200, 39, seed, workers)
    print_header("change", "in bundles", "one by one")
    for name, change in CHANGES.items():
        trial = partial(both_ways, partial(changed, change), runs.n_resamples)
        print_row([name, *runs.rates(name, trial)])


if __name__ == "__main__":
    main()
