"""The paper's experiment: `python -m benchmarks.paper FOLDER`, with the six CSV files in FOLDER.

It resumes or keeps the results that are stored; delete them to measure anew. Then it prints the
tables for docs/validation.md and draws the manual's figure, which needs Chromium.
"""

import argparse
import shlex
from pathlib import Path

import pandas as pd

from lstt_core.cli.main import main as lstt
from lstt_core.experiments import paper
from lstt_core.experiments.panels import figure_html, paper_sheet
from lstt_core.experiments.samplers import DIFFERENT, SAME
from lstt_core.experiments.wording import how_made
from tests.browser.driver import chromium

FIGURE = Path(__file__).parents[1] / "docs" / "images" / "paper.png"
METHODS = ("classic", "holdout", "aggregated", "mmd")
TRIALS = 100
SHUFFLES = 99
SEED = 2011
ETAS = {
    "banana": (0.002, 0.004, 0.008, 0.015, 0.03, 0.07),
    "breast_cancer": (0.05, 0.1, 0.15, 0.25, 0.4, 0.65),
    "diabetes": (0.015, 0.025, 0.04, 0.07, 0.11, 0.18),
    "flare_solar": (0.01, 0.02, 0.03, 0.05, 0.08, 0.14),
    "german": (0.015, 0.03, 0.05, 0.08, 0.13, 0.22),
    "heart": (0.03, 0.045, 0.06, 0.09, 0.13, 0.2),
}


def arguments(table: Path, etas: tuple[float, ...], out: Path) -> list[str]:
    """What follows `lstt` in the command that makes a set's results."""
    return [
        *("power", str(table), "--group", "class", "--values", "1", "-1"),
        *("--eta", ",".join(f"{eta:g}" for eta in etas), "--method", ",".join(METHODS)),
        *("--trials", str(TRIALS), "--permutations", str(SHUFFLES), "--seed", str(SEED)),
        *("--out", str(out)),
    ]


def measure(folder: Path, workers: int) -> None:
    for name, etas in ETAS.items():
        out = paper.STORED / f"{name}.csv"
        command = [*arguments(folder / out.name, etas, out), "--workers", str(workers)]
        print(f"\n$ lstt {shlex.join(command)}", flush=True)
        lstt(command, standalone_mode=False)
        out.with_suffix(".html").unlink()


def print_rates() -> None:
    table = pd.concat(saved.table for saved in paper.stored_results().values())
    table["accepted"] = 1 - table["rejection_rate"]
    different, same = (table[table["truth"] == truth] for truth in (DIFFERENT, SAME))
    largest = different[different["eta"] == different.groupby("data")["eta"].transform("max")]
    for title, rows in (
        ("P = Q, mean over η", same),
        ("P ≠ Q, mean over η", different),
        ("P ≠ Q, at the largest η", largest),
    ):
        rates = rows.pivot_table("accepted", "data", "method", sort=False)
        print(f"\nShare not rejected, {title}\n{rates.to_string(float_format='{:.1%}'.format)}")


def draw() -> None:
    made = how_made(next(iter(paper.stored_results().values())).settings)
    FIGURE.parent.mkdir(exist_ok=True)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900}, device_scale_factor=1.5)
        page.set_content(figure_html("How often H₀ is not rejected", paper_sheet(), made))
        page.wait_for_load_state("networkidle")
        page.locator("main").screenshot(path=FIGURE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, nothing is measured")
    parser.add_argument("--workers", type=int, default=1)
    given = parser.parse_args()
    if given.folder:
        measure(given.folder, given.workers)
    print_rates()
    draw()


if __name__ == "__main__":
    main()
