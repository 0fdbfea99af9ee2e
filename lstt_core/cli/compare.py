"""`lstt compare`."""

import json
from pathlib import Path
from typing import Any

import click

from lstt_core.base.checks import check_level
from lstt_core.base.errors import InputError
from lstt_core.base.files import check_output, write_file
from lstt_core.cli.flags import design_flags, group_flags, load_tables, plan_flags, reading_flags
from lstt_core.cli.progress import progress_bar
from lstt_core.cli.terminal import say
from lstt_core.comparison.effect.crossfit import MIN_ROWS
from lstt_core.comparison.effect.rows import weights_csv
from lstt_core.comparison.job import Job
from lstt_core.permutation.pvalue import rejection_rank
from lstt_core.permutation.run import MAX_RESAMPLES
from lstt_core.permutation.verdict import too_few_shuffles, too_few_units
from lstt_core.stats.methods import COMPARE_METHOD, METHODS
from lstt_core.tables.plan import plan_columns

EXIT_DIFFERENCE = 3
SHUFFLES = click.IntRange(1, MAX_RESAMPLES)
OUTPUT = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)


@click.command("compare", context_settings={"show_default": True})
@click.argument("paths", nargs=-1, required=True, metavar="A [B]")
@group_flags
@click.option(
    "--method", type=click.Choice(METHODS), default=COMPARE_METHOD, help="The joint test."
)
@click.option("--level", default=0.05, help="The chance of a false alarm.")
@click.option("--permutations", type=SHUFFLES, default=999, help="The number of shuffles.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Repeats an earlier run.")
@click.option("--workers", default=1, metavar="N", help="Processes to use; -1 for all cores.")
@click.option("--json", is_flag=True, help="Print JSON in place of text.")
@click.option("--report", type=OUTPUT, metavar="FILE.html", help="Write a report.")
@click.option("--weights", type=OUTPUT, metavar="FILE.csv", help="Write each row's ratio.")
@click.option("--fail-on-difference", is_flag=True, help="Exit with 3 if the tables differ.")
@design_flags
@plan_flags
@reading_flags
def command(level: float, report: Path | None, weights: Path | None, **flags: Any) -> None:
    """Test whether two tables differ, in which columns, where, and by how much.

    Give two files, one file with --group COLUMN, or one file with a column for each group.
    """
    check_level(level)
    gate, permutations = flags["fail_on_difference"], flags["permutations"]
    if gate and rejection_rank(level, permutations) == 0:
        # Such a gate would pass whatever the tables hold.
        raise InputError(f"{too_few_shuffles(level, permutations)} Raise --permutations.")
    if report and weights and report.resolve() == weights.resolve():
        raise InputError(f"The weights would replace the report, {report}. Give two names.")
    if report:
        # A page may be replaced, whoever wrote it. Any other file could be a table.
        is_page = report.suffix.lower() in (".html", ".htm")
        check_output(report, flags["paths"], b"" if is_page else b"<!doctype html>")
    if weights:
        check_output(weights, flags["paths"], b"importance weight toward the other table")
    tables = load_tables(flags["paths"], flags["reading"], flags["group"], flags["values"])
    plan = plan_columns(tables, **flags["planning"])
    if weights and min(plan.m, plan.n) < MIN_ROWS:
        raise InputError(f"--weights needs at least {MIN_ROWS} rows in each table.")
    job = Job(plan, flags["method"], permutations, flags["seed"])
    with progress_bar("Comparing", "step") as progress:
        job.finish(flags["workers"], progress)
    result = job.result(level)

    if report:
        write_file(report, result.to_html().encode(errors="replace"))
    if weights:
        write_file(weights, weights_csv(result.weights))
    say(json.dumps(result.to_dict(), indent=2, allow_nan=False) if flags["json"] else result)
    for path in filter(None, (report, weights)):
        say(f"Wrote {path}", err=True)
    if gate and not result.test.decides(level):
        raise InputError(f"The gate cannot judge. {too_few_units(level, result.test.least_pvalue)}")
    if gate and result.differs:
        raise SystemExit(EXIT_DIFFERENCE)
