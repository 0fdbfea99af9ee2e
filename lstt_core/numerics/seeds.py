"""One seed, and the independent random streams that derive from it."""

import secrets

import numpy as np
from numpy.typing import NDArray

from lstt_core.base.arrays import IntArray
from lstt_core.base.checks import whole_number
from lstt_core.base.work import checkpoint

RandomSource = int | np.random.Generator | None

# Stored results and links depend on these numbers.
_SETUP_STREAM = 0
_SPLIT_STREAM = 1
# Short enough to type, and exact in JSON readers that know only doubles.
_FRESH_SEEDS = 2**32


def resolve_seed(rng: RandomSource) -> int:
    """An int that reproduces the run. The global generator is never touched."""
    if rng is None:
        return secrets.randbelow(_FRESH_SEEDS)
    if isinstance(rng, np.random.Generator):
        return int(rng.integers(_FRESH_SEEDS))
    return whole_number("The seed (rng), unless it is a numpy Generator or None,", rng, 0)


def split_keys(seed: int, index: int, rows: int) -> NDArray[np.uint64]:
    """One random sort key for each pooled row, from the seed and the split's number alone."""
    return _keys(seed, (_SPLIT_STREAM, index), rows)


def random_rows(seed: int, rows: int, count: int) -> IntArray:
    """At most `count` pooled rows in random order, whatever their sample or position."""
    return np.argsort(_keys(seed, (_SETUP_STREAM,), rows))[:count]


def _keys(seed: int, stream: tuple[int, ...], count: int) -> NDArray[np.uint64]:
    checkpoint()
    # numpy keeps the raw bits the same in every release, but not `Generator.permutation`.
    return np.random.PCG64(np.random.SeedSequence(seed, spawn_key=stream)).random_raw(count)
