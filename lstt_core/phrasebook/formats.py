"""Numbers, dates and names as a reader would write them."""

import math
import re

import numpy as np
import pandas as pd

from lstt_core.base.wording import printable
from lstt_core.samples.variables import SECONDS_A_DAY, Variable
from lstt_core.tables.two_tables import TwoTables

Names = tuple[str, str]

NAME_WIDTH = 24
TIME_UNITS = {"days": 86_400, "h": 3600, "min": 60}
# "Higher in 1" or "higher in no" would not be understood without the group's column.
_BARE_VALUE = re.compile(r"-?\d{1,3}(\.\d+)?|yes|no|true|false|\w", re.IGNORECASE)


def number(value: float, digits: int = 3) -> str:
    if value != 0 and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    places = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
    text = f"{value + 0.0:,.{max(places, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def compact(value: float) -> str:
    """For a crowded axis: 2.5M."""
    power = int(np.clip(math.log10(abs(value) or 1) // 3, 0, 4))
    return number(value / 1000**power) + ("", "k", "M", "G", "T")[power]


def two_numbers(first: float, second: float) -> tuple[str, str]:
    """With as many digits as it takes to tell them apart."""
    largest, gap = max(abs(first), abs(second)), abs(first - second)
    if not gap:
        return number(first), number(second)
    magnitude = math.floor(math.log10(largest))
    digits = int(np.clip(magnitude - math.floor(math.log10(gap / 3)) + 1, 3, 15))
    if not 1e-4 <= largest < 1e12:
        return number(first, digits), number(second, digits)
    places = max(digits - 1 - magnitude, 0)
    while places and all(round(v, places) == round(v, places - 1) for v in (first, second)):
        places -= 1
    return f"{round(first, places) + 0.0:,.{places}f}", f"{round(second, places) + 0.0:,.{places}f}"


def share(value: float, places: int = 0) -> str:
    """Never 0% or 100% for a share that is neither."""
    while 0 < value < 1 and round(100 * value, places) in (0, 100):
        places += 1
    return f"{value:.{places}%}"


def two_shares(first: float, second: float) -> tuple[str, str]:
    gap = abs(first - second)
    places = int(np.clip(math.ceil(-math.log10(50 * gap)), 0, 4)) if gap else 0
    return share(first, places), share(second, places)


def date(seconds: float, with_time: bool = False) -> str:
    moment = np.datetime64(round(seconds), "s")
    return str(np.datetime_as_string(moment, "m" if with_time else "D")).replace("T", " ")


def size(value: float) -> str:
    """An effect size from 0 to 1."""
    if value < 5e-5:
        return "0"
    return f"{value:.4f}".rstrip("0") if value < 0.0095 else f"{value:.2f}"


def correlation(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:z.2f}"


def two_correlations(first: float, second: float) -> tuple[str, str]:
    """Near 1, what matters is in the later digits."""
    close = 0 < abs(first - second) < 0.05
    return two_numbers(first, second) if close else (correlation(first), correlation(second))


def time_unit(seconds: float) -> tuple[str, int]:
    """The largest of which this is at least 2, and its length."""
    return next((unit for unit in TIME_UNITS.items() if seconds >= 2 * unit[1]), ("s", 1))


def two_durations(first: float, second: float) -> tuple[str, str]:
    unit, seconds = time_unit(max(abs(first), abs(second)))
    a, b = two_numbers(first / seconds, second / seconds)
    return f"{a} {unit}", f"{b} {unit}"


def duration(seconds: float) -> str:
    """As a stopwatch shows it: 0:41:52."""
    if not 60 <= abs(seconds) < 100 * 3600:
        return two_durations(seconds, seconds)[0]
    minutes, rest = divmod(round(abs(seconds), 2), 60)
    clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:05.2f}".removesuffix(".00")
    return "-" * (seconds < 0) + clock


def bounded(variable: Variable, value: float) -> str | None:
    """Such as "<0.5", if the value stands for that."""
    bound = dict(variable.bounds).get(value)
    return None if bound is None else "<>"[int(value > bound)] + number(bound, 10)


def two_values(variable: Variable, first: float, second: float) -> tuple[str, str]:
    if bounded(variable, first) or bounded(variable, second):
        return bounded(variable, first) or number(first), bounded(variable, second) or number(
            second
        )
    if not variable.is_date:
        return two_amounts(variable, first, second)
    close = abs(first - second) < 2 * SECONDS_A_DAY
    return date(first, close), date(second, close)


def two_amounts(variable: Variable, first: float, second: float) -> tuple[str, str]:
    in_seconds = variable.is_date or variable.unit == "s"
    return (two_durations if in_seconds else two_numbers)(first, second)


def cell(value: object, unit: str | None = None) -> str:
    if pd.isna(value):
        return "–"
    if unit == "s" and isinstance(value, float):
        return duration(value)
    if unit:
        return f"{cell(value)} {unit}"
    if isinstance(value, float):
        return (
            f"{value:.0f}"
            if value.is_integer() and abs(value) < 1e16
            else number(value, 4).replace(",", "")
        )
    return printable(value, 40).removesuffix(" 00:00:00")


def short_names(tables: TwoTables) -> tuple[str, str]:
    """The tables' names, short enough to stand in every sentence and legend."""
    choices = [list(tables.names), [re.sub(r"\s*\(.*\)$", "", name) for name in tables.names]]
    group = tables.group
    if group is not None and all(map(_BARE_VALUE.fullmatch, tables.names)):
        choices[:0] = [
            [f"{word} {name}" for name in tables.names] for word in (f"{group} =", "group")
        ]
    for candidates in choices:
        first, second = (printable(name, 2 * NAME_WIDTH) for name in candidates)
        if first and second and first != second and max(len(first), len(second)) <= NAME_WIDTH:
            return first, second
    return "A", "B"
