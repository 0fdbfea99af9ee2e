"""Groups that each have a column of their own, such as Control and Treated."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name, match_names
from lstt_core.base.wording import count, names, quoted
from lstt_core.tables.groups import group_candidates
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.kinds import infer_kind
from lstt_core.tables.two_tables import VALUE, TwoTables

# What the reader and `compare` call a column that came without a name.
_UNNAMED = re.compile(r"column 1|x1|0")


def are_groups(frame: pd.DataFrame) -> bool:
    """Whether a table is two columns of one kind, and not a value beside its ID or its group."""
    if frame.shape[1] != 2:
        return len(_count_columns(frame)) == 2
    first, second = (_unpadded(cells) for _, cells in frame.items())
    kinds = {infer_kind(str(cells.name), JointColumn([cells])).kind for cells in (first, second)}
    if len(first) != len(second):
        return len(kinds - {"constant", "id"}) <= 1
    return len(kinds) == 1 and len(group_candidates(frame)) != 1


def split_by_column(frame: pd.DataFrame, values: Sequence[object] | None = None) -> TwoTables:
    """The columns named in `values`, one against the other; by default the table's only two."""
    if values is None and not are_groups(frame):
        raise InputError(
            "Give two files, or say which column holds the groups. If each group has a column of "
            f"its own, give those two as the values. The columns are {names(frame.columns, 12)}."
        )
    counts = _count_columns(frame)
    usual = counts if len(counts) == 2 else [0, 1]
    chosen = usual if values is None else [find_name(name, frame.columns) for name in values]
    if len(chosen) != 2 or chosen[0] == chosen[1]:
        raise InputError(f"Give two different columns to compare: {names(frame.columns, 12)}.")
    a, b = (frame.iloc[:, j] for j in chosen)
    tables = one_against_the_other(a, b, ("A", "B"), one_table=True)
    if not set(chosen) <= set(counts):
        return tables
    labels = frame.drop(columns=frame.columns[counts])
    return replace(tables, a=labels.assign(**{VALUE: a}), b=labels.assign(**{VALUE: b}))


def _count_columns(frame: pd.DataFrame) -> list[int]:
    """Of a cross table: its rows have labels of their own, and all its numbers could be counts."""
    numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes])
    labels, numbers = frame.loc[:, ~numeric], frame.loc[:, numeric]
    if labels.empty or VALUE in labels or not ((numbers >= 0) & (numbers % 1 == 0)).all(axis=None):
        return []
    return [] if labels.astype(str).duplicated().any() else np.flatnonzero(numeric).tolist()


def are_single(a: pd.DataFrame, b: pd.DataFrame) -> bool:
    """Whether each table is one column, under a name of its own."""
    return a.shape[1] == b.shape[1] == 1 and not match_names(*([str(t.columns[0])] for t in (a, b)))


def one_against_the_other(
    a: pd.Series, b: pd.Series, sides: tuple[str, str], *, one_table: bool = False
) -> TwoTables:
    """The sides are named after the columns, or else `sides`."""
    headings = str(a.name), str(b.name)
    named = headings[0] != headings[1] and (one_table or not any(map(_UNNAMED.fullmatch, headings)))
    first, second = _unpadded(a), _unpadded(b)
    notes = [
        f"The column {quoted(a.name)} ({count(len(first), 'row')}) is compared with the column "
        f"{quoted(b.name)} ({count(len(second), 'row')}), as {quoted(VALUE)}."
    ]
    if padding := len(a) + len(b) - len(first) - len(second):
        notes.append(f"Left out {count(padding, 'blank cell')} below a column's last value.")
    frames = first.to_frame(VALUE), second.to_frame(VALUE)
    return TwoTables(*frames, headings if named else sides, tuple(notes))


def _unpadded(cells: pd.Series) -> pd.Series:
    """The shorter of two columns is filled up with blanks, which are no observations."""
    filled = np.flatnonzero(cells.notna())
    return cells.iloc[: filled.max(initial=-1) + 1]
