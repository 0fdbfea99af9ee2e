"""Columns of text as columns of numbers, dates, yes/no or words."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import count, listing, names, quoted
from lstt_core.reading.options import DATE_ORDERS, DECIMALS, ReadOptions
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.dates import Dates
from lstt_core.reading.values.draft import Draft
from lstt_core.reading.values.numbers import Numbers
from lstt_core.reading.values.strings import Strings, mask, matches, sample, tally


def convert(drafts: list[Draft], options: ReadOptions, found: Trace) -> dict[str, pd.Series]:
    """The drafts have been examined."""
    decimal = _file_decimal(drafts, options, found)
    order = _file_date_order(drafts, options, found, decimal)
    columns = {}
    for draft in drafts:
        if draft.plain is not None:
            columns[draft.name] = _number_series(draft.plain)
        elif draft.numbers is not None:
            columns[draft.name] = _numbers(draft, draft.numbers, decimal, options, found)
        elif draft.dates is not None:
            columns[draft.name] = _dates(draft, draft.dates, order, options)
        else:
            columns[draft.name] = _words(draft.cells)
    _note_missing(drafts, found)
    return columns


def _file_decimal(drafts: list[Draft], options: ReadOptions, found: Trace) -> str:
    """The decimal mark for columns that cannot say, since all their marks are as in 1,234."""
    shown = {draft.evidence for draft in drafts} - {None}
    open_columns = [
        (draft, draft.numbers.ambiguous)
        for draft in drafts
        if draft.numbers and not draft.evidence and draft.numbers.ambiguous.any()
    ]
    decimal = options.decimal or (next(iter(shown)) if len(shown) == 1 else None)
    if not open_columns:
        found.options["decimal"] = decimal
        return decimal or "."
    example = open_columns[0][0].example(open_columns[0][1])
    separator = found.options.get("separator")
    if decimal is None:
        decimal = "," if "," in example and separator == ";" else "."
        found.guessed.add("decimal")
    found.options["decimal"] = decimal
    # Nobody needs telling that 1.234 in a comma-separated file is a little over one.
    usual = (
        decimal == "."
        and separator != ";"
        and not any("," in draft.example(where) for draft, where in open_columns)
    )
    if not options.decimal and not usual:
        draft, where = next(
            ((d, w) for d, w in open_columns if "," in d.example(w)), open_columns[0]
        )
        assert draft.numbers is not None
        value = draft.numbers.readings[decimal][where][0]
        found.notes.append(
            f"In {names(draft.name for draft, _ in open_columns)}, {draft.example(where)} could "
            f"have a decimal or a thousands mark. It was read as {value:.15g}, with a decimal "
            f"{DECIMALS[decimal]}; if that is wrong, set the decimal mark."
        )
    return decimal


def _file_date_order(drafts: list[Draft], options: ReadOptions, found: Trace, decimal: str) -> str:
    dated = [(draft, draft.dates) for draft in drafts if draft.dates]
    shown = {dates.order for _, dates in dated} - {None}
    order = options.date_order or (shown.pop() if len(shown) == 1 else None)
    open_columns = [(d, dates) for d, dates in dated if not dates.order and dates.ambiguous.any()]
    if order is None and open_columns:
        order = "dmy" if decimal == "," or found.options.get("separator") == ";" else "mdy"
        found.guessed.add("date_order")
        draft, dates = open_columns[0]
        found.notes.append(
            f"In {names(draft.name for draft, _ in open_columns)}, dates such as "
            f"{draft.example(dates.ambiguous)} were read {DATE_ORDERS[order]}; "
            "if that is wrong, set the date order."
        )
    found.options["date_order"] = order
    return order or "dmy"


def _numbers(
    draft: Draft, numbers: Numbers, decimal: str, options: ReadOptions, found: Trace
) -> pd.Series:
    name = quoted(draft.name)
    if options.decimal:
        values = numbers.readings[options.decimal]
    else:
        mark = draft.evidence or decimal
        values = numbers.values(mark)
        point, comma = numbers.only_with("."), numbers.only_with(",")
        if point.any() and comma.any():
            found.notes.append(
                f"{name} mixes decimal points and commas ({draft.example(point)}, "
                f"{draft.example(comma)}). Both were read as numbers."
            )
        elif mark == "," and found.options["decimal"] is None:
            found.notes.append(
                f"{name} was read with decimal commas ({draft.example(comma)}), "
                "although other columns have points."
            )
    if numbers.symbol == "%":
        rest = (
            f" {count(numbers.bare, 'number')} without % stayed as written." if numbers.bare else ""
        )
        found.notes.append(f"In {name}, percentages were read as fractions: 50% is 0.5.{rest}")
    elif numbers.symbol:
        found.notes.append(f"In {name}, {quoted(numbers.symbol)} was taken off the numbers.")

    is_number = ~np.isnan(values)
    others = ~is_number & mask(draft.cells.is_valid())
    if not others.any():
        return _number_series(values)
    found.notes.append(
        f"{name} stays text, for {count(int(others.sum()), 'cell')} that cannot be read as a "
        f"number: {names(tally(draft.cells.filter(others)), 5)}."
    )
    if numbers.plain and decimal == ".":
        return _words(draft.cells)
    # The column plan decides what this column is, and must not meet this file's marks again.
    return _words(pc.if_else(is_number, pa.array(values).cast(pa.string()), draft.cells))


def _number_series(values: FloatArray) -> pd.Series:
    def whole(part: FloatArray) -> bool:
        return bool(((part == np.rint(part)) & (np.abs(part) <= 2**53)).all())

    if values.dtype.kind == "f" and whole(values[:100]) and whole(values):
        values = values.astype(np.int64)
    return pd.Series(values, copy=False)


def _dates(draft: Draft, dates: Dates, order: str, options: ReadOptions) -> pd.Series:
    values = dates.readings[options.date_order or dates.order or order]
    is_date = ~np.isnat(values)
    if is_date.sum() == len(values) - draft.cells.null_count:
        return pd.Series(values)
    return _words(
        pc.if_else(is_date, pa.array(np.datetime_as_string(values, "s"), pa.string()), draft.cells)
    )


def _words(cells: Strings) -> pd.Series:
    if matches(sample(cells), "(?i)^(true|false)$").all() and cells.null_count < len(cells):
        lower = pc.ascii_lower(cells)
        if set(pc.unique(lower).to_pylist()) <= {"true", "false", None}:
            flags = pc.equal(lower, "true").to_pandas()
            return flags.astype("boolean") if cells.null_count else flags
    return pd.Series(cells, dtype="str")


def _note_missing(drafts: list[Draft], found: Trace) -> None:
    spellings: Counter[str] = Counter()
    for draft in drafts:
        spellings.update(draft.missing)
    if spellings:
        shown = (f"{quoted(text)} ({count(n, 'cell')})" for text, n in spellings.most_common())
        columns = names(draft.name for draft in drafts if draft.missing)
        found.notes.append(f"Read as missing: {listing(shown)}, in {columns}.")
