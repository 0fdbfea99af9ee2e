"""Reading a million-row CSV file, beside pandas.read_csv: `python -m benchmarks.reading`.

The target is at most twice the time of pandas for the clean files. Both readers use the same cores.
"""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from benchmarks.timing import seconds_in_turns
from lstt_core import read_table

TARGET = 2.0


def tables(rows: int) -> dict[str, tuple[pd.DataFrame, dict[str, Any]]]:
    """Each table, with the keywords in which its file departs from a clean CSV."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(rows, 10))).add_prefix("x")
    mixed = pd.DataFrame(
        {
            "id": np.arange(rows),
            "height": rng.normal(170, 10, rows).round(1),
            "income": np.where(rng.random(rows) < 0.05, np.nan, rng.lognormal(8, 1, rows).round(2)),
            "visits": rng.poisson(3, rows),
            "region": rng.choice(["north", "south", "east", "west"], rows),
            "member": rng.choice(["yes", "no"], rows),
            "day": (np.datetime64("2024-01-01") + rng.integers(0, 365, rows)).astype(str),
        }
    )
    return {
        "10 columns of full-precision numbers": (numbers, {}),
        "10 columns with 3 decimals": (numbers.round(3), {}),
        "10 columns of ratings from 1 to 5": (numbers.abs().clip(1, 5).astype(int), {}),
        "7 mixed columns": (mixed, {}),
        "the same with ; and decimal commas": (mixed, {"sep": ";", "decimal": ","}),
    }


@click.command(help=__doc__)
@click.option("--rows", default=1_000_000, show_default=True)
@click.option("--repeats", default=9, show_default=True)
def main(rows: int, repeats: int) -> None:
    click.echo(f"| {rows:,} rows | read_table | pandas | ratio | target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, (frame, dialect) in tables(rows).items():
            frame.to_csv(path, index=False, **dialect)
            numbers = frame.select_dtypes("number")
            np.testing.assert_array_equal(read_table(path).frame[numbers.columns], numbers)
            readers = [partial(read_table, path), partial(pd.read_csv, path, **dialect)]
            ours, theirs = seconds_in_turns(readers, repeats).min(axis=0)
            met = "met" if ours <= TARGET * theirs else "NOT met"
            target = "none" if dialect else f"at most {TARGET:g}: {met}"
            click.echo(
                f"| {name} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} | {target} |"
            )


if __name__ == "__main__":
    main()
