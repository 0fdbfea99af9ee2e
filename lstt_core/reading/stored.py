"""Formats that store their types: Parquet and .npy."""

import io
import math
import tokenize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from lstt_core.base.errors import InputError
from lstt_core.base.wording import names
from lstt_core.reading import limits
from lstt_core.reading.trace import Trace


def read_parquet(data: bytes, found: Trace) -> pd.DataFrame:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        nested = [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]
        flat = [name for name in file.schema_arrow.names if name not in nested]
        # Repeated text is stored once, so the file's own sizes say little about its full size.
        batches, size = [], 0
        for batch in file.iter_batches(4096, columns=flat if nested else None):
            size += batch.nbytes
            limits.check_unpacked_size(size)
            batches.append(batch)
        table = pa.Table.from_batches(batches) if batches else file.schema_arrow.empty_table()
        table.validate(full=True)
        frame = table.to_pandas(date_as_object=False)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError, AttributeError):
        raise InputError("The Parquet file is broken or cut short. Save it again.") from None
    if nested:
        found.notes.append(f"Skipped {names(nested)}, whose cells are lists or records.")
    # A named index is a column that its author cared about.
    named = all(name is not None and name not in frame for name in frame.index.names)
    return frame.reset_index() if named else frame


def read_npy(data: bytes) -> pd.DataFrame:
    stream = io.BytesIO(data)
    try:
        old = np.lib.format.read_magic(stream) == (1, 0)
        read = np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
        shape, _, dtype = read(stream)
        _check_array(shape, dtype)
        if math.prod(shape) * dtype.itemsize > len(data):
            raise EOFError
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except InputError:
        raise
    except (ValueError, EOFError, TypeError, SyntaxError, tokenize.TokenError):
        raise InputError("The .npy file is broken or cut short. Save it again.") from None
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    if array.dtype.names:
        columns = {name: array[name] for name in array.dtype.names}
    else:
        rows = array[:, None] if array.ndim == 1 else array
        columns = {f"column {j}": column for j, column in enumerate(rows.T, 1)}
    return pd.DataFrame(
        {
            name: np.char.decode(column, "utf-8", "replace") if column.dtype.kind == "S" else column
            for name, column in columns.items()
        }
    )


def _check_array(shape: tuple[int, ...], dtype: np.dtype) -> None:
    if dtype.hasobject:
        raise InputError(
            "The .npy file holds pickled Python objects, which are never opened because they can "
            "run code. Save an array of numbers, or CSV."
        )
    if len(shape) not in ((1,) if dtype.names else (1, 2)):
        raise InputError(
            f"The array has the shape {shape}. Save one of (rows,) or (rows, columns)."
        )
    if any(dtype[name].kind in "cV" for name in dtype.names or ()) or (
        not dtype.names and dtype.kind in "cV"
    ):
        raise InputError(f"The array holds {dtype}. Save real numbers or text, one to a cell.")
    limits.check_shape(shape[0], len(dtype.names) if dtype.names else math.prod(shape[1:]))
