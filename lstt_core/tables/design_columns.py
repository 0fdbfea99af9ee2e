"""The columns that say how the rows were collected, and the tables that follow from them."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.arrays import IntArray
from lstt_core.base.collection import Collection, check_combination, pairs_by_order
from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name
from lstt_core.base.units import renumbered
from lstt_core.base.wording import count, listing, printable, quoted
from lstt_core.reading import limits
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.two_tables import TwoTables

# The memory from day to day cannot be judged from fewer in a table.
FEWEST_DAYS = 20
# Why such a column is not compared.
ROLES = {
    "paired": "it names the pairs",
    "cluster": "it names the clusters",
    "within": "rows are compared within its values",
    "time": "it puts the rows in order of time",
    "count": "it counts the rows",
}


@dataclass(frozen=True)
class DesignColumns:
    """The keywords of `compare`. True goes by the order of the rows."""

    paired: str | bool | None = None
    cluster: str | None = None
    within: tuple[str, ...] = ()
    time: str | bool | None = None
    count: str | None = None

    @classmethod
    def of(cls, **keywords: Any) -> "DesignColumns":
        given = {
            key: value
            for key, value in keywords.items()
            if value is not None and value is not False
        }
        if "within" in given:
            several = isinstance(given["within"], list | tuple | pd.Index)
            given["within"] = tuple(given["within"]) if several else (given["within"],)
        for key, value in given.items():
            for name in value if key == "within" else [value]:
                by_order = name is True and key in ("paired", "time")
                if not by_order and (isinstance(name, bool) or not pd.api.types.is_scalar(name)):
                    raise InputError(
                        f"{key} must name a column, not be {printable(repr(name), 40)}."
                    )
        design = cls(**given)
        check_combination(design.settings)
        return design

    def __bool__(self) -> bool:
        return bool(self.settings)

    @property
    def settings(self) -> dict[str, Any]:
        """Those that are in use, as plain values."""
        given = ((part.name, getattr(self, part.name)) for part in fields(self))
        return {
            key: list(value) if key == "within" else value
            for key, value in given
            if value is not None and value != ()
        }

    @property
    def roles(self) -> dict[str, str]:
        """Each named column's keyword."""
        return {name: key for key, name in self._each() if name is not True}

    @property
    def flags(self) -> str:
        """As they are typed after `lstt compare`."""
        return " ".join(
            f"--{key}-rows" if name is True else f"--{key} {shlex.quote(name)}"
            for key, name in self._each()
        )

    def resolved(self, tables: TwoTables) -> "DesignColumns":
        """With each name as the tables spell it. Both must have the column."""
        known = list(dict.fromkeys([*tables.a.columns, *tables.b.columns]))

        def shared(key: str, given: Any) -> Any:
            if given is True:
                return True
            name = known[find_name(given, known)]
            for side, frame in zip(tables.names, (tables.a, tables.b), strict=True):
                if name not in frame:
                    raise InputError(
                        f"{quoted(name)} is needed for {key}, but {printable(side)} does not have "
                        "it."
                    )
            return name

        found = [(key, shared(key, name)) for key, name in self._each()]
        columns = [name for _, name in found if name is not True]
        if twice := [name for name in columns if columns.count(name) > 1]:
            raise InputError(f"{quoted(twice[0])} is named twice. A column can play only one part.")
        within = tuple(name for key, name in found if key == "within")
        return DesignColumns.of(**dict(found) | {"within": within})

    def _each(self) -> Iterator[tuple[str, Any]]:
        for key, value in self.settings.items():
            yield from ((key, name) for name in (value if key == "within" else [value]))


@dataclass(frozen=True, eq=False)
class Arranged:
    """`tables` has each row as often as it is counted, and none that the design cannot use."""

    tables: TwoTables
    collection: Collection
    input_rows: IntArray | None = None  # each pooled row's place in the input, unless the same
    strata: tuple[str, ...] = ()  # the names of those of `within`, in order of appearance


def arrange(tables: TwoTables, design: DesignColumns) -> Arranged:
    """The tables' columns must have their common names, and `design` must be resolved."""
    m, total = len(tables.a), len(tables.a) + len(tables.b)
    if not design:
        return Arranged(tables, Collection(m, {}))

    def cells(name: str) -> JointColumn:
        return JointColumn([tables.a[name], tables.b[name]])

    codes: dict[str, IntArray] = {}
    names = {
        key: listing(quoted(n) for n, own in design.roles.items() if own == key)
        for key in design.roles.values()
    }
    for key in ("paired", "cluster"):
        if key in names:
            codes[key] = cells(getattr(design, key)).levels.codes.astype(np.intp)
    if design.paired is True:
        codes["paired"] = pairs_by_order(m, total - m)
    if design.time is not None:
        codes["time"] = (
            np.arange(total)
            if isinstance(design.time, bool)
            else _time_codes(design.time, cells(design.time))
        )
    strata: tuple[str, ...] = ()
    if design.within:
        levels = [cells(name).levels for name in design.within]
        codes["within"] = renumbered(*(one.codes.astype(np.intp) for one in levels))
        first = np.unique(codes["within"], return_index=True)[1]
        parts = (one[first].astype(object) for one in levels)
        strata = tuple(
            ", ".join("(missing)" if pd.isna(v) else v for v in own)
            for own in zip(*parts, strict=True)
        )

    rows, notes = np.arange(total), []
    if design.count is not None:
        rows = np.repeat(rows, _counts(design.count, cells(design.count), tables))
        notes.append(
            f"Each row counts as often as {names['count']} says, so {count(total, 'row')} stand "
            f"for {len(rows):,}."
        )
    codes = {key: values[rows] for key, values in codes.items()}
    days = _days(cells(design.time)) if isinstance(design.time, str) else None
    collection = Collection(int((rows < m).sum()), codes, names, design.settings, days=days)
    if codes:
        kept, collection = collection.informative()
        rows = rows[kept]
    if strata:
        strata = tuple(strata[code] for code in pd.unique(collection.codes["within"]))
    if np.array_equal(rows, np.arange(total)):
        return Arranged(replace(tables, notes=(*tables.notes, *notes)), collection, None, strata)
    a, b = tables.a.iloc[rows[rows < m]], tables.b.iloc[rows[rows >= m] - m]
    return Arranged(
        replace(tables, a=a, b=b, notes=(*tables.notes, *notes)), collection, rows, strata
    )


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
    if cells.is_numeric or np.isnat(cells.dates).any():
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
    total, columns = numbers.sum(), max(tables.a.shape[1], tables.b.shape[1])
    try:
        limits.check_shape(int(total), columns)
    except InputError:
        raise InputError(
            f"The counts in {quoted(name)} add up to {total:,.0f} rows of {columns:,} columns, "
            "which is past the limit for a table. Check that they are counts, and not amounts."
        ) from None
    return numbers.astype(np.intp)
