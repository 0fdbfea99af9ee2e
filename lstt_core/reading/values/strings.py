"""Whole columns of text at once, in Arrow."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lstt_core.base.arrays import BoolArray, IntArray

Strings: TypeAlias = pa.Array | pa.ChunkedArray

SAMPLE_CELLS = 500


def mask(flags: Strings) -> BoolArray:
    return np.array(pc.fill_null(flags, False).to_numpy(zero_copy_only=False), dtype=bool)


def matches(cells: Strings, pattern: str) -> BoolArray:
    return mask(pc.match_substring_regex(cells, pattern))


def raw(cells: Strings) -> list[pa.Buffer]:
    """The bytes of all cells in a row; those of a slice's neighbours may be among them."""
    chunks = [] if pa.types.is_primitive(cells.type) else _chunks(cells)
    return [chunk.buffers()[2] or pa.py_buffer(b"") for chunk in chunks]


def holds(cells: Strings, mark: str) -> bool:
    """Whether any cell has this character. A look at the raw bytes mostly settles it."""
    chunks = zip(_chunks(cells), raw(cells), strict=True)
    suspects = (chunk for chunk, text in chunks if mark.encode() in bytes(text))
    return any(pc.any(pc.match_substring(chunk, mark)).as_py() for chunk in suspects)


def floats(cells: Strings, dtype: Any = np.float64) -> NDArray[Any]:
    """NaN for null. Raises ArrowInvalid unless all other cells are plain numbers."""
    values, start = np.empty(len(cells), dtype), 0
    for chunk in _chunks(cells):
        values[start : start + len(chunk)] = chunk.cast(pa.from_numpy_dtype(dtype))
        start += len(chunk)
    return values


def _chunks(cells: Strings) -> list[pa.Array]:
    return cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]


def blank_out(cells: Strings, where: BoolArray) -> Strings:
    return pc.if_else(where, None, cells) if where.any() else cells


def spread(size: int, most: int) -> IntArray:
    """At most `most` positions below `size`, from the first to the last.

    The steps are uneven, or they could meet only one of two groups that take turns.
    """
    edges = np.linspace(0, size, min(size, most) + 1).astype(np.intp)
    positions = edges[:-1] + np.random.default_rng(0).integers(np.diff(edges).clip(1))
    positions[-1:], positions[:1] = size - 1, 0
    return positions


def pick(cells: Strings, positions: IntArray) -> Strings:
    """The cells at rising positions. Arrow's `take` would first join a long column's chunks."""
    if len(positions) and positions[-1] - positions[0] + 1 == len(positions):
        return cells.slice(positions[0], len(positions))
    starts = np.cumsum([0, *map(len, _chunks(cells))])
    parts = np.split(positions, np.searchsorted(positions, starts[1:-1]))
    taken = zip(_chunks(cells), parts, starts, strict=False)
    return pa.chunked_array([chunk.take(part - start) for chunk, part, start in taken], cells.type)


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
