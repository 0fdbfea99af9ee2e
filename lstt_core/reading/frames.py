"""The table of a grid as a DataFrame, with its column names and row names."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd
import pyarrow as pa

from lstt_core.base.notes import Note
from lstt_core.base.wording import count, names, quoted
from lstt_core.reading.grid import Grid
from lstt_core.reading.layout.locate import find_table
from lstt_core.reading.options import ReadOptions, Trace
from lstt_core.reading.values.convert import Draft, convert
from lstt_core.reading.values.strings import matches, pick

_TOTAL = r"(?i)^((grand |sub-? ?)?total|.+ (sub)?total|(zwischen)?summe):?$"


def grid_to_frame(grid: Grid, options: ReadOptions, found: Trace) -> pd.DataFrame:
    rows, given = find_table(grid, options, found)
    if grid.hidden is not None and (hidden := int(grid.hidden[rows].sum())):
        doubt = (
            f"The table includes {count(hidden, 'hidden row')} among its {len(rows):,}. "
            "To do without hidden or filtered rows, copy the visible ones to a new sheet."
        )
        found.notes.append(Note(doubt, "caution"))
    stored = {j: numbers[rows] for j, numbers in enumerate(grid.stored_numbers or [])}
    columns = zip(given, distinct_names(given.values(), found.notes), strict=True)
    drafts = [Draft(name, pick(grid.columns[j], rows), stored.get(j)) for j, name in columns]
    frame, has_header = convert(drafts, options, found), found.options["header"]
    numeric = all(dtype.kind in "if" for dtype in frame.dtypes)
    if numeric and not has_header and len(frame) == 1 < frame.shape[1]:
        found.notes.append("The single row of numbers was read as one column.")
        return pd.DataFrame({"column 1": frame.iloc[0].to_numpy()})
    _note_subtotals(frame, found)
    unnamed = has_header and not given[min(given)] and _are_labels(frame.iloc[:, 0])
    wanted = unnamed if options.row_names is None else options.row_names
    found.options["row_names"] = wanted and frame.shape[1] > 1
    if not found.options["row_names"]:
        return frame
    if options.row_names is None:
        found.notes.append("The first column has no name, and was taken as the rows' names.")
    return frame.set_index(frame.columns[0]).rename_axis(None)


def distinct_names(given: Iterable[object], notes: list[str]) -> list[str]:
    """Tidy names, with a number for each that is blank or repeated."""
    tidied = [" ".join(str(name).split()) for name in given]
    taken = set(tidied)
    result: dict[str, None] = {}
    copies = defaultdict[str, Iterator[int]](lambda: itertools.count(2))
    for position, name in enumerate(tidied, 1):
        stem = name or f"column {position}"
        tries = itertools.chain([stem], (f"{stem} ({copy})" for copy in copies[stem]))
        result[next(t for t in tries if t not in result and (t == name or t not in taken))] = None
    if renamed := [new for new, old in zip(result, tidied, strict=True) if old and new != old]:
        notes.append(f"Names that occur twice were numbered: {names(renamed)}.")
    return list(result)


def _are_labels(labels: pd.Series) -> bool:
    if labels.dtype.kind == "i":
        # Joined files restart their count, so row numbers need not be distinct.
        return bool(labels.is_unique or labels.diff().eq(1).mean() > 0.8)
    return labels.dtype.kind != "f" and bool(labels.notna().all() and labels.is_unique)


def _note_subtotals(frame: pd.DataFrame, found: Trace) -> None:
    """They are kept, since "total" can be a real level; but they would distort a comparison."""
    for name, cells in frame.iloc[:10_000, :2].items():
        if cells.dtype == "str" and len(totals := cells[matches(pa.array(cells), _TOTAL)]):
            text = (
                f"Rows with {(cell := quoted(totals.iloc[0]))} in {quoted(name)} were kept. "
                "If they are sums of other rows, remove them from the file."
            )
            found.notes.append(Note(text, cells=cell, of=[str(name)]))
