"""Intervals, adjusting and equivalence, at level 0.05. The results are in docs/validation.md."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, get_args

import click
import numpy as np
from numpy.random import Generator
from scipy import signal, special

from benchmarks import planted_problems
from benchmarks.rates import LEVEL, Trials, print_header, print_row
from lstt_core.base.arrays import FloatArray
from lstt_core.design.collection import Collection, Held, matches
from lstt_core.design.free import Design
from lstt_core.design.of_arrays import collection_of
from lstt_core.findings.differences import column_difference
from lstt_core.findings.equivalence import Answer, equivalence
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.samples.variables import TypedColumn, Variable
from lstt_core.stats.aggregated.pool import normal_scores
from lstt_core.stats.methods import COMPARE_METHOD, start_run
from lstt_core.tables.margins import Margin
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables

# A's and B's standard normal values, and the keywords of their design.
Noise = tuple[FloatArray, FloatArray, dict[str, Any]]
SHIFT, LEVELS, ROWS, SHUFFLES = 0.5, 10, 1000, 39
# Rows a side, the margin, and B's true shift and spread.
MARGINS: list[tuple[int, Margin, float, float]] = [
    (100, 0.5, 0.5, 1),
    (100, {"y": 0.5}, 0.5, 1),
    (3000, 0.2, 0.2, 1),
    (3000, 0.2, 0, np.exp(0.2)),
    (3000, 0.2, 0, 1),
    (100, 0.5, 0, 2),
]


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


@cache
def typed_columns(name: str) -> tuple[TypedColumn, ...]:
    """A table is planned once, since that takes a third as long as a trial."""
    table = planted_problems.load(name)
    halves = TwoTables(table.iloc[: len(table) // 2], table.iloc[len(table) // 2 :])
    return plan_columns(halves, independent=True).samples().table


def confounded(held: int, shift: float, rng: Generator) -> tuple[Samples, float]:
    """Real rows, whose chance of being in B depends on `held` columns. B moves another number."""
    table = typed_columns(rng.choice(list(planted_problems.TABLES["tuning"])))
    rows = rng.choice(len(table[0].parts[0].values), ROWS, replace=False)
    numbers = [one for one in table if _is_number(one.parts[0])]
    first, moved = (numbers[i] for i in rng.choice(len(numbers), 2, replace=False))
    others = [table[i] for i in rng.permutation(len(table)) if table[i] not in (first, moved)]
    fixed = [one.parts[0] for one in (first, *others[: held - 1])]
    g = [normal_scores(np.nan_to_num(one.values[rows], nan=-1)) for one in fixed]
    odds = sum(g) / np.sqrt(held) + 0.4 * (g[0] ** 2 - 1) + (0.4 * g[0] * g[1] if held > 1 else 0)
    in_b = rng.random(ROWS) < special.expit(odds)
    rows, m = np.r_[rows[~in_b], rows[in_b]], int((~in_b).sum())
    compared = [one.take(rows, m) for one in (moved, *others[held - 1 :])]
    values = compared[0].parts[0].values
    values[m:] += (truth := shift * float(np.nanstd(values)))
    columns = tuple(Held(one.values[rows], one.levels is not None) for one in fixed)
    collection = Collection(m, {"adjust": matches(columns)}, held=columns)
    return Samples.of_columns(compared).under(collection), truth


def _is_number(variable: Variable) -> bool:
    return variable.levels is None and len(np.unique(variable.values)) > planted_problems.FEW_VALUES


def adjusted(held: int, shift: float, rng: Generator) -> list[bool]:
    """Whether the test rejects, and whether the moved column's interval has the truth."""
    samples, truth = confounded(held, shift, rng)
    low, high = column_difference(samples.table[0], samples.design).interval
    run = start_run(COMPARE_METHOD, samples, rng)
    return [run.rejects(LEVEL, SHUFFLES), low <= truth <= high]


def adjusting(shift: float, count: int, trials: Callable[[int], Trials]) -> None:
    print_header("columns held fixed", "rejections", "coverage")
    for held in (1, 2, 4):
        rates = trials(count).rates(f"{held} held", partial(adjusted, held, shift))
        print_row([str(held), *rates])


def is_equivalent(
    rows: int, margin: Margin, shift: float, spread: float, rng: Generator
) -> list[bool]:
    """Without the size's veto, which could only say "equivalent" less often."""
    values = np.r_[rng.normal(size=rows), rng.normal(shift, spread, rows)]
    found = equivalence([column(values, rows)], Design(rows, rows), margin, LEVEL, 0.0)
    return [found.answer == answer for answer in get_args(Answer)]


def margins(trials: Callable[[int], Trials]) -> None:
    print_header("rows a side", "margin", "shift", "ratio of SDs", *get_args(Answer))
    for case in MARGINS:
        rates = trials(2000).rates(str(case), partial(is_equivalent, *case))
        print_row([*(str(one) if isinstance(one, dict) else f"{one:g}" for one in case), *rates])


PARTS: dict[str, Callable[[Callable[[int], Trials]], None]] = {
    "coverage": coverage,
    "level": partial(adjusting, 0.0, 1000),
    "power": partial(adjusting, 0.2, 100),
    "equivalence": margins,
}


@click.command(help=__doc__)
@click.argument("part", type=click.Choice(list(PARTS)))
@click.option("--trials", type=int, help="In place of each part's own number.")
@click.option("--seed", default=0, show_default=True)
@click.option("--workers", default=-1)
def main(part: str, trials: int | None, seed: int, workers: int) -> None:
    PARTS[part](lambda usual: Trials(trials or usual, SHUFFLES, seed, workers))


if __name__ == "__main__":
    main()
