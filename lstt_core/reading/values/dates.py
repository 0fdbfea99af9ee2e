"""Dates and times as people write them."""

import contextlib
import datetime
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lstt_core.reading.options import DATE_ORDERS
from lstt_core.reading.values.readings import Readings
from lstt_core.reading.values.strings import Strings, matches, sample

DateArray = NDArray[np.datetime64]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|(?:19|20)[0-9]{2}[-/][01][0-9]"
    rf"|[0-9]{{1,2}}[-/][0-9]{{1,2}}[-/]{_YEAR}"
    r"|[0-9]{1,2}\. ?[0-9]{1,2}\. ?[0-9]{4}|[0-9]{2}\.[0-9]{2}\.[0-9]{2}"
    rf"|{_DAY}[-/ .]*{_MONTH}[-/ ,]*{_YEAR}|{_MONTH}[- ]{_DAY}[-, ]+{_YEAR}|{_MONTH}[- ][0-9]{{4}})"
)
TIME = (
    "-?[0-9]{1,6}:[0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]+)?(?:[ \u202f]?[ap]m)?"
    r"(?: ?(?:Z|UTC|GMT|[-+][0-9]{2}(?::?[0-9]{2})?))?"
)
_STAMP = rf"(?i)^(?P<date>{DATE})(?:[T ,]+(?P<time>{TIME}))?$"
_CLOCK = (
    r"(?i)^(?P<minus>-?)(?P<hour>\d+):(?P<minute>\d+)(?::(?P<second>\d+))?(?:[.,](?P<fraction>\d+))?"
    r"\W?(?:(?P<half>[ap])m)? ?(?:Z|UTC|GMT|(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?$"
)
_NO_DATE = np.datetime64("NaT", "us")
_ZONE = r":\d\d(?:[.,]\d+)?(?:\W?[aApP][mM])? ?(?P<zone>[-+]\d\d(?::?\d\d)?)$"
# Where `DataFrame.attrs` holds the `clock_of` each column whose times have become UTC.
CLOCKS = "lstt_clocks"
# Summer time resets a clock twice a year. More often, and the rows are from many places.
_MAX_RESETS = 200
# Two-digit years turn at 1969, as in POSIX, unless that puts a date so many years ahead.
_TURN, _FAR_AHEAD = 69, 15


def iso_dates(cells: Strings, probe: Strings) -> DateArray | None:
    """The quick way, for a column in which every cell is written as in 2024-01-31T12:00."""
    for zone in (None, "UTC") if len(probe) else ():
        with contextlib.suppress(pa.ArrowInvalid):
            probe.cast(pa.timestamp("us", zone))
            return cells.cast(pa.timestamp("us", zone)).to_numpy(zero_copy_only=False)
    return None


def parse_dates(cells: Strings, order: str | None = None) -> Readings | None:
    """None unless most cells look like dates. `order` is the user's. Zones become UTC."""
    probe = sample(cells)
    if not len(probe) or matches(probe, _STAMP).mean() <= 0.5:
        return None
    if (iso := iso_dates(cells, probe)) is not None:
        return Readings({"dmy": iso, "mdy": iso})
    parts = pc.extract_regex(cells, _STAMP)
    codes, days = pd.factorize(pc.struct_field(parts, "date").to_pandas())
    time = _seconds(pc.struct_field(parts, "time"))
    offset = np.round(np.nan_to_num(time) * 1e6).astype("timedelta64[us]")
    dates = {way: _days(days, way) for way in DATE_ORDERS}
    ways = _likely_orders(dates) if order is None else list(dates)
    return Readings({way: np.append(dates[way], _NO_DATE)[codes] + offset for way in ways})


def digit_dates(numbers: NDArray[np.float64]) -> DateArray | None:
    """Numbers that spell the calendar, from 202405 to 20240501235959. None unless nearly all do."""
    known = numbers[numbers > 0]
    width = len(f"{np.median(known):.0f}") if len(known) else 0
    if width not in range(6, 15, 2):
        return None
    full = np.floor(numbers) * 10.0 ** (14 - width) + (width == 6) * 1e6
    texts = pd.Series(np.where((full > 19e12) & (full < 21e12), full, 0).astype(np.int64))
    dates = pd.to_datetime(texts.astype(str), format="%Y%m%d%H%M%S", errors="coerce")
    return dates.to_numpy("M8[us]") if dates.count() >= 0.9 * len(known) else None


def clock_of(cells: Strings, stamps: DateArray) -> list[list[int]]:
    """The zone in which the cells are written: from which microsecond on, and how many ahead."""
    if not matches(sample(cells), _ZONE).any():
        return []
    codes, zones = pd.factorize(pc.struct_field(pc.extract_regex(cells, _ZONE), "zone").to_pandas())
    ahead = np.array([*(-1e6 * _clock(f"0:00{zone}") for zone in zones), 0], np.int64)[codes]
    order = np.argsort(stamps)[: np.count_nonzero(~np.isnat(stamps))]
    resets = order[np.diff(ahead[order], prepend=1) != 0]
    clock = np.column_stack([stamps[resets].astype(np.int64), ahead[resets]])
    return clock.tolist() if len(resets) <= _MAX_RESETS else []


def on_clock(stamps: DateArray, clock: list[list[int]]) -> DateArray:
    """Times in UTC, as that clock showed them."""
    since, ahead = np.array(clock or [[0, 0]]).T
    return stamps + ahead[np.searchsorted(since[1:], stamps.view(np.int64), "right")].view("m8[us]")


def _likely_orders(dates: dict[str, DateArray]) -> list[str]:
    """23.04.20 is a date either way round, but days that are taken for years lie far apart."""
    failures = {way: np.isnat(days).sum() for way, days in dates.items()}
    usual = min(("dmy", "mdy"), key=failures.__getitem__)
    if failures["ymd"] != failures[usual] or failures[usual] == len(dates[usual]):
        return ["ymd"] if failures["ymd"] < failures[usual] else ["dmy", "mdy"]
    days, flipped = (pd.DatetimeIndex(dates[way]).dropna() for way in (usual, "ymd"))
    years, flipped_years = ((d.max() - d.min()).days / 365 for d in (days, flipped))
    if 2 * flipped_years >= years:
        return ["dmy", "mdy"]
    # Yearly and monthly figures also lie far apart, but on a month's first or last day.
    periodic = (days.is_month_start | days.is_month_end).all()
    return ["ymd"] if not periodic and (years > 15 or years > 50 * flipped_years) else list(dates)


def parse_times(cells: Strings) -> NDArray[np.float64] | None:
    """Times of day and durations in seconds; None unless most cells look like 12:30 or 1:02:03."""
    probe = sample(cells)
    return _seconds(cells) if 2 * matches(probe, f"(?i)^{TIME}$").sum() > len(probe) else None


def _seconds(cells: Strings) -> NDArray[np.float64]:
    codes, texts = pd.factorize(cells.to_pandas())
    return np.array([*map(_clock, texts), np.nan])[codes]


def _clock(text: str) -> float:
    found = re.match(_CLOCK, text)
    if found is None:
        return np.nan
    hour, minute, second = (float(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["fraction"] and not found["second"]:  # a lap time, 1:23.4
        hour, minute, second = 0, hour, minute
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    if found["zone"]:
        hour -= float(found["zone"])
        minute -= float(found["zone"][0] + (found["zone_minute"] or "0"))
    seconds = 3600 * hour + 60 * minute + second + float(f"0.{found['fraction'] or 0}")
    return -seconds if found["minus"] else seconds


def _days(texts: pd.Index, order: str) -> DateArray:
    """Birthdays in '46 and '53 are not to come, and then neither is one in '30."""
    days, now = [_day(text, order, _TURN) for text in texts], datetime.date.today().year
    if any(day and now + _FAR_AHEAD < day.year < 2000 + _TURN for day in days):
        days = [_day(text, order, now % 100 + 1) for text in texts]
    return np.array(days, "M8[us]")


def _day(text: str, order: str, turn: int) -> datetime.date | None:
    fields = re.findall("[0-9]+", text)
    named = re.search("|".join(_MONTHS), text.lower())
    if named:
        year, month, day = fields[-1], str(_MONTHS.index(named[0]) + 1), [*fields[:-1], "1"][0]
        if order == "ymd" and len(year) == 2 and re.match("[0-9]{2}[-/]", text):
            year, day = day, year
    elif len(fields[0]) == 4 or (order == "ymd" and len(fields[0]) == len(fields[2]) == 2):
        year, month, day = [*fields, "1"][:3]
    elif order == "ymd":
        return None
    elif order == "dmy" or "." in text:  # nobody writes the month first with dots
        day, month, year = fields
    else:
        month, day, year = fields
    century = 0 if len(year) == 4 else 1900 if int(year) >= turn else 2000
    try:
        return datetime.date(century + int(year), int(month), int(day))
    except ValueError:
        return None
