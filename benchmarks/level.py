"""How often each test rejects at level 0.05 when P = Q. The results are in docs/validation.md."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.rates import Draw, Test, Trials, print_header, print_row
from lstt_core import fit_ratio
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.stats.methods import METHODS
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables

VARIANTS = (
    {"direction": "q/p"},
    {"direction": "both"},
    {"relative": 0.5},
    {"estimator": "holdout"},
)


def _normal(m: int, n: int, rng: Generator, shift: float = 0.0) -> Samples:
    return as_samples(rng.normal([shift, 0], 1, (m, 2)), rng.normal(size=(n, 2)))


def _sorted(rng: Generator) -> Samples:
    x, y = rng.normal(size=(2, 50, 2))
    return as_samples(x[x[:, 0].argsort()], y[y[:, 0].argsort()])


def _table(rng: Generator) -> Samples:
    rows = 110
    frame = pd.DataFrame(
        {
            "size": np.where(rng.random(rows) < 0.2, np.nan, rng.normal(size=rows)),
            "income": rng.lognormal(0, 1.5, rows),
            "drink": rng.choice(["tea", "coffee", "juice", ""], rows, p=[0.6, 0.27, 0.03, 0.1]),
            "member": rng.choice(["yes", "no"], rows),
        }
    )
    return plan_columns(TwoTables(frame[:40], frame[40:], ("A", "B"), ())).samples()


def _from_rows(rows: np.ndarray, rng: Generator) -> Samples:
    drawn = rng.permutation(rows)
    return as_samples(drawn[:60], drawn[60:110])


NULLS: dict[str, Draw] = {
    "normal, 50 a side": partial(_normal, 50, 50),
    "normal, 30 against 120": partial(_normal, 30, 120),
    "sorted rows": _sorted,
    "Cauchy": lambda rng: as_samples(*rng.standard_cauchy((2, 50, 2))),
    "ratings of 1 to 5": lambda rng: as_samples(*rng.integers(1, 6, (2, 50))),
    "categories and missing values": _table,
}


@click.command(help=__doc__)
@click.option(
    "--method", "methods", type=click.Choice(METHODS), multiple=True, default=list(METHODS)
)
@click.option("--flare-solar", type=click.Path(exists=True, path_type=Path), help="That CSV file.")
@click.option("--trials", default=2000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--workers", default=-1)
def main(
    methods: list[str], flare_solar: Path | None, trials: int, seed: int, workers: int
) -> None:
    runs, nulls = Trials(trials, 39, seed, workers), dict(NULLS)
    if flare_solar:
        rows = pd.read_csv(flare_solar).drop(columns="class").to_numpy()
        nulls["flare solar"] = partial(_from_rows, rows)
    print_header("P = Q", *methods)
    for name, draw in nulls.items():
        print_row([name, *(runs.rate(name, draw, Test(method)) for method in methods)])
    if "classic" in methods:
        _classic_only(runs)


def _classic_only(runs: Trials) -> None:
    print_header("classic test", "result")
    name = "normal, 50 a side"
    for variant in VARIANTS:
        print_row([f"P = Q, {variant}", runs.rate(name, NULLS[name], Test("classic", variant))])
    name = "power for a shift of 0.5, 100 a side"
    shifted = partial(_normal, 100, 100, shift=0.5)
    print_row([name, replace(runs, n_resamples=99).rate(name, shifted, Test("classic"))])
    rng = np.random.default_rng(runs.seed)
    pairs = (_normal(2000, 2000, rng, shift=0.5) for _ in range(20))
    estimates = [fit_ratio(pair.x, pair.y, rng=rng).divergence for pair in pairs]
    print_row(["mean PE of that shift, 2,000 a side, 20 draws", float(np.mean(estimates))])


if __name__ == "__main__":
    main()
