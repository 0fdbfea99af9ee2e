"""False flags, ranking and wording. The results are in docs/validation.md."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import click
import joblib
import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from benchmarks.problems import Sampler, correlated, mapped, normal
from benchmarks.rates import print_header, print_row
from lstt_core.findings.search import Finding, Search
from lstt_core.permutation.run import PermutationRun
from lstt_core.samples.samples import Samples
from lstt_core.stats.aggregated.statistic import ColumnsAlone
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables

LEVEL, SHUFFLES = 0.05, 199
Draw = Callable[[Generator], tuple[ArrayLike, ArrayLike]]


def prepared(tables: tuple[ArrayLike, ArrayLike]) -> Samples:
    a, b = (pd.DataFrame(table).rename(columns=str) for table in tables)
    plan = plan_columns(TwoTables(a, b))
    return plan.samples()


def findings(draw: Draw, rng: Generator) -> tuple[Finding, ...]:
    """What `compare` ranks, without the time that its other stages take. Columns are "0", "1", …"""
    samples, seed = prepared(draw(rng)), int(rng.integers(2**32))
    search = Search(PermutationRun(ColumnsAlone(samples, seed)))
    search.extend_to(SHUFFLES)
    return search.findings(LEVEL)


def two(p: Sampler, q: Sampler, m: int = 200, n: int = 200) -> Draw:
    return lambda rng: (p(rng, m), q(rng, n))


def messy(rng: Generator, rows: int) -> pd.DataFrame:
    size = rng.normal(size=rows)
    return pd.DataFrame(
        {
            "size": np.where(rng.random(rows) < 0.2, np.nan, size),
            "income": np.exp(size + rng.normal(size=rows)),
            "rating": np.clip(np.rint(3 + size + rng.normal(size=rows)), 1, 5),
            "drink": rng.choice(["tea", "coffee", "juice", ""], rows, p=[0.6, 0.27, 0.03, 0.1]),
            "member": rng.choice(["yes", "no"], rows, p=[0.1, 0.9]),
            "noise": rng.standard_cauchy(rows),
        }
    )


def _half_blank(rows: Any) -> Any:
    rows[::2, 0] = np.nan
    return rows


_TIED, _PAIR = correlated(5, 0.7), np.array([1.0, 1, 0, 0, 0])
_ALIKE = correlated(8, 0.8, 8)
NULLS: dict[str, Draw] = {
    "20 normal columns, 200 a side": two(normal(20), normal(20)),
    "8 columns correlated 0.8, 25 a side": two(_ALIKE, _ALIKE, 25, 25),
    "categories, gaps, ties and heavy tails, 30 against 120": two(messy, messy, 30, 120),
}
ONE_SHIFTED = two(normal(20), normal(20, shift=0.6, changed=1))
CORRELATION_ONLY = two(normal(5), correlated(5, 0.65), 150, 150)
SAME_CORRELATION: dict[str, Draw] = {
    "two independent columns shifted by 1": two(normal(5), normal(5, shift=1, changed=2)),
    "two correlated columns shifted by 2": two(_TIED, mapped(_TIED, lambda z: z + 2 * _PAIR)),
    "two correlated columns 3 times wider": two(_TIED, mapped(_TIED, lambda z: z * 3**_PAIR)),
    "one of them shifted by 2": two(_TIED, mapped(_TIED, lambda z: z + 2 * np.eye(5)[0])),
    "one of them blank in every second row": two(_TIED, mapped(_TIED, _half_blank)),
}


@dataclass(frozen=True)
class Runs:
    seed: int
    workers: int

    def __call__(self, name: str, trial: Callable[[Generator], Any], count: int) -> list[Any]:
        seeds = np.random.SeedSequence([self.seed, zlib.crc32(name.encode())]).spawn(count)
        calls = (joblib.delayed(trial)(np.random.default_rng(seed)) for seed in seeds)
        return list(joblib.Parallel(self.workers)(calls))


def _flags(runs: Runs, trials: int) -> None:
    print_header("no difference", "a column is flagged", "a column or a pair is")
    for name, draw in NULLS.items():
        flagged = [
            [f for f in run if f.differs] for run in runs(name, partial(findings, draw), trials)
        ]
        columns = [any(f.pair is None for f in run) for run in flagged]
        print_row([name, float(np.mean(columns)), float(np.mean(list(map(bool, flagged))))])


def _ranking(runs: Runs, trials: int) -> None:
    print_header(
        "change", "first of its kind", "first of all", "flagged and named", "others flagged"
    )
    for name, draw, target, aspect in (
        ("one of 20 shifted by 0.6", ONE_SHIFTED, ("0",), "location"),
        ("one pair of 10 correlated 0.65", CORRELATION_ONLY, ("0", "1"), "correlation"),
    ):
        outcomes = [
            (
                next(f for f in run if len(f.names) == len(target)).names == target,
                run[0].names == target,
                any(f.names == target and aspect in f.aspects for f in run),
                any(f.differs and f.names != target for f in run),
            )
            for run in runs(name, partial(findings, draw), trials)
        ]
        print_row([name, *map(float, np.mean(outcomes, axis=0))])


def _wording(runs: Runs, trials: int) -> None:
    print_header("same rank correlations", "a change in correlation is reported")
    for name, draw in SAME_CORRELATION.items():
        found = runs(name, partial(findings, draw), trials)
        said = [any("correlation" in f.aspects for f in run) for run in found]
        print_row([name, float(np.mean(said))])


# Each part, and its number of trials.
Parts = dict[str, tuple[Callable[[Runs, int], None], int]]
PARTS: Parts = {
    "flags": (_flags, 1000),
    "ranking": (_ranking, 1000),
    "wording": (_wording, 400),
}


def command(about: str | None, known: Parts) -> click.Command:
    """The command that runs any of a benchmark's parts."""

    @click.command(help=about)
    @click.option("--part", "parts", type=click.Choice(known), multiple=True, default=list(known))
    @click.option("--trials", type=int, help="In place of each part's own number.")
    @click.option("--seed", default=0, show_default=True)
    @click.option("--workers", default=-1)
    def main(parts: list[str], trials: int | None, seed: int, workers: int) -> None:
        for measure, usual in (known[part] for part in parts):
            measure(Runs(seed, workers), trials or usual)

    return main


if __name__ == "__main__":
    command(__doc__, PARTS)()
