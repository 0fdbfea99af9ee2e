"""`lstt groups`."""

import warnings
from typing import Any

import click

from lstt_core.api.groups import compare_groups
from lstt_core.base.errors import InputError, NoVerdictWarning
from lstt_core.cli.flags import design_flags, load_table, plan_flags, reading_flags
from lstt_core.cli.results import (
    EXIT_DIFFERENCE,
    check_report,
    demands_equivalence,
    emit,
    gate_equivalence,
    run_flags,
)
from lstt_core.cli.terminal import progress_bar
from lstt_core.phrasebook.groups import obstacle
from lstt_core.tables.periods import PERIODS


@click.command("groups", context_settings={"show_default": True})
@click.argument("path", metavar="TABLE")
@click.option("--group", required=True, metavar="COLUMN", help="The column of groups, or of dates.")
@click.option(
    "--reference",
    metavar="VALUE",
    help="Compare every group with this one only. With --every, also previous or year-before.",
)
@click.option("--every", type=click.Choice(PERIODS), help="Cut a column of dates into periods.")
@run_flags(None, "The most shuffles for a comparison. By default enough for them all.")
@design_flags
@plan_flags
@reading_flags
def command(path: str, **flags: Any) -> None:
    """Test whether any groups or periods of one table differ, and which differ from which."""
    demanded = demands_equivalence(flags)
    if report := flags["report"]:
        check_report(report, [path])
    table = load_table(path, flags["reading"])
    with progress_bar("Comparing", "step") as progress, warnings.catch_warnings():
        warnings.simplefilter("ignore", NoVerdictWarning)
        result = compare_groups(
            table,
            **{key: flags[key] for key in ("group", "reference", "every", "method", "level")},
            **flags["planning"],
            margin=flags["margin"],
            n_resamples=flags["permutations"],
            rng=flags["seed"],
            workers=flags["workers"],
            progress=progress,
        )
    emit(result, flags)
    if flags["fail_on_difference"] and result.differs:
        raise SystemExit(EXIT_DIFFERENCE)
    if flags["fail_on_difference"] and not result.decided:
        undecided = next(pair for pair in result.pairs if not pair.decided)
        raise InputError(f"The gate cannot judge. {obstacle(undecided, result)}")
    if demanded:
        gate_equivalence(result.answers)
