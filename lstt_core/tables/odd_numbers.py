"""Cells among numbers that say something else: a bound, a code for missing, a duration."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.arrays import FloatArray
from lstt_core.reading.values.numbers import parse_numbers
from lstt_core.reading.values.strings import blank_out, matches, sample

# A bound stands this share of itself further out, and so ranks beyond a value that equals it.
BEYOND = 1e-9
_SIGN = r"^[<>≤≥]=?\s*"
_CODE = re.compile(r"-1|-9|-?9+[789](\.9+)?|-?(777+|888+)|-32768")
# Fewer other cells than this do not show where a column's values lie.
FEWEST_OTHERS = 10
HOUR = 3600


def read_bounds(texts: pa.Array) -> tuple[FloatArray, FloatArray]:
    """For each text such as "<0.5", its number and −1 for below or 1 for above. Otherwise NaN."""
    is_bound = matches(texts, _SIGN)
    rest = pc.replace_substring_regex(blank_out(texts, ~is_bound), _SIGN, "")
    parsed = parse_numbers(rest) if is_bound.any() else None
    numbers = parsed.values(parsed.shown or ".") if parsed else np.full(len(texts), np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan), 1.0 - 2 * matches(texts, "^[<≤]")


def beyond(bounds: FloatArray, signs: FloatArray) -> FloatArray:
    return bounds + signs * BEYOND * np.where(bounds == 0, BEYOND, np.abs(bounds))


def missing_codes(numbers: FloatArray) -> list[float]:
    """Values such as -999 at an end of the pooled column, where no measurement would lie."""
    known, found = numbers[~np.isnan(numbers)], list[float]()
    for sign in (-1, 1):
        rest, codes = known, []
        # Surveys have several, such as 98 and 99.
        while len(rest) and _CODE.fullmatch(f"{(end := sign * np.max(sign * rest)):.15g}"):
            codes.append(float(end))
            rest = rest[rest != end]
            if _stands_apart(end, int(np.isin(known, codes).sum()), rest, sign):
                found, known = found + codes, rest
                codes = []
    return found


def _stands_apart(code: float, rows: int, rest: FloatArray, sign: int) -> bool:
    if len(rest) < FEWEST_OTHERS or not np.ptp(rest) or code * sign < 0:
        return False
    if code <= -99 and rest.min() >= 0:
        return True
    # One value of 99 may be a stray measurement.
    return bool(np.abs(rest - code).min() > np.ptp(rest) and (rows > 1 or abs(code) > 900))


def spans_time(texts: pa.Array, seconds: FloatArray) -> bool | None:
    """Whether cells such as 1:23:45 are durations; None if they could be times of day as well."""
    some = sample(texts)
    if matches(some, r"(?i)[a-z]|\d[-+]").any():  # am, pm or a zone
        return False
    is_lap = matches(some, r"^\d+:\d\d[.,]\d").any()
    return True if is_lap or np.nanmin(seconds) < 0 or np.nanmax(seconds) >= 25 * HOUR else None


def in_minutes(texts: pa.Array, seconds: FloatArray) -> FloatArray:
    """41:52 is minutes and seconds if such cells pass 24 and stay below 60, as 1:02:03 follows."""
    short = matches(texts, r"^\d+:\d\d$")
    is_minutes = short.any() and 25 * HOUR <= seconds[short].max() < 60 * HOUR
    return np.where(short & is_minutes, seconds / 60, seconds)
