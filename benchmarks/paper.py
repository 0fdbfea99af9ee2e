"""The paper's experiment: `python -m benchmarks.paper FOLDER`, with the six CSV files in FOLDER.

It resumes or keeps the results that are stored; delete them to measure anew. Then it prints the
tables for docs/experiments.md and draws that page's figure, which needs Chromium.
"""

import argparse
import shlex
from pathlib import Path

import pandas as pd

from lstt_core.cli.main import main as lstt
from lstt_core.experiments import paper
from lstt_core.experiments.figure_file import figure_html
from lstt_core.experiments.panels import paper_sheet
from lstt_core.experiments.samplers import DIFFERENT, SAME
from lstt_core.experiments.wording import how_made
from tests.browser.driver import chromium

FIGURE = Path(__file__).parents[1] / "docs" / "images" / "paper.png"


def measure(folder: Path, workers: int) -> None:
    for data_set in paper.DATA_SETS:
        arguments = [*data_set.arguments(folder, data_set.path), "--workers", str(workers)]
        print(f"\n$ lstt {shlex.join(arguments)}", flush=True)
        lstt(arguments, standalone_mode=False)
        data_set.path.with_suffix(".html").unlink()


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
