"""The table of a grid as a DataFrame, with its column names and row names."""

from collections.abc import Iterable

import pandas as pd
import pyarrow as pa

from lstt_core.base.wording import names, quoted
from lstt_core.reading.grid import Grid
from lstt_core.reading.layout.locate import Layout, find_layout
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.convert import convert
from lstt_core.reading.values.draft import Draft
from lstt_core.reading.values.strings import matches

_TOTAL = r"(?i)^((grand |sub-? ?)?total|.+ (sub)?total|(zwischen)?summe):?$"


def grid_to_frame(grid: Grid, options: ReadOptions, found: Trace) -> pd.DataFrame:
    layout = find_layout(grid, options, found)
    drafts = make_drafts(grid, layout, found)
    for draft in drafts:
        draft.examine(options)
    return assemble(drafts, layout, options, found)


def make_drafts(grid: Grid, layout: Layout, found: Trace) -> list[Draft]:
    rows = layout.rows
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    return [
        Draft(
            name,
            grid.columns[j].slice(rows[0], len(rows)) if unbroken else grid.columns[j].take(rows),
            None if grid.stored_numbers is None else grid.stored_numbers[j][rows],
        )
        for j, name in zip(
            layout.names, distinct_names(layout.names.values(), found.notes), strict=True
        )
    ]


def assemble(
    drafts: list[Draft], layout: Layout, options: ReadOptions, found: Trace
) -> pd.DataFrame:
    frame = pd.DataFrame(convert(drafts, options, found), copy=False)
    if (
        len(frame) == 1 < frame.shape[1]
        and not layout.has_header
        and all(dtype.kind in "if" for dtype in frame.dtypes)
    ):
        found.notes.append("The single row of numbers was read as one column.")
        return pd.DataFrame({"column 1": frame.iloc[0].to_numpy()})
    _note_subtotals(frame, found)
    found.options["row_names"] = _has_row_names(frame, layout, options)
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
    renamed = []
    for position, name in enumerate(tidied, 1):
        stem = candidate = name or f"column {position}"
        copy = 1
        while candidate in result or (candidate != name and candidate in taken):
            copy += 1
            candidate = f"{stem} ({copy})"
        if name and candidate != name:
            renamed.append(candidate)
        result[candidate] = None
    if renamed:
        notes.append(f"Names that occur twice were numbered: {names(renamed)}.")
    return list(result)


def _has_row_names(frame: pd.DataFrame, layout: Layout, options: ReadOptions) -> bool:
    if frame.shape[1] < 2:
        return False
    if options.row_names is not None:
        return options.row_names
    first_name = next(iter(layout.names.values()))
    if not layout.has_header or first_name:
        return False
    labels = frame.iloc[:, 0]
    if labels.dtype.kind == "i":
        # Joined files restart their count, so row numbers need not be distinct.
        return bool(labels.is_unique or labels.diff().eq(1).mean() > 0.8)
    return labels.dtype.kind != "f" and bool(labels.notna().all() and labels.is_unique)


def _note_subtotals(frame: pd.DataFrame, found: Trace) -> None:
    """They are kept, since "total" can be a real level; but they would distort a comparison."""
    for name, cells in frame.iloc[:10_000, :2].items():
        if cells.dtype == "str" and len(totals := cells[matches(pa.array(cells), _TOTAL)]):
            found.notes.append(
                f"Rows with {quoted(totals.iloc[0])} in {quoted(name)} were kept. "
                "If they are sums of other rows, remove them from the file."
            )
