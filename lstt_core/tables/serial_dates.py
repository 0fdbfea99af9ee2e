"""Dates and times that a program saved as plain numbers."""

from collections.abc import Iterator

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.reading.values.dates import DateArray, digit_dates

NOT_A_DATE = np.datetime64("NaT", "us")
DAY = 86_400
_DAYS_FROM_1900_TO_1970 = 25_569
# Each way of counting: its zero and its step in seconds since 1970, and the numbers that can
# be nothing else under a name such as "date".
_COUNTS = (
    (-_DAYS_FROM_1900_TO_1970 * DAY, DAY, (15_000, 60_000)),  # spreadsheets, 1941 to 2064
    (0, 1, (1e9, 2.1e9)),  # Unix time, 2001 to 2036
    (0, 1e-3, (1e12, 2.1e12)),
    (0, DAY, None),  # R and Arrow; also a spreadsheet's times of day
    (0, 1e-6, None),
    (0, 1e-9, None),
)
_MAX_SECONDS = 3e11  # the year 9999 is still within this


def dates_alone(numbers: FloatArray) -> DateArray:
    """NaT throughout, unless the numbers' size shows how they count."""
    known = numbers[~np.isnan(numbers)]
    for seconds, span in _readings(numbers) if len(known) else ():
        if span and span[0] <= known.min() and known.max() < span[1]:
            return as_dates(seconds)
    return np.full(len(numbers), NOT_A_DATE)


def seconds_beside(numbers: FloatArray, others: FloatArray) -> FloatArray:
    """The reading that comes nearest to `others`, the column's written dates in seconds."""
    usual = np.nanmedian(others)
    readings = [seconds for seconds, _ in _readings(numbers) if not np.isnan(seconds).all()]
    return min(readings, key=lambda one: abs(np.nanmedian(one) - usual), default=numbers)


def as_dates(seconds: FloatArray) -> DateArray:
    seconds = np.where(np.abs(seconds) < _MAX_SECONDS, seconds, np.nan)
    return np.rint(seconds * 1e6).astype("datetime64[us]")


def as_seconds(dates: DateArray) -> FloatArray:
    return (dates - np.datetime64(0, "us")) / np.timedelta64(1, "s")


def _readings(numbers: FloatArray) -> Iterator[tuple[FloatArray, tuple[float, float] | None]]:
    if (dates := digit_dates(numbers)) is not None:
        yield as_seconds(dates), (0, np.inf)
    for zero, step, span in _COUNTS:
        with np.errstate(over="ignore"):
            seconds = zero + step * numbers
            # A share of a day is exact to some microseconds only.
            yield seconds.round(3) if step == DAY else seconds, span
