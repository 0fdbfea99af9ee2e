"""Changes planted in real tables: power, level and regions. See docs/validation.md."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import click
import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import stats
from sklearn.ensemble import HistGradientBoostingRegressor

from benchmarks import planted_problems as problems
from benchmarks.rates import LEVEL, Trials, print_header, print_row
from lstt_core.findings.search import Search
from lstt_core.permutation.pvalue import pvalue
from lstt_core.permutation.run import PermutationRun
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import Variable
from lstt_core.stats.methods import start_run
from lstt_core.tables.plan import ColumnPlan, plan_columns
from lstt_core.tables.two_tables import TwoTables

SHUFFLES = 99
# For these changes, one column is to blame, and the benchmark asks whether it leads the findings.
ONE_COLUMN = ("filled in", "wrong unit")
# The regions' problem, and the overlap (intersection over union) that counts as finding it.
REGION_ROWS, REGION_SHARE, ENOUGH_OVERLAP = 1000, 0.12, 0.7


def _table(suite: str, rng: Generator) -> tuple[str, pd.DataFrame]:
    name = str(rng.choice(list(problems.TABLES[suite])))
    return name, problems.load(name)


@cache
def _plan(name: str, rows: int) -> ColumnPlan:
    """Planning would take a third of each trial, so a table's columns are planned once."""
    tables = problems.unchanged(problems.load(name), np.random.default_rng(0), rows)
    return plan_columns(TwoTables(*tables))


def _prepared(name: str, tables: problems.Two) -> Samples:
    plan, both = _plan(name, len(tables[0])), pd.concat(tables, ignore_index=True)
    columns = [
        replace(column, values=both[column.name].astype(column.values.dtype.name))
        for column in plan.used
    ]
    return replace(plan, columns=tuple(columns)).samples()


def _searched(run: PermutationRun, shuffles: int) -> Search:
    """What `compare` finds, without the time that the size takes."""
    search = Search(run)
    search.extend_to(shuffles)
    return search


def per_column(variables: list[Variable]) -> bool:
    """Kolmogorov–Smirnov or χ² for each column, with Bonferroni's rule, as drift reports do it."""

    def pvalues() -> Iterator[float]:
        for variable in variables:
            if variable.levels is None:
                yield stats.ks_2samp(*variable.known(), method="asymp").pvalue
            else:
                counts = variable.counts()
                yield stats.chi2_contingency(counts[:, counts.any(axis=0)]).pvalue

    return min(pvalues()) * len(variables) <= LEVEL


def boosting(variables: list[Variable], rng: Generator) -> bool:
    """Fit the labels on half of the rows, and permute them among the predictions for the rest.

    After Kübler et al., 2022, with scikit-learn's histogram boosting in the place of LightGBM.
    """
    rows = np.column_stack([variable.values for variable in variables])
    labels = 1.0 * (np.arange(len(rows)) < variables[0].m)
    fitted, held = np.array_split(rng.permutation(len(rows)), 2)
    levels = [variable.levels is not None for variable in variables]
    model = HistGradientBoostingRegressor(
        max_iter=50, max_leaf_nodes=8, categorical_features=levels
    )
    witness = model.fit(rows[fitted], labels[fitted]).predict(rows[held])
    null = rng.permuted(np.tile(labels[held], (SHUFFLES, 1)), axis=1) @ witness
    return pvalue(null, labels[held] @ witness) <= LEVEL


def _power_trial(suite: str, change: str, rng: Generator) -> list[float]:
    name, table = _table(suite, rng)
    tables, column = problems.CHANGES[change](table, rng)
    samples = _prepared(name, tables)
    aggregated, tabular = (start_run(method, samples, rng) for method in ("aggregated", "tabular"))
    leads = False
    if change in ONE_COLUMN:
        findings = _searched(tabular, SHUFFLES).findings(LEVEL)
        leads = findings[0].names == (column,)
    ours = [run.rejects(LEVEL, SHUFFLES) for run in (aggregated, tabular)]
    return [
        per_column(samples.variables),
        boosting(samples.variables, rng),
        *ours,
        leads and ours[1],
    ]


def _power(trials: Trials, suite: str) -> None:
    tests = "per column", "boosting", "aggregated", "tabular"
    print_header(f"change, {suite} tables", *tests, "its column leads")
    found = []
    for change in problems.CHANGES:
        *rates, leads = trials.rates(f"{suite} {change}", partial(_power_trial, suite, change))
        print_row([change, *rates, leads / rates[-1] if change in ONE_COLUMN else ""])
        found.append(rates)
    print_row(["mean", *np.mean(found, axis=0), ""])


def _level_trial(suite: str, rng: Generator) -> list[float]:
    name, table = _table(suite, rng)
    samples = _prepared(name, problems.unchanged(table, rng))
    run = start_run("tabular", samples, rng)
    # With 19 shuffles, an exact test rejects 5% of the time too.
    search = _searched(run, 19)
    rejects = run.rejects(LEVEL, 19)
    small = any(region.differs for region in search.regions.found(LEVEL, True))
    flagged = any(finding.differs for finding in search.findings(LEVEL))
    return [rejects, flagged, small, small and rejects]


def _level(trials: Trials, suite: str) -> None:
    print_header(
        "no change", "verdict", "a column or pair", "a rule's p ≤ level", "a rule is marked"
    )
    print_row([f"{suite} tables", *trials.rates(f"{suite} level", partial(_level_trial, suite))])


def _region_trial(suite: str, rng: Generator) -> list[float]:
    name, table = _table(suite, rng)
    inside, _ = problems.segment(table, rng, 2, 0.05, 0.12)
    # The smallest table cannot give as many rows.
    rows = min(REGION_ROWS, int(0.4 * len(table)))
    tables = problems.grown(table, rng, inside, REGION_SHARE, rows)
    samples = _prepared(name, tables)
    run = start_run("tabular", samples, rng)
    first = _searched(run, 39).regions.found(LEVEL, run.rejects(LEVEL, 39))[0]
    planted = inside[table.index.get_indexer(pd.concat(tables).index)]
    overlap = (first.rows & planted).sum() / (first.rows | planted).sum()
    return [first.differs, overlap, overlap >= ENOUGH_OVERLAP]


def _regions(trials: Trials, suite: str) -> None:
    print_header("first rule", "is marked", "mean overlap", f"overlap ≥ {ENOUGH_OVERLAP}")
    print_row([f"{suite} tables", *trials.rates(f"{suite} regions", partial(_region_trial, suite))])


# Each part, and its number of trials.
PARTS = {"power": (_power, 300), "level": (_level, 1000), "regions": (_regions, 200)}


@click.command(help=__doc__)
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=list(PARTS))
@click.option(
    "--tables", type=click.Choice(problems.TABLES), multiple=True, default=list(problems.TABLES)
)
@click.option("--trials", type=int, help="In place of each part's own number.")
@click.option("--seed", default=0, show_default=True)
@click.option("--workers", default=-1)
def main(parts: list[str], tables: list[str], trials: int | None, seed: int, workers: int) -> None:
    for measure, usual in (PARTS[part] for part in parts):
        for suite in tables:
            measure(Trials(trials or usual, SHUFFLES, seed, workers), suite)


if __name__ == "__main__":
    main()
