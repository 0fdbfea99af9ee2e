"""`compare` beside Evidently's data-drift report, both with their defaults: docs/validation.md."""

import json
import os
import subprocess
import sys
import tempfile
import venv
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import numpy as np

from benchmarks import planted_problems as problems
from benchmarks.compare_speed import ROOT, flights
from benchmarks.rates import print_header, print_row
from lstt_core.base.arrays import FloatArray

# It cannot share our environment, because it needs an older pandas and plotly.
EVIDENTLY = ("evidently==0.7.23", "pandas==2.3.*")
WORKER = Path(__file__).with_name("drift_worker.py")
QUIET = {"DO_NOT_TRACK": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
FLIGHTS = 200_000


def drawn(change: str, trials: int) -> Iterator[problems.Two]:
    for trial in range(trials):
        rng = np.random.default_rng([zlib.crc32(change.encode()), trial])
        table = problems.load(str(rng.choice(list(problems.TABLES["fresh"]))))
        plant = problems.CHANGES.get(change)
        yield plant(table, rng)[0] if plant else problems.unchanged(table, rng)


def answers(pairs: Iterable[problems.Two], pythons: dict[str, str]) -> FloatArray:
    """(tools, pairs, what the worker prints). Both tools read the same files."""
    environment = os.environ | QUIET | {"PYTHONPATH": str(ROOT)}
    with tempfile.TemporaryDirectory() as folder:
        for number, pair in enumerate(pairs):
            for side, table in zip("ab", pair, strict=True):
                table.to_csv(Path(folder, f"{number:05}.{side}"), index=False)
        commands = ([python, "-P", str(WORKER), tool, folder] for tool, python in pythons.items())
        printed = (subprocess.check_output(command, env=environment) for command in commands)
        return np.array([json.loads(text) for text in printed], float)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--trials", default=40, help="For each change. Five times as many have none.")
@click.option("--environment", type=Path, default=ROOT / "build/evidently", help="For Evidently.")
def main(trials: int, environment: Path) -> None:
    if not (python := environment / "bin" / "python").exists():
        venv.create(environment, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *EVIDENTLY], check=True)
    pythons = {"lstt": sys.executable, "evidently": str(python)}
    print_header("change in B", "ours", "ours, any finding", "Evidently", "Evidently, any column")
    small = []
    for change in ("none", *problems.CHANGES):
        found = answers(drawn(change, trials * (5 if change == "none" else 1)), pythons)
        print_row([change, *found[:, :, :2].mean(axis=1).ravel()])
        small.append(found)
    table = flights(FLIGHTS)
    # A small pair goes first, so that the imports are not timed.
    large = answers([*drawn("none", 1), (table[::2], table[1::2])], pythons)[:, 1]
    print_row([f"none, {FLIGHTS:,} flights", *large[:, :2].ravel()])
    print_header("cost", "ours", "Evidently")
    print_row(["seconds for 1,000 rows", *np.median(np.hstack(small)[:, :, 2], axis=1)])
    print_row(["seconds for the flights", *large[:, 2]])
    print_row(["GB for the flights", *large[:, 3]])


if __name__ == "__main__":
    main()
