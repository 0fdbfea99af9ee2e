"""One table's columns on their own: each one's kind, gaps and values."""

from lstt_core.base.wording import printable
from lstt_core.reading.read import Table
from lstt_core.tables.column import Column
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.plan import plan_column
from lstt_core.tables.summary import describe_values

COLUMN_HEADS = ("column", "kind", "missing", "values")


def survey(table: Table, most: int | None = None) -> list[Column]:
    columns = table.frame.iloc[:, :most].items()
    return [plan_column(name, JointColumn([cells]), (table.name,)) for name, cells in columns]


def column_row(column: Column) -> tuple[str, str, str, str]:
    kind = column.kind if column.used else f"{column.kind} (left out)"
    missing = f"{column.values.isna().sum():,}"
    return printable(column.name, 40), kind, missing, describe_values(column)
