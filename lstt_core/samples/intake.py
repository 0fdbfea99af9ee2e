"""From what users pass (arrays, lists, or frames of any library) to rows of floats."""

from typing import Any

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.errors import InputError
from lstt_core.base.matching import match_names


def as_pandas(data: Any) -> Any:
    """A frame or column of polars, Arrow and their like as one of pandas; anything else as is."""
    if isinstance(data, np.ndarray | list | tuple) or hasattr(data, "iloc"):
        return data
    # Imported here, so that a test on arrays does not wait for it.
    import narwhals as nw

    found = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(found, nw.LazyFrame):
        found = found.collect()
    elif found is data and hasattr(data, "__arrow_c_stream__"):
        found = nw.from_arrow(data, backend="pyarrow")
    if isinstance(found, nw.Series):
        return found.to_pandas().rename(found.name or None)
    return found.to_pandas() if isinstance(found, nw.DataFrame) else data


def as_pair(x: Any, y: Any) -> tuple[FloatArray, FloatArray, tuple[str, ...] | None]:
    """The rows of two samples, and their columns' names. Frames are matched by name."""
    x, y = as_pandas(x), as_pandas(y)
    names = _column_names(x)
    # Two single columns are often named after their groups.
    single = len(names or ()) == 1 == len(_column_names(y) or ())
    first, second = as_rows("x", x), as_rows("y", y, None if single else names)
    return first, second, names or _column_names(y)


def _column_names(data: Any) -> tuple[str, ...] | None:
    """A DataFrame's column names, or None for any other array-like."""
    return (
        tuple(str(name) for name in data.columns)
        if hasattr(data, "iloc") and data.ndim == 2
        else None
    )


def as_rows(name: str, data: Any, columns: tuple[str, ...] | None = None) -> FloatArray:
    """`data` as a (rows, d) float array; a DataFrame's columns come in the order of `columns`."""
    data = as_pandas(data)
    own = _column_names(data)
    if own is not None and columns is not None and own != columns:
        data = data.iloc[:, _positions(name, own, columns)]
        own = columns
    if np.ma.isMaskedArray(data) and np.ma.is_masked(data):
        raise InputError(f"{name} has masked values. Drop or fill them, or use compare().")
    try:
        raw = np.asarray(data)
    except (TypeError, ValueError):
        raise InputError(f"The rows of {name} differ in length. Give a (rows, d) array.") from None
    if raw.ndim == 1:
        raw = raw[:, None]
    if raw.ndim != 2:
        raise InputError(
            f"{name} must have the shape (rows,) or (rows, columns), but has the shape {raw.shape}."
        )
    if raw.dtype.kind in "biuf":
        rows = raw.astype(np.float64, copy=False)
    else:
        rows = np.empty(raw.shape)
        for j, label in enumerate(own or range(1, raw.shape[1] + 1)):
            rows[:, j] = _numbers(name, str(label), raw[:, j])
    _check_digits(name, data, rows)
    return rows


def _numbers(name: str, label: str, column: Any) -> FloatArray:
    if column.dtype.kind not in "cmM":
        try:
            return np.asarray(column, dtype=np.float64)
        except (TypeError, ValueError, OverflowError):
            pass
    raise InputError(
        f"Column '{label}' of {name} holds values that are not real numbers. "
        "Leave it out, or use compare(), which handles categories, dates and missing values."
    )


def _positions(name: str, own: tuple[str, ...], wanted: tuple[str, ...]) -> list[int]:
    matched = match_names(wanted, own)
    if len(matched) == len(wanted) == len(own):
        return [matched[i] for i in range(len(wanted))]
    raise InputError(
        f"The columns of {name} ({', '.join(own)}) do not match one to one with "
        f"({', '.join(wanted)}). Give both the same columns, or use compare(), which sets the "
        "others aside."
    )


def _check_digits(name: str, data: Any, rows: FloatArray) -> None:
    """Whole numbers that are large and close together would become the same few floats."""
    for j in np.flatnonzero((np.abs(rows[:1]) > 2**53).any(axis=0)):
        cells = (
            data.iloc[:, j] if _column_names(data) else np.asarray(data).reshape(rows.shape)[:, j]
        )
        if 2 * len(set(rows[:, j].tolist())) <= len(set(cells.tolist())):
            raise InputError(
                f"Column {j + 1} of {name} holds numbers near {rows[0, j]:.3g}, which differ in "
                "digits that a float cannot hold. Subtract one number from both samples, or use "
                "compare(), which does so."
            )
