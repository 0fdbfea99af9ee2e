"""A column of any pandas type, in one of the few forms that the plan works with."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from lstt_core.base.arrays import FloatArray
from lstt_core.tables import precision

# Durations as pandas, ISO 8601 and people write them. With one unit, 5m may be metres.
_DURATION = re.compile(
    r"-?\d+ days?(,? \+?\d\d?:\d\d:[\d.]+)?|P(\d+D)?T([\d.]+[HMS])+"
    r"|([\d.]+ ?(days?|hours?|hr|h|minutes?|min|m|seconds?|sec|s) ?){2,4}"
)
# Beside a blank, numpy would round long whole numbers to floats.
_WHOLE = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}


def label(value: object) -> str:
    """A cell as users would write it: 2007, not 2007.0."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float | np.floating):
        return repr(float(value) + 0.0).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    return str(value).removesuffix(" 00:00:00")


def plain(side: pd.Series) -> pd.Series:
    """The same cells as numbers, durations, naive dates, or values that can be hashed."""
    if isinstance(side.dtype, pd.CategoricalDtype | pd.SparseDtype):
        side = _unpacked(side)
    if isinstance(side.dtype, pd.ArrowDtype):
        side = pa.array(side).to_pandas(types_mapper=_WHOLE.get)
    if isinstance(side.dtype, pd.PeriodDtype):
        side = side.dt.to_timestamp()
    if side.dtype == object:
        found = types.infer_dtype(side, skipna=True)
        if found in ("floating", "decimal", "mixed-integer-float"):
            return pd.to_numeric(side, errors="coerce").astype("float64")
        if found == "integer" and side.dropna().between(-(2**63), 2**63 - 1).all():
            return side.astype("Int64")
        if found == "timedelta":
            return pd.to_timedelta(side, errors="coerce")
        if found != "string":
            return side.astype(object).map(label, na_action="ignore")
    if side.dtype.kind == "O" and any(
        _DURATION.fullmatch(str(cell)[:64]) for cell in side.iloc[:100].dropna()
    ):
        durations = pd.to_timedelta(side, errors="coerce")
        return durations if durations.count() == side.count() else side
    if isinstance(side.dtype, pd.DatetimeTZDtype):
        return side.dt.tz_convert(None)
    return side


def _unpacked(side: pd.Series) -> pd.Series:
    if isinstance(side.dtype, pd.CategoricalDtype) and side.dtype.categories.dtype.kind == "i":
        whole = pd.array(side.dtype.categories, "Int64")
        return pd.Series(whole.take(side.cat.codes.to_numpy(), allow_fill=True))
    return pd.Series(np.asarray(side))


def declared_order(sides: Sequence[pd.Series]) -> list[str]:
    """The levels of the longest ordered Categorical."""
    ordered = (side.cat.categories for side in sides if getattr(side.dtype, "ordered", False))
    return [label(level) for level in max(ordered, key=len, default=())]


def padded_alike(sides: list[pd.Series]) -> list[pd.Series]:
    """Where one table has codes such as 00123, give back the zeros that the other has lost."""
    numeric = [side.dtype.kind in "iuf" and side.count() > 0 for side in sides]
    if sum(numeric) != 1 or len(sides) != 2:
        return sides
    numbers, codes = sides if numeric[0] else sides[::-1]
    texts = [label(text) for text in codes.dropna().unique()]
    padded = any(text.startswith("0") and len(text) > 1 for text in texts)
    if not padded or not all(text.isdigit() and len(text) == len(texts[0]) for text in texts):
        return sides
    restored = numbers.astype(object).map(
        lambda n: label(n).zfill(len(texts[0])), na_action="ignore"
    )
    return [restored if is_numeric else codes for is_numeric in numeric]


def stored_floats(side: pd.Series, offset: int) -> FloatArray:
    if side.dtype.kind not in "iuf" or not side.count():
        return np.full(len(side), np.nan)
    values = (side - offset if offset else side).to_numpy(np.float64, na_value=np.nan)
    # A float32's 0.1 must equal the other table's 0.1, or ranks would tell the two apart.
    is_single = side.dtype.kind == "f" and side.dtype.itemsize == 4
    return precision.as_single(values) if is_single else values
