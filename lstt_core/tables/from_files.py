"""Two files, or one with both groups, as two tables. Library, command and app all come this way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name, match_names
from lstt_core.base.notes import Note, prefixed
from lstt_core.base.wording import match_key, names, printable, quoted
from lstt_core.reading.read import Table
from lstt_core.tables.groups import cells_of_group, find_group, split_by_group
from lstt_core.tables.periods import calendar_columns, holds_dates, periods_of
from lstt_core.tables.side_by_side import are_single, one_against_the_other, split_by_column
from lstt_core.tables.two_tables import Origin, TwoTables


def two_tables_of(a: Table, b: Table) -> TwoTables:
    """Each side is named after its file, or else its folder, its sheet or its only column."""
    a, b = _settled(a, b), _settled(b, a)
    files, sides = _file_names(a, b), _side_names(a, b)
    notes = tuple(
        prefixed(f"{printable(name)}: ", note)
        for name, table in zip(sides, (a, b), strict=True)
        for note in table.notes
    ) + tuple(_other_units(a, b, sides))
    origin = Origin(((files[0], a.trace.given), (files[1], b.trace.given)))
    if not are_single(a.frame, b.frame):
        return TwoTables(a.frame, b.frame, sides, notes, origin)
    tables = one_against_the_other(a.frame.iloc[:, 0], b.frame.iloc[:, 0], sides)
    columns = (a.frame.columns[0], len(tables.a)), (b.frame.columns[0], len(tables.b))
    return replace(tables, notes=(*notes, *tables.notes), origin=replace(origin, columns=columns))


def split_table(table: Table, group: str, values: Sequence[object] | None) -> TwoTables:
    tables = split_by_group(table.frame, group, values)
    group = table.frame.columns[find_name(group, table.frame.columns)]
    cells = tuple(cells_of_group(table.frame, group, value) for value in tables.names)
    origin = Origin(((table.name, table.trace.given),), group, tables.names, cells)
    return replace(tables, notes=(*table.notes, *tables.notes), origin=origin)


def find_period(value: object, sizes: dict[str, int], group: str, every: str | None) -> str:
    """A period goes by its name, or by any date in it."""
    if every and str(value) not in sizes and holds_dates(date := pd.Series([value])):
        value = periods_of(date, every)[0]
    return find_group(value, sizes, quoted(group))


def split_periods(table: Table, group: str, every: str, given: Sequence[object]) -> TwoTables:
    """Two periods, by their names. The dates stay, since they put the rows in order of time."""
    group = table.frame.columns[find_name(group, table.frame.columns)]
    periods = periods_of(table.frame[group], every)
    found = [find_period(one, periods.value_counts().to_dict(), group, every) for one in given]
    if len(set(found)) != 2 or len(found) != 2:
        raise InputError(f"Give two different periods as the values: {names(periods.categories)}.")
    values = found[0], found[1]
    a, b = (table.frame[periods == name] for name in values)
    origin = Origin(((table.name, table.trace.given),), group, values, every=every)
    return TwoTables(a, b, values, table.notes, origin, aside=calendar_columns(table.frame, group))


def split_columns(table: Table, values: Sequence[object] | None = None) -> TwoTables:
    """A table with a column for each group. `values` name two, if it has more."""
    tables = split_by_column(table.frame, values)
    columns = (tables.names[0], len(tables.a)), (tables.names[1], len(tables.b))
    origin = Origin(((table.name, table.trace.given),), values=tables.names, columns=columns)
    return replace(tables, notes=(*table.notes, *tables.notes), origin=origin)


def _settled(table: Table, other: Table) -> Table:
    """Read `table` again if it had to guess what `other`, saved in the same way, shows.

    If 1.234 were a little over one in one file and over a thousand in the other, the test would
    report a difference that is not there.
    """
    own, theirs = table.trace, other.trace
    if table.reread is None or own.options.get("separator") != theirs.options.get("separator"):
        return table
    shown = {
        option: theirs.options[option]
        for option in sorted(own.guessed - theirs.guessed)
        if theirs.options.get(option) not in (None, own.options[option])
    }
    if not shown:
        return table
    again = table.reread(shown)
    what = " and ".join(
        option.replace("decimal", "decimal mark").replace("_", " ") for option in shown
    )
    return replace(again, notes=(*again.notes, f"The {what} was taken from the other file."))


def _other_units(a: Table, b: Table, sides: tuple[str, str]) -> Iterator[Note]:
    ours, theirs = (list(table.trace.units.items()) for table in (a, b))
    pairs = match_names(*([name for name, _ in units] for units in (ours, theirs)))
    for i, j in ({0: 0} if ours and theirs and are_single(a.frame, b.frame) else pairs).items():
        (name, first), (_, second) = ours[i], theirs[j]
        if match_key(first).removesuffix("s") != match_key(second).removesuffix("s"):
            yield Note(
                f"The units of {quoted(name)} differ: {quoted(first)} in {printable(sides[0])}, "
                f"and {quoted(second)} in {printable(sides[1])}. Its numbers were compared as they "
                "are written, so convert one file first.",
                "caution",
            )


def _file_names(a: Table, b: Table) -> tuple[str, str]:
    """Names under which both files can be found from one folder."""
    if a.name != b.name or a is b or (a.path and a.path == b.path):
        return a.name, b.name
    return (a.path, b.path) if a.path and b.path else (f"A/{a.name}", f"B/{b.name}")


def _side_names(a: Table, b: Table) -> tuple[str, str]:
    first, second = (str(table.trace.options.get("sheet") or "") for table in (a, b))
    for pair in ((a.name or "A", b.name or "B"), (a.path, b.path), (first, second)):
        if all(pair) and pair[0] != pair[1]:
            return pair
    return f"{a.name} (A)", f"{b.name} (B)"
