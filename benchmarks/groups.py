"""False marks and power among many groups: docs/validation.md."""

from collections.abc import Callable

import click
import numpy as np

from benchmarks.rates import LEVEL, print_header, print_row
from lstt_core.base.arrays import BoolArray
from lstt_core.findings.adjustment import default_resamples, holm, sequential_test
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.stats.methods import METHODS, start_run

# A problem gives each comparison's samples, and whether they truly differ.
Problem = list[tuple[Samples, bool]]


def groups(count: int, rows: int, columns: int, shift: float, rng: np.random.Generator) -> Problem:
    drawn = rng.normal(size=(count, rows, columns))
    drawn[0, :, 0] += shift
    pairs = zip(*np.triu_indices(count, 1), strict=True)
    return [(as_samples(drawn[i], drawn[j]), bool(shift) and i == 0) for i, j in pairs]


PROBLEMS: dict[str, Callable[[np.random.Generator], Problem]] = {
    "3-equal": lambda rng: groups(3, 30, 2, 0, rng),
    "10-equal": lambda rng: groups(10, 30, 2, 0, rng),
    "1-of-6-shifted": lambda rng: groups(6, 100, 4, 1, rng),
}


def marked(problem: Problem, method: str, seed: int) -> BoolArray:
    """The marks of `compare_groups`, without the sizes, which take most of its time."""
    most = default_resamples(len(problem), LEVEL)
    tests = [sequential_test(start_run(method, samples, seed), most) for samples, _ in problem]
    decided = np.array([test.least for test in tests]) * len(tests) <= LEVEL
    return decided & (holm([test.pvalue for test in tests]) <= LEVEL)


@click.group()
def main() -> None:
    pass


@main.command(context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(PROBLEMS))
@click.option("--method", type=click.Choice(METHODS), default="tabular")
@click.option("--runs", default=1000)
@click.option("--seed", default=0)
def rates(names: tuple[str, ...], method: str, runs: int, seed: int) -> None:
    print_header("problem", "test", "runs", "any marked wrongly", "all marked rightly")
    for name in names or PROBLEMS:
        outcomes = []
        for run in range(runs):
            rng = np.random.default_rng([seed, list(PROBLEMS).index(name), run])
            problem = PROBLEMS[name](rng)
            truth, marks = np.array([real for _, real in problem]), marked(problem, method, run)
            outcomes.append([(marks & ~truth).any(), (marks == truth).all()])
        print_row([name, method, str(runs), *np.mean(outcomes, axis=0)])


if __name__ == "__main__":
    main()
