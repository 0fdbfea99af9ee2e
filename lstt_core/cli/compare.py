"""`lstt compare`."""

import json
from typing import Any

import click

from lstt_core.cli.progress import progress_bar
from lstt_core.cli.reading import group_flags, load_pair, plan_flags, reading_flags
from lstt_core.comparison.compare import compare
from lstt_core.methods import METHODS


@click.command("compare")
@click.argument("paths", nargs=-1, required=True, metavar="A [B]")
@group_flags
@click.option("--method", type=click.Choice(list(METHODS)), default="aggregated")
@click.option("--seed", type=int)
@click.option("--json", "as_json", is_flag=True)
@plan_flags
@reading_flags
def command(
    paths: tuple[str, ...],
    group: str | None,
    values: tuple[str, str] | None,
    method: str,
    seed: int | None,
    as_json: bool,
    planning: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Test whether two tables differ, and where."""
    pair = load_pair(paths, reading, group, values)
    with progress_bar("Shuffling") as progress:
        result = compare(pair.a, pair.b, method=method, rng=seed, progress=progress, **planning)
    click.echo(json.dumps(result.to_dict()) if as_json else result.verdict())
