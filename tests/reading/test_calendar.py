"""Dates fall in the year, month and day that their writer meant."""

import pandas as pd
import pytest

from lstt_core import compare_groups
from lstt_core.tables.periods import periods_of, stamps_of
from tests.reading.helpers import noted, read
from tests.reading.test_cells import table_of


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "Europe/Berlin", "America/St_Johns"])
@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%S%z", "%d %b %Y %I:%M %p %z"])
def test_periods_go_by_the_files_own_clock(zone, form):
    times = pd.date_range("2024-02-01", "2024-04-30 23:00", freq="h", tz=zone)[::-1]
    texts = [*times.strftime(form), None]
    cells = table_of(text or "" for text in texts).frame["value"]
    assert cells[:-1].tolist() == times.tz_convert(None).tolist()
    for column in (cells, pd.Series(texts)):
        assert stamps_of(column).tolist() == [*times.tz_localize(None), pd.NaT]


def test_a_file_from_tokyo_has_no_december():
    times = pd.date_range("2024-01-01", "2024-03-31", freq="12h", tz="Asia/Tokyo")
    table = read(pd.DataFrame({"time": times, "load": times.day % 7 + 0.5}).to_csv(index=False))
    result = compare_groups(table, "time", every="month", n_resamples=99, rng=1)
    assert "2024-01" in str(result) and "2023-12" not in str(result)


@pytest.mark.parametrize("form", ["%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S", "%Y%m%d"])
def test_digits_that_spell_the_calendar(form):
    hours = pd.date_range("2024-05-01", periods=48, freq="h").strftime(form)
    days = periods_of(table_of(hours).frame["value"], "day")
    assert days.value_counts().to_dict() == {"2024-05-01": 24, "2024-05-02": 24}


def test_unix_time_that_begins_like_a_year_is_still_unix_time():
    assert set(stamps_of(pd.Series(range(2024050100, 2024150100, 777))).year) == {2034}


@pytest.mark.parametrize(
    "years", [[1953, 1973, 1946, 1987], [1931, 1968, 2004], [1970, 2024, 2031], [1999, 2001]]
)
def test_two_digit_years_are_not_far_in_the_future(years):
    table = table_of([f"21/02/{year % 100:02}" for year in years], date_order="dmy")
    assert table.frame["value"].dt.year.tolist() == years
    assert noted(table, f"read as in {years[0]}") == (years[0] < 1969)
