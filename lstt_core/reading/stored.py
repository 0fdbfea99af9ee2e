"""Formats that store their types: Parquet and .npy."""

import io
import math
from tokenize import TokenError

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
            limits.check_bytes(size, unpacked=True)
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
    limits.check_shape(len(array), len(fields) * math.prod(array.shape[1:]))
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    frame = pd.DataFrame(array)
    frame = frame if dtype.names else frame.rename(columns=lambda j: f"column {j + 1}")
    for name in frame.columns[[kind.kind in "SO" and kind != "str" for kind in frame.dtypes]]:
        frame[name] = [cell.decode(errors="replace") for cell in frame[name]]
    return frame
