"""Whole columns of text at once, in Arrow."""

from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.arrays import BoolArray, IntArray

Strings: TypeAlias = pa.Array | pa.ChunkedArray

SAMPLE_CELLS = 500


def mask(flags: Strings) -> BoolArray:
    return np.array(pc.fill_null(flags, False).to_numpy(zero_copy_only=False), dtype=bool)


def matches(cells: Strings, pattern: str) -> BoolArray:
    return mask(pc.match_substring_regex(cells, pattern))


def blank_out(cells: Strings, where: BoolArray) -> Strings:
    return pc.if_else(where, None, cells) if where.any() else cells


def spread(size: int, most: int) -> IntArray:
    """At most `most` positions below `size`, from the first to the last."""
    return np.linspace(0, size - 1, min(size, most)).astype(np.intp)


def pick(cells: Strings, positions: IntArray) -> Strings:
    """A few cells. Arrow's own `take` would first join all the chunks of a long column."""
    if len(cells) <= 100 * len(positions):
        return cells.take(positions)
    return pa.array([cells[position].as_py() for position in positions.tolist()], cells.type)


def sample(cells: Strings) -> Strings:
    """Some cells that are not null, from all over the column."""
    known = cells.drop_null()
    return pick(known, spread(len(known), SAMPLE_CELLS))


def tally(cells: Strings) -> dict[str, int]:
    """How often each text occurs, the most frequent first."""
    counts = pc.value_counts(cells.drop_null())
    pairs = zip(counts.field(0).to_pylist(), counts.field(1).to_pylist(), strict=True)
    return dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))
