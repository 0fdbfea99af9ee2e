"""The flags that say how to read files and which columns to use, for every sub-command."""

import csv
import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from lstt_core.base.wording import names
from lstt_core.design.roles import ROLES
from lstt_core.reading.options import DATE_ORDERS, QUOTES, SEPARATORS, ReadOptions
from lstt_core.reading.read import Table, read_named
from lstt_core.tables.from_files import split_columns, split_table, two_tables_of
from lstt_core.tables.kinds import KINDS
from lstt_core.tables.side_by_side import are_groups
from lstt_core.tables.two_tables import TwoTables

Command = Callable[..., Any]
STDIN = "-"


def together(*flags: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda inner, flag: flag(inner), flags[::-1], command)


def _flag(bundle: str, parse: Callable[[Any], Any], name: str, text: str, **more: Any) -> Command:
    """A repeatable flag. If it is given, its value reaches the command in the dict `bundle`."""

    def keep(ctx: click.Context, flag: click.Parameter, given: tuple[Any, ...]) -> None:
        kept = ctx.params.setdefault(bundle, {})
        if value := parse(given):
            kept[flag.name] = value

    return click.option(
        *name.split(), multiple=True, help=text, expose_value=False, callback=keep, **more
    )


def _split_names(lists: Sequence[str]) -> list[str]:
    """Names with commas between them; one that holds a comma stands in double quotes."""
    rows = csv.reader((" ".join(text.split()) for text in lists), skipinitialspace=True)
    return [name for row in rows for name in row if name]


def _split_pairs(example: str, settings: Sequence[str]) -> dict[str, str]:
    if any("=" not in setting for setting in settings):
        raise click.BadParameter(f"write it with an equals sign, as in {example}.")
    return dict(setting.rsplit("=", 1) for setting in settings)


_read = functools.partial(_flag, "reading", tuple)
_choose = functools.partial(_flag, "planning", _split_names, metavar="NAMES")


def _pairs(name: str, text: str, form: str, example: str) -> Command:
    return _flag("planning", functools.partial(_split_pairs, example), name, text, metavar=form)


# These pass `reading`, for `load_tables`. Each may be given twice: first for A, then for B.
reading_flags = together(
    _read("--sheet", "A workbook's sheet, by name or by number from 1.", metavar="NAME"),
    _read("--encoding", "Such as utf-8 or cp1252.", metavar="NAME"),
    _read("--separator", f"One character, or: {', '.join(SEPARATORS)}.", metavar="SEP"),
    _read("--quote", "The quote around cells.", type=click.Choice(list(QUOTES))),
    _read("--decimal", "point or comma; the other then marks thousands.", metavar="MARK"),
    _read("--date-order", "For dates such as 01/02/2024.", type=click.Choice(list(DATE_ORDERS))),
    _read("--header/--no-header", "Whether the first row holds the columns' names.", default=()),
    _read("--row-names/--no-row-names", "Whether the first column names the rows.", default=()),
    _read("--skip-rows", "Lines above the table.", type=click.IntRange(0), metavar="N"),
    _read("--skip-footer", "Lines below the table.", type=click.IntRange(0), metavar="N"),
    _read("--pad-rows/--no-pad-rows", "Fill short rows with missing values.", default=()),
    _read("--missing", "A further spelling of a missing value. Repeatable.", metavar="TEXT"),
)
group_flags = together(
    click.option("--group", metavar="COLUMN", help="The column that splits one table in two."),
    click.option(
        "--values", nargs=2, metavar="A B", help="Which two values, or columns, to compare."
    ),
)
# These pass `planning`, the keywords of `plan_columns`.
plan_flags = together(
    _choose("--columns", "Use only these columns."),
    _choose("--include", "Also use these columns, such as a date."),
    _choose("--exclude", "Leave these columns out."),
    _pairs(
        "--kind kinds", f"Set a column's kind: {', '.join(KINDS)}.", "NAME=KIND", "zip=category"
    ),
    _pairs("--rename", "Match a column with one of another name.", "OLD=NEW", "pay=income"),
)


def _design_flag(name: str, text: str, **more: Any) -> Command:
    key = name.removeprefix("--").removesuffix("-rows")

    def keep(ctx: click.Context, flag: click.Parameter, given: Any) -> None:
        planning = ctx.params.setdefault("planning", {})
        if given and key in planning:
            raise click.UsageError(f"Give --{key} or --{key}-rows, not both.")
        if given:
            planning[key] = given

    more["metavar"] = None if more.get("is_flag") else "COLUMN"
    return click.option(name, help=text, expose_value=False, callback=keep, **more)


def _design_flags() -> Iterator[Command]:
    text = (
        "Shuffle the rows freely. Without this or a flag below, the design is read from the data."
    )
    yield _design_flag("--independent", text, is_flag=True)
    for key, role in ROLES.items():
        text = f"The column that {role.does}.{' Repeatable.' * role.several}"
        yield _design_flag(f"--{key}", text, multiple=role.several)
        if role.by_order:
            yield _design_flag(f"--{key}-rows", role.by_order, is_flag=True)


# These go into `planning` too.
design_flags = together(*_design_flags())


def load_table(path: str, reading: dict[str, Any], side: int = 0, files: int = 1) -> Table:
    source, name = (sys.stdin.buffer, "stdin") if path == STDIN else (path, Path(path).name or path)
    return read_named(source, name, _options(reading, side, files))


def load_tables(
    paths: Sequence[str], reading: dict[str, Any], group: str | None, values: Sequence[str] | None
) -> TwoTables:
    if len(paths) > (2 if group is None else 1):
        raise click.UsageError("Give two files, or one file with --group COLUMN.")
    if len(paths) == 2:
        if values:
            raise click.UsageError("--values needs --group COLUMN, or a single file.")
        return two_tables_of(
            load_table(paths[0], reading, 0, 2), load_table(paths[1], reading, 1, 2)
        )
    table = load_table(paths[0], reading)
    if group is not None:
        return split_table(table, group, values)
    if not (values or are_groups(table.frame)):
        raise click.UsageError(
            "Give two files, or one file with --group COLUMN. If each group has a column of its "
            f"own, name two with --values A B. The columns are {names(table.frame.columns, 12)}."
        )
    return split_columns(table, values)


def _options(reading: dict[str, Any], side: int, files: int) -> ReadOptions:
    chosen = {}
    for name, given in reading.items():
        if name != "missing" and len(given) > files:
            times = "once" if files == 1 else "once for both files, or twice for A and B"
            raise click.UsageError(f"Give --{name.replace('_', '-')} {times}.")
        chosen[name] = given if name == "missing" else given[min(side, len(given) - 1)]
    return ReadOptions(**chosen)
