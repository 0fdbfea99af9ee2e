"""False alarms and power under study designs. The results are in docs/validation.md."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import click
import numpy as np
from numpy.random import Generator

from benchmarks import design_problems as problems
from benchmarks.design_problems import Drawn, correlated, wider
from benchmarks.rates import LEVEL, Trials, print_header, print_row
from benchmarks.timing import seconds_in_turns
from lstt_core import aggregated_lstt
from lstt_core.design.of_arrays import collection_of
from lstt_core.findings.search import Search
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.stats.methods import start_run

Problem = Callable[[Generator], Drawn]
TESTS = ("classic", "aggregated", "mmd", "energy", "tabular")
NULL_SHUFFLES = 39

NULLS: dict[str, Problem] = {
    "paired": problems.paired,
    "clustered": problems.clustered,
    "stratified": problems.stratified,
    "series, ρ = 0.5": partial(problems.series, rho=0.5),
    "series, ρ = 0.8": partial(problems.series, rho=0.8),
    "clusters of 2–8 rows against 10–18": partial(problems.clustered, sizes=((2, 8), (10, 18))),
}
CHANGES: dict[str, Problem] = {
    "paired, shift 0.14": partial(problems.paired, shift=0.14),
    "clustered, shift 0.42": partial(problems.clustered, shift=0.42),
    "stratified, shift 0.45": partial(problems.stratified, shift=0.45),
    "series, shift 0.45": partial(problems.series, shift=0.45),
    "paired, spread × 1.25": partial(problems.paired, change=wider(1.25)),
    "clustered, spread × 1.5": partial(problems.clustered, change=wider(1.5)),
    "stratified, spread × 1.8": partial(problems.stratified, change=wider(1.8)),
    "series, spread × 1.5": partial(problems.series, change=wider(1.5)),
    "paired, correlation 0.7": partial(problems.paired, change=correlated(0.7)),
    "clustered, correlation 0.7": partial(problems.clustered, change=correlated(0.7)),
    "stratified, correlation 0.7": partial(problems.stratified, change=correlated(0.7)),
    "series, correlation 0.7": partial(problems.series, change=correlated(0.7)),
}


def samples_of(drawn: Drawn) -> Samples:
    keywords = {"paired": False, "cluster": None, "within": None, "time": False} | drawn.design
    return as_samples(drawn.x, drawn.y).under(collection_of(len(drawn.x), len(drawn.y), **keywords))


def decisions(samples: Samples, tests: Sequence[str], seed: int) -> list[bool]:
    """Each test's, and whether the last one flags any column."""
    runs = [start_run(test, samples, seed) for test in tests]
    search = Search(runs[-1])
    search.extend_to(NULL_SHUFFLES)
    flagged = any(one.differs and not one.pair for one in search.findings(LEVEL))
    return [*(run.rejects(LEVEL, NULL_SHUFFLES) for run in runs), flagged]


def _false_alarms(problem: Problem, tests: Sequence[str], rng: Generator) -> list[bool]:
    drawn, seed = problem(rng), int(rng.integers(2**32))
    samples = samples_of(drawn)
    return [*decisions(samples, tests, seed), drawn.textbook <= LEVEL]


def _power(problem: Problem, shuffles: int, rng: Generator) -> list[bool]:
    drawn = problem(rng)
    run = start_run("aggregated", samples_of(drawn), rng)
    return [run.rejects(LEVEL, shuffles), drawn.textbook <= LEVEL]


def _time() -> None:
    print_header("rows in all", "free", "paired", "cluster", "within", "time")
    for rows in (2000, 20_000, 200_000):
        x, y = np.random.default_rng(0).normal(size=(2, rows // 2, 10))
        place = np.arange(rows // 2)
        designs: list[dict[str, Any]] = [
            {},
            {"paired": True},
            {"cluster": (place // 10, -1 - place // 7)},
            {"within": (place % 5, place % 7 % 5)},
            {"time": True},
        ]
        jobs = [partial(aggregated_lstt, x, y, rng=0, **design) for design in designs]
        free, *others = seconds_in_turns(jobs, 1 if rows > 20_000 else 3).min(axis=0)
        print_row([f"{rows:,}", f"{free:.2f} s", *(f"{one / free:.1f}×" for one in others)])


@click.command(help=__doc__)
@click.argument("part", type=click.Choice(["level", "power", "time"]))
@click.option("--trials", type=int, help="By default 2,000 for the level and 400 for the power.")
@click.option("--only", default="", help="Only the problems whose name starts with this.")
@click.option("--test", "tests", type=click.Choice(TESTS), multiple=True, default=TESTS)
@click.option("--seed", default=0, show_default=True)
@click.option("--workers", default=-1)
def main(
    part: str, trials: int | None, only: str, tests: Sequence[str], seed: int, workers: int
) -> None:
    if part == "level":
        print_header("P = Q", *tests, "any column", "textbook")
        runs = Trials(trials or 2000, NULL_SHUFFLES, seed, workers)
        for name, problem in filter(lambda one: one[0].startswith(only), NULLS.items()):
            print_row([name, *runs.rates(name, partial(_false_alarms, problem, tests))])
    elif part == "power":
        print_header("change", "aggregated", "textbook")
        runs = Trials(trials or 400, 199, seed, workers)
        for name, problem in filter(lambda one: one[0].startswith(only), CHANGES.items()):
            print_row([name, *runs.rates(name, partial(_power, problem, runs.n_resamples))])
    else:
        _time()


if __name__ == "__main__":
    main()
