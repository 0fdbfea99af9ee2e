"""Two files, or one with a group column, as two tables."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lstt_core.base.wording import printable
from lstt_core.reading.read import Table
from lstt_core.tables.groups import cells_of_group, split_by_group
from lstt_core.tables.two_tables import Origin, TwoTables


def settle(table: Table, other: Table, reread: Callable[[dict[str, str]], Table]) -> Table:
    """Read `table` again if it had to guess what `other`, saved in the same way, shows.

    If 1.234 were a little over one in one file and over a thousand in the other, the test would
    report a difference that is not there.
    """
    own, theirs = table.trace, other.trace
    if own.options.get("separator") != theirs.options.get("separator"):
        return table
    shown = {
        option: theirs.options[option]
        for option in sorted(own.guessed - theirs.guessed)
        if theirs.options.get(option) not in (None, own.options[option])
    }
    if not shown:
        return table
    again = reread(shown)
    what = " and ".join(
        option.replace("decimal", "decimal mark").replace("_", " ") for option in shown
    )
    return replace(again, notes=(*again.notes, f"The {what} was taken from the other file."))


def two_tables_of(a: Table, b: Table) -> TwoTables:
    """Each side is named after its file, or its sheet if the files have one name."""
    first, second = a.name or "A", b.name or "B"
    if first == second:
        sheets = [table.trace.options.get("sheet") for table in (a, b)]
        differ = all(sheets) and sheets[0] != sheets[1]
        first, second = map(str, sheets) if differ else (f"{first} (A)", f"{second} (B)")
    notes = [
        f"{printable(name)}: {note}"
        for name, table in ((first, a), (second, b))
        for note in table.notes
    ]
    origin = Origin(tuple((table.name, table.trace.given) for table in (a, b)))
    return TwoTables(a.frame, b.frame, (first, second), tuple(notes), origin)


def split_table(table: Table, group: str, values: Sequence[str] | None) -> TwoTables:
    tables = split_by_group(table.frame, group, values)
    group = table.frame.columns.difference(tables.a.columns)[0]
    cells = tuple(cells_of_group(table.frame, group, value) for value in tables.names)
    origin = Origin(((table.name, table.trace.given),), group, tables.names, cells)
    return replace(tables, notes=(*table.notes, *tables.notes), origin=origin)
