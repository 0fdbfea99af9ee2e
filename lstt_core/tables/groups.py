"""One table with a group column, as two tables."""

from collections.abc import Sequence

import pandas as pd

from lstt_core.errors import InputError
from lstt_core.tables.pair import TablePair


def group_sizes(frame: pd.DataFrame, column: str) -> dict[str, int]:
    return frame[column].dropna().astype(str).value_counts().sort_index().to_dict()


def split_by_group(
    frame: pd.DataFrame, column: str, values: Sequence[object] | None = None
) -> TablePair:
    names = list(group_sizes(frame, column)) if values is None else [str(v) for v in values]
    if len(names) != 2:
        raise InputError(f"Say which two values of '{column}' to compare: {', '.join(names)}.")
    a, b = (frame[frame[column].astype(str) == name].drop(columns=column) for name in names)
    return TablePair(a, b, (names[0], names[1]))
