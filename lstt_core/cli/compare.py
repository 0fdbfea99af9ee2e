"""`lstt compare`."""

import json
import os
from pathlib import Path
from typing import Any

import click

from lstt_core.base.checks import check_level
from lstt_core.base.errors import InputError
from lstt_core.cli.flags import group_flags, load_tables, plan_flags, reading_flags
from lstt_core.cli.progress import progress_bar
from lstt_core.comparison.effect.crossfit import MIN_ROWS
from lstt_core.comparison.effect.rows import weights_csv
from lstt_core.comparison.job import Job
from lstt_core.permutation.pvalue import rejection_rank
from lstt_core.permutation.run import MAX_RESAMPLES
from lstt_core.permutation.verdict import too_few_shuffles
from lstt_core.stats.methods import METHODS
from lstt_core.tables.plan import plan_columns

EXIT_DIFFERENCE = 3
SHUFFLES = click.IntRange(1, MAX_RESAMPLES)
OUTPUT = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)


@click.command("compare", context_settings={"show_default": True})
@click.argument("paths", nargs=-1, required=True, metavar="A [B]")
@group_flags
@click.option("--method", type=click.Choice(METHODS), default="aggregated", help="The joint test.")
@click.option("--level", default=0.05, help="The chance of a false alarm.")
@click.option("--permutations", type=SHUFFLES, default=999, help="The number of shuffles.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Repeats an earlier run.")
@click.option("--workers", default=1, metavar="N", help="Processes to use; -1 for all cores.")
@click.option("--json", is_flag=True, help="Print JSON in place of text.")
@click.option("--report", type=OUTPUT, metavar="FILE.html", help="Write a report.")
@click.option("--weights", type=OUTPUT, metavar="FILE.csv", help="Write each row's ratio.")
@click.option("--fail-on-difference", is_flag=True, help="Exit with 3 if the tables differ.")
@plan_flags
@reading_flags
def command(level: float, report: Path | None, weights: Path | None, **flags: Any) -> None:
    """Test whether two tables differ, in which columns, where, and by how much.

    Give two files, or one file with --group COLUMN.
    """
    check_level(level)
    gate, permutations = flags["fail_on_difference"], flags["permutations"]
    if gate and rejection_rank(level, permutations) == 0:
        # Such a gate would pass whatever the tables hold.
        raise InputError(f"{too_few_shuffles(level, permutations)} Raise --permutations.")
    _check_outputs([path for path in (report, weights) if path], flags["paths"])
    tables = load_tables(flags["paths"], flags["reading"], flags["group"], flags["values"])
    plan = plan_columns(tables, **flags["planning"])
    if weights and min(plan.m, plan.n) < MIN_ROWS:
        raise InputError(f"--weights needs at least {MIN_ROWS} rows in each table.")
    job = Job(plan, flags["method"], permutations, flags["seed"])
    with progress_bar("Comparing", "step") as progress:
        job.finish(flags["workers"], progress)
    result = job.result(level)

    click.echo(json.dumps(result.to_dict(), indent=2, allow_nan=False) if flags["json"] else result)
    if report:
        _write(report, result.to_html().encode(errors="replace"))
    if weights:
        _write(weights, weights_csv(result.weights))
    if gate and result.differs:
        raise SystemExit(EXIT_DIFFERENCE)


def _check_outputs(outputs: list[Path], inputs: tuple[str, ...]) -> None:
    """Before the run, so that a long one is not lost to a slip in a name."""
    taken = {os.path.realpath(path) for path in inputs}
    for path in outputs:
        if os.path.realpath(path) in taken:
            raise InputError(f"Writing {path} would replace another file of this run. Rename it.")
        if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir can raise)
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        taken.add(os.path.realpath(path))


def _write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    click.echo(f"Wrote {path}", err=True)
