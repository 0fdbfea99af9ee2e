"""A column of dates, cut into periods, and the columns that only restate it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from lstt_core.base.checks import one_of
from lstt_core.base.errors import InputError
from lstt_core.base.wording import quoted
from lstt_core.reading.values.dates import CLOCKS, clock_of, digit_dates, on_clock
from lstt_core.reading.values.strings import spread
from lstt_core.tables.joint_column import JointColumn
from lstt_core.tables.kinds import KINDS, infer_kind

# Each period's code in pandas, and how it is written. Weeks begin on Monday.
PERIODS = {
    "day": ("D", "%Y-%m-%d"),
    "week": ("W", "%G-W%V"),
    "month": ("M", "%Y-%m"),
    "quarter": ("Q", "%Y-Q{}"),
    "year": ("Y", "%Y"),
}
CALENDAR = "only a restatement of the calendar"
SAMPLED_ROWS = 2000
# A column restates the calendar in this share of rows. Summer time moves a few across midnight.
AGREEMENT = 0.95
# A counter of days or rows follows the clock this closely.
CORRELATION = 0.9995
# Dates may be in UTC, beside a month and a day in local time.
ZONES = range(-12, 15)


def stamps_of(cells: pd.Series) -> pd.DatetimeIndex:
    """NaT where a cell is no date. Times with a zone are as their own clock showed them."""
    if isinstance(cells.dtype, pd.DatetimeTZDtype):
        return pd.DatetimeIndex(cells.dt.tz_localize(None)).as_unit("us").rename(None)
    column = JointColumn([cells])
    if column.is_numeric:
        spelt = digit_dates(column.numbers)
        return pd.DatetimeIndex(column.dates if spelt is None else spelt)
    if column.is_dated:
        clock = cells.attrs.get(CLOCKS, {}).get(cells.name, [])
    else:
        clock = clock_of(pa.array(cells.astype(str)), column.dates)
    return pd.DatetimeIndex(on_clock(column.dates, clock))


def holds_dates(cells: pd.Series) -> bool:
    """Whether most of it is dates, and not times of day alone."""
    stamps = stamps_of(cells.iloc[spread(len(cells), SAMPLED_ROWS)].dropna())
    return bool(2 * (stamps.dropna().normalize() != pd.Timestamp(0)).sum() > len(stamps))


def periods_of(cells: pd.Series, every: str) -> pd.Categorical:
    """Each row's period by name, such as 2024-03. The categories are in order of time."""
    frequency, form = PERIODS[one_of("every", every, PERIODS)]
    if not holds_dates(cells):
        raise InputError(
            f"{quoted(cells.name)} holds no dates, so it cannot be cut by {every}. Choose a column "
            "of dates, or take its values as the groups."
        )
    codes, periods = pd.factorize(stamps_of(cells).to_period(frequency), sort=True)
    names = [start.strftime(form).format(start.quarter) for start in periods.to_timestamp()]
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype=object))


def period_counts(cells: pd.Series) -> dict[str, int]:
    """How many periods each cut gives, and how many time stamps there are. Empty without dates."""
    if not holds_dates(cells):
        return {}
    stamps = stamps_of(cells).dropna().unique()
    counts = {every: stamps.to_period(code).nunique() for every, (code, _) in PERIODS.items()}
    return counts | {"stamp": len(stamps)}


def calendar_columns(frame: pd.DataFrame, group: str) -> dict[str, str]:
    """The dates and the columns that restate them, each with the reason to set it aside.

    Those name the year, month, weekday and so on, or count along the clock.
    """
    frame = frame.iloc[spread(len(frame), SAMPLED_ROWS)]
    stamps = stamps_of(frame[group])
    frame, stamps = frame[stamps.notna()], stamps.dropna()
    zones = ZONES if (stamps != stamps.normalize()).any() else [0]
    parts = [part for zone in zones for part in _parts(stamps + pd.Timedelta(hours=zone))]
    coded = [pd.factorize(part) for part in parts]
    found = {group: "it gives the periods"}
    for name, column in frame.drop(columns=group).items():
        cells = JointColumn([column])
        kind = infer_kind(name, cells).kind
        if kind not in ("number", "category"):
            continue
        values = KINDS[kind].values(name, cells)
        codes, levels = pd.factorize(values)
        if kind == "number":
            if _follows(values, stamps, parts):
                found[name] = CALENDAR
                continue
            if np.ptp(levels) != len(levels) - 1:  # months and weekdays are numbered in a row
                continue
        # Any two values could be the two years, and any rare values the days.
        if 3 <= len(levels) <= len(frame) / 3 and any(
            abs(len(own) - len(levels)) <= 1 and _one_to_one(codes + 1, part) for part, own in coded
        ):
            found[name] = CALENDAR
    return found


def _parts(stamps: pd.DatetimeIndex) -> Iterator[np.ndarray]:
    year, month, quarter = stamps.year, stamps.month, stamps.quarter
    week = stamps.isocalendar()["week"]
    for part in (year, quarter, month, week, stamps.day, stamps.day_of_week, stamps.day_of_year):
        yield part.to_numpy(int)
    yield from (np.asarray(100 * year + part) for part in (month, quarter))


def _follows(values: pd.Series, stamps: pd.DatetimeIndex, parts: list[np.ndarray]) -> bool:
    """Whether the numbers are a part of the date, or a straight line in time."""
    numbers = values.to_numpy()
    if any((numbers == part).mean() >= AGREEMENT for part in parts):
        return True
    clock = pd.Series(stamps.asi8.astype(float), values.index)
    return bool(values.nunique() > 2 and abs(values.corr(clock)) > CORRELATION)


def _one_to_one(first: np.ndarray, second: np.ndarray) -> bool:
    rows = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(rows, (first, second), 1)
    return bool(min(rows.max(axis=0).sum(), rows.max(axis=1).sum()) >= AGREEMENT * len(first))
