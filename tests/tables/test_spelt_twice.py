"""One column, written in two ways, is one column."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lstt_core import compare, read_table
from lstt_core.base.notes import of_kind
from tests.reading.helpers import noted, plan

FILES = Path(__file__).parent / "files"
RNG = np.random.default_rng(0)
DAYS = pd.Series(pd.Timestamp("2024-03-01") + pd.to_timedelta(RNG.integers(0, 4, 30) * 7, "D"))
SECONDS = RNG.integers(0, 86_400, 30)
SINCE_1970 = (DAYS - pd.Timestamp(0)).dt.days


def pair(stem):
    return [read_table(FILES / f"{stem}-{side}.csv") for side in "ab"]


def halves(first, second, **choices):
    planned = plan({"v": first}, {"v": second}, **choices)
    values = planned.columns[0].values.tolist()
    return planned, values[: len(first)], values[len(first) :]


def test_the_other_file_settles_the_decimal_mark():
    result = compare(*pair("thousands"), n_resamples=99, rng=0)
    assert not result.differs
    assert noted(result, "thousands-b.csv", "decimal mark was taken from the other file")


def test_the_other_file_settles_the_date_order():
    a, b = (read_table(f"day,x\n01/02/2024,1\n{day}/03/2024,2\n".encode()) for day in (12, 13))
    result = compare(a, b, include=["day"], n_resamples=9)
    assert result.plan.columns[0].values[[0, 2]].tolist() == [pd.Timestamp("2024-02-01")] * 2


def test_a_factor_of_a_thousand_is_questioned():
    planned = plan(*(table.frame for table in pair("thousands")))
    assert "1,000 times as large in A" in of_kind(planned.notes, "caution")[0]


def test_serial_dates_are_left_out_and_equal_when_included():
    result = compare(*pair("serial-dates"), n_resamples=99, rng=0)
    assert (result.settings["columns"], result.differs) == (["score"], False)
    included = compare(*pair("serial-dates"), include=["visit_date"], n_resamples=99, rng=0)
    assert included.columns.loc["visit_date", "distance"] == 0


@pytest.mark.parametrize("written", [DAYS, DAYS.dt.strftime("%d %b %Y")], ids=["stored", "text"])
@pytest.mark.parametrize(
    "numbers",
    [
        SINCE_1970 + 25_569,
        SINCE_1970,
        SINCE_1970 * 86_400,
        SINCE_1970 * 86_400_000,
        DAYS.dt.strftime("%Y%m%d").astype(int),
    ],
    ids=["spreadsheet", "R", "Unix", "milliseconds", "digits"],
)
def test_dates_as_numbers_under_any_name(written, numbers):
    planned, a, b = halves(numbers, written)
    assert (planned.columns[0].kind, planned.columns[0].used) == ("date", False)
    assert a == b == DAYS.tolist()


def test_a_stray_date_does_not_make_dates_of_numbers():
    assert halves([45_000.5, 45_100, "2024-01-01"] + [45_200] * 20, [45_300] * 20)[0].used


@pytest.mark.parametrize(
    ("first", "second", "choices"),
    [
        (pd.to_datetime(SECONDS, unit="s").strftime("%X"), SECONDS / 86_400, {}),
        (pd.to_datetime(SECONDS, unit="s").strftime("%X"), SECONDS, {"kinds": {"v": "number"}}),
        (pd.to_timedelta(SECONDS, "s").astype(str), pd.to_timedelta(SECONDS, "s"), {}),
        (["01234", "12345", "00007"] * 9, [1234, 12345, 7] * 9, {}),
        ([0.3, 0.7, 1.0] * 9, [0.1 + 0.2, 0.1 * 7, sum([0.1] * 10)] * 9, {}),
        ([0.3, 0.7] * 9, [0.1 + 0.2, 0.1 * 7] * 9, {"kinds": {"v": "category"}}),
        ([0.0, 0.1] * 9, [0.1 + 0.2 - 0.3, 100.1 - 100] * 9, {}),
        ([1 / 3] * 9 + [2 / 3], [0.333333333333333] * 9 + [0.666666666666667], {}),
        ([0.1, 0.7] * 9, np.float32([0.1, 0.7] * 9).astype(float), {}),
        (np.float32([0.1, 0.7] * 9), np.float32([0.1, 0.7] * 9).astype(float), {}),
        ([1 / 3, 2 / 3] * 9, np.float32([1 / 3, 2 / 3] * 9), {}),
    ],
)
def test_other_spellings_are_equal(first, second, choices):
    _, a, b = halves(first, second, **choices)
    assert a == b
    assert not pd.isna(a).any()


def test_rounding_error_is_no_difference_and_is_noted():
    result = compare(*pair("float-noise"), n_resamples=99, rng=0)
    assert not result.differs
    assert noted(result, "'dose'", "rounding error")


@pytest.mark.parametrize(
    "values",
    [
        *(1e9 + RNG.normal(0, spread, 200) for spread in (1e-6, 1e-4, 1e-2, 1)),
        np.repeat([1e9 + 0.0001, 1e9 + 0.0002], 100),
        np.repeat([0, 1e9 + 0.0001, 1e9 + 0.0002, 0], 50),
        np.repeat([1e15, 1e15 + 1], 100),
        np.repeat([0, 1, 2, 9.97e36], 50),
        np.append(10.0 ** RNG.uniform(-30, 0, 199), 0),
    ],
)
def test_real_values_stay_apart(values):
    planned, a, b = halves(values[:100], values[100:])
    assert a + b == values.tolist()
    assert not noted(planned, "rounding")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda x: x * 1e160, "units of 1e160"),
        (lambda x: x * 1e-310, "units of 1e-3"),
        (lambda x: 2**62 + (10 * x).astype(int), "counted from 4,611"),
        (lambda x: np.uint64(2**63) + (10 * x + 99).astype(np.uint64), "counted from 9,223"),
    ],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_extreme_numbers_are_compared(change, words):
    a, b = (
        pd.DataFrame({"v": change(x), "w": x % 0.1}) for x in RNG.normal([[0], [2]], 1, (2, 40))
    )
    result = compare(a, b, n_resamples=99, rng=0)
    assert result.columns.loc["v", "description"].startswith("higher in B")
    assert noted(result, "'v'", words)
    assert words in result.to_html()


def test_a_stray_broken_tie_is_left_alone():
    assert halves([0.3, *RNG.normal(size=40)], [0.1 + 0.2, *RNG.normal(size=40)])[2][0] != 0.3


def test_long_codes_keep_their_digits_as_numbers():
    codes = [str(2**62 + step) for step in (0, 1, 5, 7)]
    assert halves(codes[:2], codes[2:], kinds={"v": "number"})[1:] == ([0, 1], [5, 7])


def test_one_huge_number_is_missing_with_the_true_reason():
    planned, a, _ = halves([1.5, 2.5, 1.7e308], [1.5, 2.5])
    assert a[:2] == [1.5, 2.5]
    assert noted(planned, "1 number too large")
