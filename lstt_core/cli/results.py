"""The flags for a run and its outputs, which `compare` and `groups` share."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lstt_core.base.errors import InputError
from lstt_core.base.files import check_output, write_file
from lstt_core.cli.flags import Command, together
from lstt_core.cli.terminal import say
from lstt_core.findings.equivalence import Answer
from lstt_core.permutation.run import MAX_RESAMPLES
from lstt_core.render.terminal import to_text
from lstt_core.stats.methods import COMPARE_METHOD, METHODS
from lstt_core.tables.margins import Margin

if TYPE_CHECKING:  # so that `compare` does not load what only `groups` needs
    from lstt_core.api.comparisons import Comparison
    from lstt_core.api.groups import GroupComparison

EXIT_DIFFERENCE = 3
OUTPUTS = ("report", "weights", "summary")
OUTPUT = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)


def _margin(ctx: click.Context, flag: click.Parameter, given: Sequence[str]) -> Margin | None:
    try:
        if len(given) == 1 and "=" not in given[0]:
            return float(given[0])
        return {
            name: float(amount) for name, amount in (one.rsplit("=", 1) for one in given)
        } or None
    except ValueError:
        raise click.BadParameter(
            "give one number of SDs, as in 0.2, or an amount for each column, as in weight=1.5."
        ) from None


def run_flags(shuffles: int | None, shuffles_help: str) -> Callable[[Command], Command]:
    counts = click.IntRange(1, MAX_RESAMPLES)
    return together(
        click.option(
            "--method", type=click.Choice(METHODS), default=COMPARE_METHOD, help="The joint test."
        ),
        click.option("--level", default=0.05, help="The chance of a false alarm."),
        click.option("--permutations", type=counts, default=shuffles, help=shuffles_help),
        click.option("--seed", type=click.IntRange(0), metavar="N", help="Repeats an earlier run."),
        click.option(
            "--workers", default=1, metavar="N", help="Processes to use; -1 for all cores."
        ),
        click.option("--json", is_flag=True, help="Print JSON in place of text."),
        click.option("--report", type=OUTPUT, metavar="FILE.html", help="Write a report."),
        click.option("--fail-on-difference", is_flag=True, help="Exit with 3 on a difference."),
        click.option(
            "--margin",
            multiple=True,
            callback=_margin,
            metavar="SD | COLUMN=AMOUNT",
            help="Test for equivalence too: within so many SDs, or an amount for each column.",
        ),
        click.option(
            "--fail-unless-equivalent",
            is_flag=True,
            help="Exit with 3 if they differ by more than the margin, and 2 if that is unknown.",
        ),
    )


def demands_equivalence(flags: dict[str, Any]) -> bool:
    if flags["fail_unless_equivalent"] and flags["margin"] is None:
        raise InputError("--fail-unless-equivalent needs --margin, which says how close is enough.")
    return bool(flags["fail_unless_equivalent"])


def gate_equivalence(answers: Sequence[Answer]) -> None:
    if "differs by more" in answers:
        raise SystemExit(EXIT_DIFFERENCE)
    if "cannot tell" in answers:
        raise InputError("The gate cannot judge: there are too few rows for this margin.")


def check_report(report: Path, inputs: Iterable[str]) -> None:
    """Only a page of ours may be replaced. Every release has signed its reports in this way."""
    check_output(report, inputs, b'<meta name="generator" content="LSTT ')


def emit(result: "Comparison | GroupComparison", flags: dict[str, Any]) -> None:
    """Write the report, if one was asked for, and print the result."""
    if path := flags["report"]:
        write_file(path, result.to_html().encode(errors="replace"))
    if flags["json"]:
        say(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        say(to_text(result._report(), flags.get("details", False)))
    for path in filter(None, map(flags.get, OUTPUTS)):
        say(f"Wrote {path}", err=True)
