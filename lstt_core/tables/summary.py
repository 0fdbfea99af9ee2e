"""A table in a few words: how its file was read, and what each column holds."""

import pandas as pd

from lstt_core.base.wording import count, listing, printable, quoted
from lstt_core.reading.options import DATE_ORDERS, DECIMALS, SEPARATORS
from lstt_core.reading.read import Table
from lstt_core.reading.source import FORMAT_NAMES
from lstt_core.tables.column import Column, plan_column
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.stored_types import label

COLUMN_HEADS = ("column", "kind", "missing", "values")
_SEPARATORS = {mark: f"{word}-separated" for word, mark in SEPARATORS.items()} | {
    "aligned": "aligned with blanks",
    "none": "one column",
}


def size(table: Table) -> str:
    rows, columns = table.frame.shape
    return f"{count(rows, 'row')}, {count(columns, 'column')}"


def how_read(table: Table) -> str:
    """Such as "text, cp1252, semicolon-separated, decimal comma"."""
    options = table.trace.options
    parts = [FORMAT_NAMES[table.trace.format]]
    if sheet := options.get("sheet"):
        parts.append(f"sheet {quoted(sheet)}")
    if separator := options.get("separator"):
        parts += [options["encoding"], _SEPARATORS.get(separator, f"separated by {separator!r}")]
    if decimal := options.get("decimal"):
        parts.append(f"decimal {DECIMALS[decimal]}")
    if order := options.get("date_order"):
        parts.append(f"dates {DATE_ORDERS[order]}")
    if options.get("header") is False:
        parts.append("no header")
    return ", ".join(parts)


def describe_values(column: Column) -> str:
    known = column.values.dropna()
    if known.empty:
        return ""
    extras = column.encoded and column.encoded.extras
    if column.kind == "vector" and extras:
        return f"lists of numbers, such as {printable(known.iloc[0], 40)}"
    if column.kind in ("text", "answers") and extras:
        return f"with {listing(extras.labels, 4)}"
    # No example is given, since it may be somebody's name.
    if column.kind in ("id", "text", "answers", "vector"):
        return f"{known.nunique():,} distinct"
    if column.kind == "number":
        return f"{known.min():.6g} to {known.max():.6g}, mean {known.mean():.6g}"
    if column.kind == "date":
        first, last = known.min(), known.max()
        if pd.Timestamp(0) <= first and last < pd.Timestamp("1970-01-02"):
            return f"{first:%X} to {last:%X}"
        return f"{label(first)} to {label(last)}"
    counts = known.value_counts()
    return listing((f"{printable(label(level), 20)} ({n:,})" for level, n in counts.items()), 4)


def survey(table: Table, most: int | None = None) -> list[Column]:
    columns = table.frame.iloc[:, :most].items()
    return [plan_column(name, JointColumn([cells]), (table.name,)) for name, cells in columns]


def column_row(column: Column) -> tuple[str, str, str, str]:
    kind = column.kind if column.used else f"{column.kind} (left out)"
    missing = f"{column.values.isna().sum():,}"
    return printable(column.name, 40), kind, missing, describe_values(column)
