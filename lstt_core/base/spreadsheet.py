"""CSV files that a spreadsheet opens without running anything in them."""

import re
from typing import Any

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@")
NEGATIVE_NUMBER = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
# The digits beyond these are rounding error. A whole number may be an ID, and keeps them all.
DIGITS = 12


def number_text(number: float) -> str:
    is_whole = abs(number) <= 2**53 and number == round(number)
    return f"{number:z.0f}" if is_whole else f"{number:.{DIGITS}g}"


def as_text(cell: Any) -> Any:
    """A leading apostrophe keeps text from being read as a formula. A number needs none."""
    if isinstance(cell, float) and not pd.isna(cell):
        return number_text(cell)
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS):
        return cell if NEGATIVE_NUMBER.fullmatch(cell) else "'" + cell
    return cell


def to_csv(frame: pd.DataFrame, exact: bool = False) -> bytes:
    """The table without its index, in UTF-8 with the byte order mark that Excel needs.

    `exact` is for a file that is read back: its floats stay floats, with every digit.
    """
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(as_text))
    header = [as_text(str(name)) for name in frame.columns]
    # With this line end, a cell that holds either of its characters is quoted.
    text = safe.to_csv(
        index=False,
        header=header,
        lineterminator="\r\n",
        float_format=None if exact else number_text,
    )
    return text.encode("utf-8-sig")
