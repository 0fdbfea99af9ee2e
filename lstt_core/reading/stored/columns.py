"""Files that hold typed columns: Parquet, JSON Lines and .npy."""

import io
import math
from tokenize import TokenError

import numpy as np
import pandas as pd
import pyarrow as pa

from lstt_core.base.errors import InputError
from lstt_core.base.wording import names, printable
from lstt_core.reading import limits
from lstt_core.reading.stored.apart import parse_apart
from lstt_core.reading.trace import Trace


def read_arrow(data: bytes, found: Trace) -> pd.DataFrame:
    """Parquet or JSON Lines."""
    file = parse_apart(found.format, data, found.size, limits.room(found.size), limits.MAX_ROWS)
    if "error" in file and found.format == "jsonl":
        raise InputError(
            f"The JSON Lines cannot be read ({printable(file['error'], 120)}). "
            "Each line must be one object, and each key must keep its type."
        )
    broken = InputError("The Parquet file is broken or cut short. Save it again.")
    if "error" in file:
        raise broken
    limits.check_shape(file["shape"][0], file["shape"][1], found.size)
    limits.check_bytes(file["bytes"], found.size)
    try:
        frame = file["table"].to_pandas(date_as_object=False)
    except (pa.ArrowException, ValueError, LookupError, TypeError, AttributeError):
        raise broken from None
    if file["nested"]:
        found.notes.append(f"Skipped {names(file['nested'])}, whose cells are lists or records.")
    # A named index is a column that its author cared about.
    named = all(name is not None and name not in frame for name in frame.index.names)
    return frame.reset_index() if named else frame


def read_npy(data: bytes) -> pd.DataFrame:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, TypeError, SyntaxError, MemoryError, TokenError) as error:
        if "pickle" in str(error):
            raise InputError("The array holds pickled objects. Save numbers or text.") from None
        raise InputError("The .npy file is broken or cut short. Save it again.") from None
    dtype = array.dtype
    fields = [dtype[name] for name in dtype.names or ()] or [dtype]
    if array.ndim not in ((1,) if dtype.names else (1, 2)) or any(f.kind in "cV" for f in fields):
        raise InputError(
            f"The array holds {dtype} in the shape {array.shape}. "
            "Save real numbers or text, in the shape (rows,) or (rows, columns)."
        )
    limits.check_shape(len(array), len(fields) * math.prod(array.shape[1:]), len(data))
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    frame = pd.DataFrame(array)
    frame = frame if dtype.names else frame.rename(columns=lambda j: f"column {j + 1}")
    for name in frame.columns[[kind.kind in "SO" and kind != "str" for kind in frame.dtypes]]:
        frame[name] = [cell.decode(errors="replace") for cell in frame[name]]
    return frame
