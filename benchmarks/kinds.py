"""False alarms, power and cost of the kinds of column. Results: docs/validation.md."""

import resource
import time
from collections.abc import Callable
from functools import partial

import click
import numpy as np
import pandas as pd

from benchmarks.rates import LEVEL, Trials, print_header, print_row
from lstt_core import compare
from lstt_core.samples.samples import Samples
from lstt_core.stats.methods import start_run
from lstt_core.tables.column import plan_column
from lstt_core.tables.joint_column import JointColumn

# Each gives the cells of one table. A `change` of 0 is no difference, and 1 a plain one.
Cells = Callable[[np.random.Generator, int, float], list]
SMALL_WORDS = ["the", "and", "was", "not", "very", "with"]
OPTIONS = np.array(["Bike", "Bus", "Car", "Ferry", "Taxi", "Train", "Tram", "Walk"])
SCALE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def text(rng: np.random.Generator, rows: int, change: float, length: int = 6) -> list:
    """Words with Zipf's frequencies, of which there are about as many as rows."""
    spelt = str.maketrans("0123456789", "bakomiturs")
    words = np.array(SMALL_WORDS + [f"w{j}".translate(spelt) for j in range(rows)])
    chances = 1 / np.arange(1, len(words) + 1)
    drawn = rng.choice(words, (rows, 2 * length), p=chances / chances.sum()).tolist()
    sizes, asks = rng.integers(4, 2 * length, rows), rng.random(rows) < 0.05 + 0.4 * change
    return [
        " ".join(own[:size] + ["refund"] * int(ask))
        for own, size, ask in zip(drawn, sizes, asks, strict=True)
    ]


def answers(rng: np.random.Generator, rows: int, change: float) -> list:
    ticked = rng.random((rows, len(OPTIONS))) < 0.3 + 0.4 * change * (OPTIONS == "Bike")
    return [";".join(OPTIONS[own]) for own in ticked]


def many_levels(rng: np.random.Generator, rows: int, change: float) -> list:
    chances = 1 / np.arange(10, 160)
    # Over 100 levels that repeat take more rows than the other kinds.
    shops = rng.choice(150, 200 + rows, p=chances / chances.sum())
    return [f"shop {j}" for j in np.where(rng.random(len(shops)) < 0.15 * change, 70, shops)]


def vectors(rng: np.random.Generator, rows: int, change: float, items: int = 16) -> list:
    return list(rng.normal(0.3 * change, 1, (rows, items)))


def durations(rng: np.random.Generator, rows: int, change: float) -> list:
    seconds = np.rint(2400 * np.exp(rng.normal(0.2 * change, 0.2, rows))).astype(int)
    return [f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}" for s in seconds]


def ordered(rng: np.random.Generator, rows: int, change: float) -> list:
    return [SCALE[j] for j in np.digitize(rng.normal(0.8 * change, 1, rows), [-1, -0.3, 0.3, 1])]


def beyond_the_range(rng: np.random.Generator, rows: int, change: float) -> list:
    values = np.exp(rng.normal(3 + 2.5 * change, 3, rows))
    return ["<0.5" if v < 0.5 else ">900" if v > 900 else f"{v:.2f}" for v in values]


KINDS: dict[Cells, str] = {
    text: "text",
    answers: "answers",
    many_levels: "category",
    vectors: "vector",
    durations: "number",
    ordered: "category",
    beyond_the_range: "number",
}


def rejections(
    cells: Cells, rows: int, change: float, deals: int, shuffles: int, rng: np.random.Generator
) -> list[float]:
    """Whether the column got its kind, and the share of deals that reject. The first deal is the
    tables as they were drawn and planned. The others deal the planned rows anew."""
    a, b = pd.Series(cells(rng, 2 * rows // 5, 0)), pd.Series(cells(rng, 3 * rows // 5, change))
    column = plan_column("x", JointColumn([a, b]), ("A", "B"))
    samples = Samples.of_columns([column.typed(len(a))])
    others = (samples.at(rng.permutation(len(a) + len(b)), len(a)) for _ in range(deals - 1))
    found = [start_run("tabular", one, rng).rejects(LEVEL, shuffles) for one in (samples, *others)]
    return [column.used and column.kind == KINDS[cells], float(np.mean(found)), found[0]]


@click.group(context_settings={"show_default": True})
def main() -> None:
    pass


@main.command()
@click.option("--trials", default=2000, help="With no difference. A fortieth as many have one.")
@click.option("--deals", default=5, help="Trials for each pair of tables that is drawn.")
@click.option("--shuffles", default=19)
@click.option("--seed", default=0)
@click.option("--workers", default=1)
def level(trials: int, deals: int, shuffles: int, seed: int, workers: int) -> None:
    print_header("kind", "recognised", "false alarms", "in first deals", "a plain change is found")
    for cells in KINDS:
        name = cells.__name__.replace("_", " ")
        alike = Trials(trials // deals, shuffles, seed, workers).rates(
            name, partial(rejections, cells, 40, 0, deals, shuffles)
        )
        changed = Trials(max(trials // 40, 1), shuffles, seed, workers).rates(
            f"{name}, changed", partial(rejections, cells, 100, 1, 1, shuffles)
        )
        print_row([name, *alike, changed[1]])


@main.command()
@click.argument("kind", type=click.Choice(["text", "vectors"]))
def cost(kind: str) -> None:
    """One default comparison of 100,000 texts, or of 10,000 vectors of 768 numbers."""
    rng = np.random.default_rng(0)
    if kind == "text":
        sides = [text(rng, 50_000, change, length=20) for change in (0, 0.03)]
    else:
        sides = [vectors(rng, 5000, change, items=768) for change in (0, 0.05)]
    start = time.process_time()
    result = compare(*(pd.DataFrame({kind: side}) for side in sides), rng=0, workers=1)
    result.to_html()
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print_header("column", "CPU seconds", "peak MB", "p", "finding")
    finding = result.columns["description"].iloc[0]
    print_row([kind, f"{seconds:.0f}", f"{peak / 1024:.0f}", result.pvalue, finding])


if __name__ == "__main__":
    main()
