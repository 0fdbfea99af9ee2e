"""One column of both tables, as it was planned."""

from dataclasses import dataclass, field, replace

import pandas as pd

from lstt_core.samples.variables import TypedColumn
from lstt_core.tables.identifiers import Ids
from lstt_core.tables.kinds import KINDS


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has A's rows, then B's. If the column is used they are floats for a number,
    datetimes for a date, and categorical otherwise."""

    name: str
    kind: str
    used: bool
    reason: str  # why it is left out; blank if it is used
    missing: tuple[float, ...]  # the share on each side
    values: pd.Series = field(repr=False)
    shared: bool = True  # whether both tables have it
    notes: tuple[str, ...] = ()
    ids: Ids | None = None  # if it is an ID or may be one, whether it is used or not
    unit: str = ""  # "s" for durations

    def typed(self, m: int) -> TypedColumn:
        parts = KINDS[self.kind].parts(self.name, self.values, m)
        if self.unit:
            parts = [replace(part, unit=self.unit) for part in parts]
        return TypedColumn(self.name, self.kind, tuple(parts))
