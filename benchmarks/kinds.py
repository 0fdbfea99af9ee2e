"""False alarms, power and cost of the kinds of column. Results: docs/columns.md."""

import resource
import time
from collections.abc import Callable
from functools import partial

import click
import numpy as np
import pandas as pd

from benchmarks.rates import Test, Trials, print_header, print_row
from lstt_core import compare
from lstt_core.samples.samples import Samples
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
    shops = rng.choice(150, 4 * rows, p=chances / chances.sum())
    return [f"shop {j}" for j in np.where(rng.random(4 * rows) < 0.15 * change, 70, shops)]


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


def draw(cells: Cells, change: float, rng: np.random.Generator) -> Samples:
    """Tables of unequal size. Nothing is told of the column's kind."""
    a, b = pd.Series(cells(rng, 40, 0)), pd.Series(cells(rng, 60, change))
    column = plan_column("x", JointColumn([a, b]), ("A", "B"))
    if not column.used or column.kind != KINDS[cells]:
        raise click.ClickException(f"{cells.__name__} was taken for: {column.kind} {column.reason}")
    return Samples.of_columns([column.typed(len(a))])


@click.group(context_settings={"show_default": True})
def main() -> None:
    pass


@main.command()
@click.option("--trials", default=2000, help="With no difference. A twentieth as many have one.")
@click.option("--shuffles", default=19)
@click.option("--seed", default=0)
@click.option("--workers", default=1)
def level(trials: int, shuffles: int, seed: int, workers: int) -> None:
    print_header("kind", "false alarms", "a plain change is found")
    for cells in KINDS:
        name = cells.__name__.replace("_", " ")
        rates = [
            Trials(count, shuffles, seed, workers).rate(
                f"{name} {change}", partial(draw, cells, change), Test("tabular")
            )
            for change, count in ((0, trials), (1, max(trials // 20, 1)))
        ]
        print_row([name, *rates])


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
