"""The tables that follow from the columns of a design: counted, matched and coded."""

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.arrays import IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name
from lstt_core.base.wording import count, listing, printable, quoted
from lstt_core.design.collection import Collection, Held, matches
from lstt_core.design.counted import standing_in
from lstt_core.design.of_arrays import codes_by_order
from lstt_core.design.roles import ROLES, DesignColumns
from lstt_core.numerics.scaling import renumbered
from lstt_core.reading import limits
from lstt_core.samples.variables import MISSING
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.serial_dates import as_seconds
from lstt_core.tables.two_tables import TwoTables

# The memory from day to day cannot be judged from fewer in a table.
FEWEST_DAYS = 20
STANDING_IN = (
    " The test and the differences use them all. The size, the pairs of columns and the pictures "
    "use {:,} rows in the same proportions."
)


@dataclass(frozen=True, eq=False)
class Arranged:
    """`tables` has each row as often as it is counted, and none that the design cannot use.

    Large counts get fewer rows, in proportion. The collection then has each row's `cases`.
    """

    tables: TwoTables
    collection: Collection
    input_rows: IntArray | None = None  # each pooled row's place in the input, unless the same

    @property
    def sizes(self) -> tuple[int, int]:
        """The cases in each table."""
        m, cases = len(self.tables.a), self.collection.cases
        return (m, len(self.tables.b)) if cases is None else (cases[:m].sum(), cases[m:].sum())


def resolved(design: DesignColumns, tables: TwoTables) -> DesignColumns:
    """With each name as the tables spell it. Both must have the column."""
    known, found = list(dict.fromkeys([*tables.a.columns, *tables.b.columns])), []

    def shared(key: str, given: Any) -> str:
        name = known[find_name(given, known)]
        for side, frame in zip(tables.names, (tables.a, tables.b), strict=True):
            if name not in frame:
                raise InputError(
                    f"{quoted(name)} is needed for {key}, but {printable(side)} does not have it."
                )
        if name in found:
            raise InputError(f"{quoted(name)} is named twice. A column can play only one part.")
        found.append(name)
        return str(name)

    return DesignColumns(
        {
            key: tuple(name is True or shared(key, name) for name in names)
            for key, names in design.columns.items()
        }
    )


def arrange(
    tables: TwoTables, design: DesignColumns, categories: Container[str] = (), in_full: bool = False
) -> Arranged:
    """The tables' columns must have their common names, and `design` must be resolved.

    The columns in `categories` are held fixed as such, even if they hold numbers. With
    `in_full`, every counted case gets a row.
    """
    m, total = len(tables.a), len(tables.a) + len(tables.b)
    rows, notes, days, subgroups = np.arange(total), list(tables.notes), None, tuple[str, ...]()
    codes, names = dict[str, IntArray](), dict[str, str]()
    held, cases = tuple[Held, ...](), None
    for key in design.roles:
        role, own = ROLES[key], design.columns[key]
        if own[0] is True:
            codes[key] = codes_by_order(key, m, total - m)
            continue
        names[key] = listing(map(quoted, own))
        cells = [JointColumn([tables.a[name], tables.b[name]]) for name in own]
        if role.cells == "times":
            codes[key], days = _time_codes(own[0], cells[0]), _days(cells[0])
        elif role.cells == "counts":
            counts = _counts(own[0], cells[0], tables)
            rows, cases = (
                (rows.repeat(counts), None) if in_full or codes else standing_in(counts, m)
            )
            notes.append(
                f"Each row counts as often as {names[key]} says, so {count(total, 'row')} stand "
                f"for {counts.sum():,}.{STANDING_IN.format(len(rows)) * (cases is not None)}"
            )
        elif role.cells == "values":
            # By name, so that the order in which they are given changes nothing.
            held = tuple(_held(cells[own.index(name)], name in categories) for name in sorted(own))
            codes[key] = matches(held)
        elif role.several:
            codes[key], subgroups = _combinations([column.levels for column in cells])
        else:
            codes[key] = cells[0].levels.codes.astype(np.intp)
    codes = {key: values[rows] for key, values in codes.items()}
    given = Collection(
        int((rows < m).sum()), codes, names, design.settings, (), days, subgroups, held, cases=cases
    )
    kept, collection = given.informative()
    rows, tables = rows[kept], replace(tables, notes=tuple(notes))
    if np.array_equal(rows, np.arange(total)):
        return Arranged(tables, collection)
    a, b = tables.a.iloc[rows[rows < m]], tables.b.iloc[rows[rows >= m] - m]
    return Arranged(replace(tables, a=a, b=b), collection, rows)


def _combinations(columns: list[pd.Categorical]) -> tuple[IntArray, tuple[str, ...]]:
    """Each row's code, and each code's name. Being missing is a value too."""
    codes = renumbered(*(column.codes.astype(np.intp) for column in columns))
    first = np.unique(codes, return_index=True)[1]
    values = zip(*(column[first].astype(object) for column in columns), strict=True)
    return codes, tuple(", ".join(MISSING if pd.isna(v) else v for v in own) for own in values)


def _held(cells: JointColumn, is_category: bool) -> Held:
    numbers = cells.numbers if cells.is_numeric else as_seconds(cells.dates)
    # A few words among numbers count as missing.
    if not is_category and 2 * np.isfinite(numbers).sum() > cells.has_value.sum():
        return Held(numbers, False)
    codes = cells.levels.codes
    return Held(np.where(codes < 0, np.nan, codes), True)


def _time_codes(name: str, cells: JointColumn) -> IntArray:
    """Each row's place among the distinct dates, or numbers."""
    known = cells.has_value
    for stamps in (cells.numbers, None if cells.is_numeric else cells.dates):
        if stamps is not None and known.any() and pd.notna(stamps)[known].all():
            return np.asarray(pd.factorize(stamps, sort=True)[0], dtype=np.intp)
    others = cells.tally(known & np.isnan(cells.numbers) & pd.isna(cells.dates))
    found = f"holds {quoted(next(iter(others)))}" if others else "holds no dates or numbers alone"
    raise InputError(
        f"{quoted(name)} {found}, so it cannot put the rows in order of time. Choose a column of "
        "dates or numbers."
    )


def _days(cells: JointColumn) -> IntArray | None:
    if cells.is_numeric:
        return None
    days = cells.dates.astype("datetime64[D]").astype(np.intp)
    return days if min(len(np.unique(side)) for side in cells.split(days)) >= FEWEST_DAYS else None


def _counts(name: str, cells: JointColumn, tables: TwoTables) -> IntArray:
    numbers = cells.numbers + cells.offset
    if bad := int(np.isnan(numbers).sum()):
        raise InputError(
            f"{quoted(name)} is missing or no number in {count(bad, 'row')}. Each row needs a "
            "count; write 0 for none."
        )
    if numbers.min() < 0:
        raise InputError(f"{quoted(name)} holds {numbers.min():g}, and a count cannot be negative.")
    if (fractions := numbers[numbers != np.rint(numbers)]).size:
        raise InputError(
            f"{quoted(name)} holds {fractions[0]:g}, and a count is a whole number. Survey weights "
            "and shares are not counts: they do not say how many were observed, so no shuffle is "
            "exact for them."
        )
    with np.errstate(over="ignore"):
        total, columns = numbers.sum(), max(tables.a.shape[1], tables.b.shape[1])
    try:
        limits.check_shape(int(total), columns)
    except (InputError, OverflowError):
        raise InputError(
            f"The counts in {quoted(name)} add up to {total:,.15g} rows of {columns:,} columns, "
            "which is past the limit for a table. Check that they are counts, and not amounts."
        ) from None
    return numbers.astype(np.intp)
