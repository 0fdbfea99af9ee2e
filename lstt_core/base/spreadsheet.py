"""CSV files that a spreadsheet opens without running anything in them."""

from typing import Any

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: Any) -> Any:
    """A leading apostrophe keeps text from being read as a formula. Numbers pass unchanged."""
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS):
        return "'" + cell
    return cell


def to_csv(frame: pd.DataFrame) -> bytes:
    """The table without its index, in UTF-8 with the byte order mark that Excel needs."""
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(as_text))
    header = [as_text(str(name)) for name in frame.columns]
    # With this line end, a cell that holds either of its characters is quoted.
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")
