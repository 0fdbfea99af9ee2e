"""`lstt inspect`: how a file is read, and what its columns hold."""

from typing import Any

import click

from lstt_core.base.wording import printable
from lstt_core.cli.flags import load_table, reading_flags
from lstt_core.cli.terminal import say
from lstt_core.tables.column import Column
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.plan import plan_column
from lstt_core.tables.summary import describe_values, how_read, size


@click.command("inspect")
@click.argument("file")
@reading_flags
def command(file: str, reading: dict[str, Any]) -> None:
    """Show how FILE is read, and each column's kind and summary.

    What no flag says is worked out from the file. Give - as FILE to read standard input.
    """
    table = load_table(file, reading)
    columns = [
        plan_column(name, JointColumn([cells]), (table.name,))
        for name, cells in table.frame.items()
    ]
    say(f"{printable(table.name)}: {size(table)}")
    say(f"Read as {how_read(table)}.\n")
    rows = [("column", "kind", "missing", "values"), *map(_row, columns)]
    name, kind, missing = (max(len(row[j]) for row in rows) for j in range(3))
    for row in rows:
        say(f"{row[0]:{name}}  {row[1]:{kind}}  {row[2]:>{missing}}  {row[3]}".rstrip())
    if notes := [*table.notes, *(note for column in columns for note in column.notes)]:
        say("\n- ".join(["\nNotes", *notes]))


def _row(column: Column) -> tuple[str, str, str, str]:
    kind = column.kind if column.used else f"{column.kind} (left out)"
    missing = f"{column.values.isna().sum():,}"
    return printable(column.name, 40), kind, missing, describe_values(column)
