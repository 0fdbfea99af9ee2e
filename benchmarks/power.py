"""The power of the tests at level 0.05. The results are in docs/validation.md."""

from functools import partial

import click
import numpy as np

from benchmarks.problems import FRESH, MAIN, PUBLISHED, Problem
from benchmarks.rates import Test, Trials, print_header, print_row
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.stats.methods import METHODS

SUITES = {"main": MAIN, "published": PUBLISHED, "fresh": FRESH}


def _draw(problem: Problem, rng: np.random.Generator) -> Samples:
    return as_samples(*problem.draw(rng))


@click.command(help=__doc__)
@click.option("--suite", "suites", type=click.Choice(SUITES), multiple=True, default=list(SUITES))
@click.option(
    "--method",
    "methods",
    type=click.Choice(METHODS),
    multiple=True,
    default=["aggregated", "mmd", "energy"],
)
@click.option("--trials", default=1000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--workers", default=-1)
def main(suites: list[str], methods: list[str], trials: int, seed: int, workers: int) -> None:
    runs = Trials(trials, 199, seed, workers)
    for suite in suites:
        print_header(f"{suite} problems", *methods)
        table = []
        for problem in SUITES[suite]:
            draw = partial(_draw, problem)
            table.append([runs.rate(problem.name, draw, Test(method)) for method in methods])
            print_row([problem.name, *table[-1]])
        print_row(["mean", *np.mean(table, axis=0)])


if __name__ == "__main__":
    main()
