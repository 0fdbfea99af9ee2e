"""Whole columns of text at once, in Arrow."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray

Strings: TypeAlias = pa.Array | pa.ChunkedArray

SAMPLE_CELLS = 500


def mask(flags: Strings) -> BoolArray:
    return np.array(pc.fill_null(flags, False).to_numpy(zero_copy_only=False), dtype=bool)


def matches(cells: Strings, pattern: str) -> BoolArray:
    return mask(pc.match_substring_regex(cells, pattern))


def holds(cells: Strings, mark: str) -> bool:
    """Whether any cell has this ASCII character. A look at the raw bytes mostly settles it."""
    return any(
        mark.encode() in bytes(chunk.buffers()[2] or b"")
        and pc.any(pc.match_substring(chunk, mark)).as_py()
        for chunk in _chunks(cells)
    )


def floats(cells: Strings) -> FloatArray:
    """NaN for null. Raises ArrowInvalid unless all other cells are plain numbers."""
    return to_array(cells, np.float64)


def integers(cells: Strings) -> NDArray[np.int64]:
    """Raises ArrowInvalid unless every cell is a whole number in decimal digits."""
    if cells.null_count or holds(cells, "x") or holds(cells, "X"):
        raise pa.ArrowInvalid
    return to_array(cells, np.int64)


def to_array(cells: Strings, dtype: Any) -> NDArray[Any]:
    values, start = np.empty(len(cells), dtype), 0
    for chunk in _chunks(cells):
        part = chunk.cast(pa.from_numpy_dtype(dtype)).to_numpy(zero_copy_only=False)
        values[start : start + len(part)] = part
        start += len(part)
    return values


def _chunks(cells: Strings) -> list[pa.Array]:
    return cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]


def blank_out(cells: Strings, where: BoolArray) -> Strings:
    return pc.if_else(where, None, cells) if where.any() else cells


def spread(size: int, most: int) -> IntArray:
    """At most `most` positions below `size`, from the first to the last."""
    return np.linspace(0, size - 1, min(size, most)).astype(np.intp)


def pick(cells: Strings, positions: IntArray) -> Strings:
    """The cells at rising positions. Arrow's `take` would first join a long column's chunks."""
    if not isinstance(cells, pa.ChunkedArray) or cells.num_chunks < 2:
        return cells.take(positions)
    starts = np.cumsum([0, *map(len, cells.chunks)])
    parts = np.split(positions, np.searchsorted(positions, starts[1:-1]))
    taken = zip(cells.chunks, parts, starts, strict=False)
    return pa.concat_arrays([chunk.take(part - start) for chunk, part, start in taken])


def sample(cells: Strings) -> Strings:
    """Some cells that are not null, from all over the column."""
    known = pick(cells, spread(len(cells), SAMPLE_CELLS)).drop_null()
    if 2 * len(known) >= min(len(cells), SAMPLE_CELLS):
        return known
    known = cells.drop_null()
    return pick(known, spread(len(known), SAMPLE_CELLS))


def tally(cells: Strings) -> dict[str, int]:
    """How often each text occurs, the most frequent first."""
    counts = pc.value_counts(cells.drop_null())
    pairs = zip(counts.field(0).to_pylist(), counts.field(1).to_pylist(), strict=True)
    return dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))
