"""The clock of a series: the hours, days or longer steps into which its periods fall."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lstt_core.base.arrays import IntArray

# Each step's code in pandas, and after how many steps the calendar comes round again.
UNITS = {"hour": ("h", 24), "day": ("D", 7), "week": ("W", 0), "month": ("M", 12)}
UNITS["quarter"] = ("Q", 4)
# Beyond this many days, quarters and years go by months.
MOST_DAYS = 4000


@dataclass(frozen=True, eq=False)
class Steps:
    unit: str
    of_row: IntArray
    hour: IntArray  # of each row
    period: IntArray  # of each step, and −1 for a step without rows
    rhythms: dict[str, IntArray]  # each step's place in those that are shorter than a period
    cycle: int

    @property
    def groupings(self) -> list[IntArray]:
        return [self.period, *self.rhythms.values()]

    @property
    def per_period(self) -> float:
        """How many steps a period usually spans."""
        places = pd.Series(np.arange(len(self.period)))[self.period >= 0]
        spans = places.groupby(self.period[self.period >= 0]).agg(np.ptp) + 1
        return float(spans.quantile(0.75))


def steps_of(stamps: pd.DatetimeIndex, period: IntArray, every: str) -> Steps:
    """`period` numbers each row's period from 0, in order of time."""
    stamp, distinct = pd.factorize(stamps, sort=True)
    ordinals = {unit: distinct.to_period(code).asi8 for unit, (code, _) in UNITS.items()}
    counts = {unit: len(np.unique(own)) for unit, own in ordinals.items()}
    unit = "hour" if every == "day" else "day"
    if counts["day"] > MOST_DAYS and every in ("quarter", "year"):
        unit = "month"
    # Weekly or monthly figures have their own step.
    unit = [name for name in UNITS if counts[name] == counts[unit]][-1]
    _, cycle = UNITS[unit]
    seen, first, step = np.unique(ordinals[unit], return_index=True, return_inverse=True)
    # Nothing is remembered across a very long gap, such as that to a mistyped year.
    gaps, turn = np.diff(seen), cycle or 1
    longest = turn * (2 * len(seen) // (period.max() + 1) // turn + 1)
    place = np.append(0, np.where(gaps > longest, longest + gaps % turn, gaps).cumsum())

    def by_step(values: IntArray, at: IntArray = place) -> IntArray:
        filled = np.full(place[-1] + 1, -1)
        filled[at] = values
        return filled

    starts, rhythms = distinct[first], {}
    if unit == "hour":
        rhythms["hour of the day"] = by_step(starts.hour)
    if unit == "day":
        rhythms["day of the week"] = by_step(starts.day_of_week)
    if every == "year":
        rhythms["month of the year"] = by_step(starts.month)
    of_row = place[step[stamp]]
    hour = distinct.hour.to_numpy(np.intp)[stamp]
    return Steps(unit, of_row, hour, by_step(period, of_row), rhythms, cycle)
