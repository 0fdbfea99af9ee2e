"""One table with a group column, as two tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name, match_names
from lstt_core.base.wording import count, listing, match_key, names, quoted
from lstt_core.reading.values.strings import spread
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.stored_types import label
from lstt_core.tables.two_tables import TwoTables

MAX_SUGGESTED_GROUPS = 20


def group_sizes(frame: pd.DataFrame, column: str) -> dict[str, int]:
    """The rows of each group, in the order of the groups' names."""
    return groups_of(frame, column).value_counts().to_dict()


def group_candidates(frame: pd.DataFrame) -> list[str]:
    """The columns that could name groups, the likeliest first: few values, and words."""
    ranked: list[tuple[bool, bool, int, str]] = []
    for name, cells in frame.iloc[spread(len(frame), 5000)].items():
        distinct = cells.astype(str).nunique()
        if 2 <= distinct <= min(MAX_SUGGESTED_GROUPS, len(cells) / 2):
            telling = match_key(name) in ("group", "class", "label", "treatment", "arm", "variant")
            ranked.append((not telling, cells.dtype.kind in "iuf", len(ranked), str(name)))
    return [name for *_, name in sorted(ranked)]


def split_by_group(
    frame: pd.DataFrame,
    column: str,
    values: Sequence[object] | None = None,
) -> TwoTables:
    """The rows whose `column` is `values[0]`, and those where it is `values[1]`.

    `values` may be left out if the column has just two.
    """
    position = find_name(column, frame.columns)
    name = quoted(frame.columns[position])
    groups = groups_of(frame, column)
    sizes = groups.value_counts().to_dict()
    choices = listing((f"{quoted(g)} ({count(n, 'row')})" for g, n in sizes.items()), 12)
    if len(sizes) < 2:
        raise InputError(
            f"{name} has {f'only one value, {choices}' if sizes else 'no values'}. "
            "Choose a column that says which two groups to compare."
        )
    if values is None and len(sizes) > 2:
        raise InputError(f"{name} has {len(sizes):,} values. Say which two to compare: {choices}.")
    chosen = list(sizes) if values is None else [find_group(value, sizes, name) for value in values]
    if len(chosen) != 2 or chosen[0] == chosen[1]:
        raise InputError(f"Give two different values of {name} to compare: {choices}.")
    if frame.shape[1] == 1:
        raise InputError(f"The table has no column to compare besides {name}.")

    notes = []
    if blank := int(groups.isna().sum()):
        notes.append(f"Left out {count(blank, 'row')} with no value in {name}.")
    if others := [group for group in sizes if group not in chosen]:
        rows = count(sum(sizes[group] for group in others), "row")
        notes.append(f"Left out {rows} of other groups in {name}: {names(others, 5)}.")
    rest = frame.iloc[:, np.arange(frame.shape[1]) != position]
    a, b = (rest[groups == group] for group in chosen)
    return TwoTables(a, b, (chosen[0], chosen[1]), tuple(notes), group=str(frame.columns[position]))


def cells_of_group(frame: pd.DataFrame, column: str, group: str) -> tuple[object, ...]:
    """The distinct cells that stand for a group, such as "Male" and "male"."""
    cells = frame.iloc[:, find_name(column, frame.columns)]
    return tuple(cells[groups_of(frame, column) == group].drop_duplicates().tolist())


def groups_of(frame: pd.DataFrame, column: str) -> pd.Categorical:
    return JointColumn([frame.iloc[:, find_name(column, frame.columns)]]).levels


def find_group(value: object, sizes: dict[str, int], name: str) -> str:
    text = label(value)
    for spelling in (text, text.removeprefix("+").removesuffix(".0")):
        if matched := match_names([spelling], list(sizes)):
            return list(sizes)[matched[0]]
    raise InputError(f"{name} has no value {quoted(text)}. It has {names(sizes, 12)}.")
