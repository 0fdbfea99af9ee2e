"""`lstt compare`."""

from typing import Any

import click

from lstt_core.api.comparisons import Comparison
from lstt_core.base.checks import check_level
from lstt_core.base.errors import InputError
from lstt_core.base.files import check_output, write_file
from lstt_core.cli.flags import design_flags, group_flags, load_tables, plan_flags, reading_flags
from lstt_core.cli.results import (
    EXIT_DIFFERENCE,
    OUTPUT,
    OUTPUTS,
    check_report,
    demands_equivalence,
    emit,
    gate_equivalence,
    run_flags,
)
from lstt_core.cli.terminal import progress_bar, say
from lstt_core.findings.size.crossfit import has_size
from lstt_core.findings.two_tables import Job
from lstt_core.permutation.pvalue import rejection_rank, too_few_shuffles
from lstt_core.phrasebook import size
from lstt_core.phrasebook.formats import short_names
from lstt_core.render.spreadsheets import SUMMARY_MARK, WEIGHTS_MARK, weights_csv
from lstt_core.tables.margins import check_margin
from lstt_core.tables.plan import plan_columns


@click.command("compare", context_settings={"show_default": True})
@click.argument("paths", nargs=-1, required=True, metavar="A [B]")
@group_flags
@run_flags(999, "The number of shuffles.")
@click.option("--details", is_flag=True, help="Print every column and the typical rows too.")
@click.option("--weights", type=OUTPUT, metavar="FILE.csv", help="Write each row's ratio.")
@click.option("--summary", type=OUTPUT, metavar="FILE.csv", help="Write the summary table.")
@click.option(
    "--fail-above",
    type=float,
    metavar="SIZE",
    help="Exit with 3 if the size's lower end is above this, from 0 to below 1.",
)
@design_flags
@plan_flags
@reading_flags
def command(level: float, **flags: Any) -> None:
    """Test whether two tables differ, in which columns, where, and by how much.

    Give two files, one file with --group COLUMN, or one file with a column for each group.
    """
    check_level(level)
    gate, permutations = flags["fail_on_difference"], flags["permutations"]
    if gate and rejection_rank(level, permutations) == 0:
        # Such a gate would pass whatever the tables hold.
        raise InputError(f"{too_few_shuffles(level, permutations)} Raise --permutations.")
    bound, (report, weights, summary) = flags["fail_above"], map(flags.get, OUTPUTS)
    if bound is not None and not 0 <= bound < 1:
        raise InputError(f"--fail-above must be a size from 0 to below 1, not {bound:g}.")
    demanded = demands_equivalence(flags)
    outputs = [path for path in (report, weights, summary) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("One output file would replace another. Give each a name of its own.")
    if summary:
        check_output(summary, flags["paths"], SUMMARY_MARK.encode())
    if report:
        check_report(report, flags["paths"])
    if weights:
        check_output(weights, flags["paths"], WEIGHTS_MARK.encode())
    tables = load_tables(flags["paths"], flags["reading"], flags["group"], flags["values"])
    plan = plan_columns(tables, **flags["planning"])
    margin = check_margin(flags["margin"], plan.columns)
    job = Job(plan, flags["method"], permutations, flags["seed"])
    if (weights or bound is not None) and not has_size(job.samples.design):
        reason = size.no_size(job.samples.design.noun)
        raise InputError(f"{'--weights' if weights else '--fail-above'} cannot work here. {reason}")
    with progress_bar("Comparing", "step") as progress:
        job.finish(flags["workers"], progress)
    result = Comparison.of(job.result(level, margin))

    if weights:
        write_file(weights, weights_csv(result.weights, result.plan))
        for doubt in size.warnings(result.balance, short_names(plan.tables)):
            say(doubt, err=True)
    if summary:
        write_file(summary, result.summary_csv())
    emit(result, flags)
    if (gate or demanded or bound is not None) and not result.decided:
        raise InputError(f"The gate cannot judge. {result.verdict()}")
    if bound is not None and result.effect and result.effect.low > bound:
        say(f"The size's lower end, {result.effect.low:.4g}, is above {bound:g}.", err=True)
        raise SystemExit(EXIT_DIFFERENCE)
    if gate and result.differs:
        raise SystemExit(EXIT_DIFFERENCE)
    if demanded and result.equivalence:
        gate_equivalence([result.equivalence.answer])
