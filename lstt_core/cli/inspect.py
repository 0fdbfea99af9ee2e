"""`lstt inspect`: how a file is read, and what its columns hold."""

from typing import Any

import click

from lstt_core.base.wording import printable
from lstt_core.cli.flags import load_table, reading_flags
from lstt_core.cli.terminal import say
from lstt_core.tables.summary import COLUMN_HEADS, column_row, how_read, size, survey


@click.command("inspect")
@click.argument("file")
@reading_flags
def command(file: str, reading: dict[str, Any]) -> None:
    """Show how FILE is read, and each column's kind and summary.

    What no flag says is worked out from the file. Give - as FILE to read standard input.
    """
    table = load_table(file, reading)
    columns = survey(table)
    say(f"{printable(table.name)}: {size(table)}")
    say(f"Read as {how_read(table)}.\n")
    rows = [COLUMN_HEADS, *map(column_row, columns)]
    name, kind, missing = (max(len(row[j]) for row in rows) for j in range(3))
    for row in rows:
        say(f"{row[0]:{name}}  {row[1]:{kind}}  {row[2]:>{missing}}  {row[3]}".rstrip())
    if notes := [*table.notes, *(note for column in columns for note in column.notes)]:
        say("\n- ".join(["\nNotes", *notes]))
