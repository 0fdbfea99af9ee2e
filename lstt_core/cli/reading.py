"""The flags that say how to read files, and which columns to use."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import click

from lstt_core.tables.groups import split_by_group
from lstt_core.tables.pair import TablePair
from lstt_core.tables.read import Table, read_table

Command = Callable[..., Any]


def reading_flags(command: Command) -> Command:
    @functools.wraps(command)
    def run(**given: Any) -> Any:
        return command(reading={}, **given)

    return run


def group_flags(command: Command) -> Command:
    return click.option("--group")(click.option("--values", nargs=2)(command))


def plan_flags(command: Command) -> Command:
    @functools.wraps(command)
    def run(**given: Any) -> Any:
        return command(planning={}, **given)

    return run


def load_table(path: str, reading: dict[str, Any]) -> Table:
    return read_table(path, **reading)


def load_pair(
    paths: Sequence[str], reading: dict[str, Any], group: str | None, values: Sequence[str] | None
) -> TablePair:
    tables = [load_table(path, reading) for path in paths]
    if group is not None:
        return split_by_group(tables[0].frame, group, values)
    return TablePair(tables[0].frame, tables[1].frame, (tables[0].name, tables[1].name))
