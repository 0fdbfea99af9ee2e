"""Which columns are compared, as what, and why the others are not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from lstt_core.tables.pair import TablePair


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: str
    used: bool
    reason: str
    missing: tuple[float, float]
    values: pd.Series = field(repr=False)


@dataclass(frozen=True, eq=False)
class ColumnPlan:
    pair: TablePair
    columns: tuple[Column, ...]
    notes: tuple[str, ...]

    @property
    def m(self) -> int:
        return len(self.pair.a)

    @property
    def n(self) -> int:
        return len(self.pair.b)

    @property
    def used(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.used)

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "columns": [c.name for c in self.used],
            "kinds": {c.name: c.kind for c in self.used},
        }

    @property
    def fingerprint(self) -> str:
        return f"{self.pair.fingerprint}{self.settings}"

    def to_records(self) -> list[dict[str, Any]]:
        return [
            {
                "name": c.name,
                "kind": c.kind,
                "used": c.used,
                "reason": c.reason,
                "missing_a": c.missing[0],
                "missing_b": c.missing[1],
            }
            for c in self.columns
        ]


def plan_columns(
    pair: TablePair,
    columns: Sequence[str] | None = None,
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
) -> ColumnPlan:
    planned = []
    for name in pair.a.columns.intersection(pair.b.columns):
        values = pd.concat([pair.a[name], pair.b[name]], ignore_index=True)
        number = pd.api.types.is_numeric_dtype(values)
        values = values.astype(float if number else "category")
        used = name in columns if columns is not None else number or values.nunique() < 20
        missing = (float(pair.a[name].isna().mean()), float(pair.b[name].isna().mean()))
        kind = "number" if number else "category"
        planned.append(Column(str(name), kind, used and name not in exclude, "", missing, values))
    return ColumnPlan(pair, tuple(planned), pair.notes)
