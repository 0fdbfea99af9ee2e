"""Numbers at the edge of what a float holds: rounding error, and very large or small values."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from lstt_core.base.arrays import BoolArray, FloatArray

# Beyond this, a float no longer holds every whole number.
MAX_EXACT = 2**53
# Beyond this power of ten, or below its inverse, squares come near to overflowing or vanishing.
MAX_EXPONENT = 100
# The relative error that arithmetic can leave, and that of saving 15 digits, as spreadsheets do.
ARITHMETIC_ERROR, SAVING_ERROR = 1e-12, 5e-15
# Rounding error is this many times smaller than the smallest real step between two values,
CLEARANCE = 1e4
# and gives one value at most this many forms. More of them are a measurement in the last digits.
MAX_FORMS = 8
# A few broken ties sway no test. They count from this many rows at one value, or this share of all.
MIN_HEAP, MIN_SHARE = 10, 0.1


def whole_offset(sides: Sequence[pd.Series]) -> int:
    """What to subtract from whole numbers so that floats keep them apart; mostly 0."""
    known = [side for side in sides if side.count()]
    if not known or any(side.dtype.kind not in "iu" for side in known):
        return 0
    return offset(min(int(s.min()) for s in known), max(int(s.max()) for s in known))


def offset(low: int, high: int) -> int:
    return low if max(-low, high) > MAX_EXACT > high - low else 0


def unit_exponent(values: FloatArray) -> int:
    """The power of ten in whose units the values can be squared; mostly 0."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(sizes) or 10.0**-MAX_EXPONENT < sizes.min() <= sizes.max() < 10.0**MAX_EXPONENT:
        return 0
    # One huge value is a code for "missing", and tiny ones beside others are as good as 0.
    usual, largest = round(np.median(np.log10(sizes))), round(np.log10(sizes.max()))
    return usual if usual > MAX_EXPONENT else largest if largest < -MAX_EXPONENT else 0


def in_units(values: FloatArray, exponent: int) -> FloatArray:
    # In two steps, since a float cannot hold 10 ** 310.
    return values / 10.0 ** (exponent // 2) / 10.0 ** (exponent - exponent // 2)


def as_single(values: FloatArray) -> FloatArray:
    """The shortest decimals with the same single precision: 0.1 for 0.10000000149."""
    with np.errstate(over="ignore"):
        codes, distinct = pd.factorize(values.astype(np.float32))
    shortest = pa.array(distinct).cast(pa.string()).cast(pa.float64())
    return np.append(shortest, np.nan)[codes]


def is_widened(values: FloatArray) -> bool:
    """Whether these were once held in single precision, and show its error."""
    with np.errstate(over="ignore"):
        for part in (values[:100], values):
            if not np.array_equal(part.astype(np.float32), part, equal_nan=True):
                return False
    fractions = values[np.isfinite(values) & (values != np.rint(values))]
    return bool((as_single(fractions) != fractions).any())


def in_common_digits(a: FloatArray, b: FloatArray) -> FloatArray:
    """Both in one array: in single precision, if more of their values then agree."""
    short = as_single(a), as_single(b)
    better = len(np.intersect1d(*short)) > len(np.intersect1d(a, b))
    return np.concatenate(short if better and not np.isinf(np.concatenate(short)).any() else (a, b))


def without_rounding_error(values: FloatArray) -> FloatArray:
    """Values that differ only as 0.3 and 0.1 + 0.2 do, made equal. Row order plays no part."""
    distinct, rows = np.unique(values[~np.isnan(values)], return_counts=True)
    with np.errstate(over="ignore"):
        if len(distinct) < 2 or np.diff(distinct).min() > ARITHMETIC_ERROR * np.abs(distinct).max():
            return values
    merged = _merge_neighbours(_merge_zeros(distinct))
    if np.array_equal(merged, distinct):
        return values
    touched = np.isin(merged, merged[merged != distinct])
    heaps = np.bincount(np.unique(merged[touched], return_inverse=True)[1], rows[touched])
    if heaps.max(initial=0) < MIN_HEAP and heaps.sum() < MIN_SHARE * rows.sum():
        return values
    return np.append(merged, np.nan)[np.searchsorted(distinct, values)]


def _merge_zeros(distinct: FloatArray) -> FloatArray:
    """What a subtraction leaves of 0 is small only beside the column's other values."""
    sizes = np.abs(distinct)
    tiny = sizes <= SAVING_ERROR * sizes.max()
    if not 2 <= tiny.sum() <= MAX_FORMS or _is_typed(distinct[tiny]).sum() > 1:
        return distinct
    apart = sizes[tiny].max() < ARITHMETIC_ERROR * sizes[~tiny].min()
    return np.where(tiny, 0.0, distinct) if apart and 0 in sizes else distinct


def _merge_neighbours(rising: FloatArray) -> FloatArray:
    sizes = np.maximum(np.abs(rising[:-1]), np.abs(rising[1:]))
    with np.errstate(over="ignore"):
        steps = np.diff(rising) / np.where(sizes > 0, sizes, 1)
    real = steps[steps > ARITHMETIC_ERROR]
    error = min(real.min() / CLEARANCE, ARITHMETIC_ERROR) if len(real) else SAVING_ERROR
    if not (steps <= error).any():
        return rising
    run = np.append(0, np.cumsum(steps > ARITHMETIC_ERROR))
    unclear = np.append(False, (steps > error) & (steps <= ARITHMETIC_ERROR))
    typed = _is_typed(rising)
    shown = rising[np.flatnonzero(np.diff(run, prepend=-1))]
    shown[run[typed]] = rising[typed]
    is_one = (np.bincount(run) <= MAX_FORMS) & (np.bincount(run, typed) <= 1)
    is_one[run[unclear]] = False
    return np.where(is_one[run], shown[run], rising)


def _is_typed(values: FloatArray) -> BoolArray:
    """Whole numbers, and those of up to 14 digits: two of them never differ by rounding error."""
    with np.errstate(all="ignore"):
        shift = 10.0 ** (13 - np.floor(np.log10(np.abs(values))))
        return (values == np.rint(values)) | (np.rint(values * shift) / shift == values)
