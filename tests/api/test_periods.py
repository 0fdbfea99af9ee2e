import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from lstt_core import compare_groups, read_table
from lstt_core.base.notes import of_kind
from lstt_core.reading.read import Table
from lstt_core.tables.many_groups import plan_groups
from lstt_core.tables.periods import CALENDAR, periods_of
from tests.frames import python_code

HOURS = pd.date_range("2023-05-01", "2023-09-30 23:00", freq="h")
NOISE = lfilter([0.71], [1, -0.7], np.random.default_rng(0).normal(size=len(HOURS)))
SERIES = pd.DataFrame({"at": HOURS, "value": (NOISE + 1.5 * (HOURS.month >= 8)).round(3)})


def quick(frame, **keywords):
    return compare_groups(
        frame, "at", **{"every": "month", "method": "aggregated", "rng": 0, **keywords}
    )


@pytest.fixture(scope="module")
def months():
    return quick(SERIES.sample(frac=1, random_state=0))


def test_the_months_after_a_shift_are_marked(months):
    assert months.comparisons.set_index("second")["differs"].to_dict() == {
        "2023-06": False,
        "2023-07": False,
        "2023-08": True,
        "2023-09": True,
    }
    assert months.settings["time"] == "at"
    assert "season" in months.verdict()
    assert list(months.plot().data[1].text) == ["value"] * 4


def test_a_pair_of_periods_is_shuffled_in_blocks_and_can_be_repeated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SERIES[HOURS.month < 7].to_csv("t.csv", index=False)
    pair, scope = quick(read_table("t.csv")).compare("2023-05", "2023-06-15"), {}
    assert pair.test.design.block_length > 5
    exec(python_code(pair), scope)
    assert scope["result"].test.statistic == pair.test.statistic


@pytest.mark.parametrize(
    ("every", "names"),
    [
        ("day", ["2024-12-29", "2024-12-30", "2025-04-01"]),
        ("week", ["2024-W52", "2025-W01", "2025-W14"]),
        ("month", ["2024-12", "2024-12", "2025-04"]),
        ("quarter", ["2024-Q4", "2024-Q4", "2025-Q2"]),
        ("year", ["2024", "2024", "2025"]),
    ],
)
def test_names_of_periods(every, names):
    texts = pd.Series(["2024-12-29 23:00", "2024-12-30 00:30", "2025-04-01 00:00"])
    local = pd.to_datetime(texts).dt.tz_localize("Asia/Tokyo")
    assert list(periods_of(texts, every)) == list(periods_of(local, every)) == names


def test_columns_that_restate_the_calendar_are_set_aside():
    local = HOURS - pd.Timedelta(hours=5)
    frame = SERIES.assign(
        month=local.month,
        name=HOURS.month_name(),
        weekday=(local.day_of_week + 1) % 7,
        day=local.day,
        elapsed=np.arange(len(HOURS)) / 24,
        version=np.where(HOURS.month < 8, "old", "new"),
        price=np.array([5, 9, 2, 7, 4])[HOURS.month - 5],
    )

    def aside(**choices):
        plan = plan_groups(Table(frame, (), ""), "at", every="month", **choices)
        return [column.name for column in plan.columns if column.reason == CALENDAR]

    assert aside() == ["month", "name", "weekday", "day", "elapsed"]
    assert "day" not in aside(include=["Day"])


def test_a_daily_cycle_is_not_taken_for_memory():
    cycle = 3 * np.sin(HOURS.hour * np.pi / 12)
    result = quick(SERIES.assign(value=SERIES["value"] + cycle))
    assert result.comparisons["differs"].tolist() == [False, False, True, True]
    assert result.compare("2023-05", "2023-06").test.design.block_length % 24 == 0


def test_short_periods_get_no_verdict_and_advice():
    result = quick(SERIES.iloc[: 24 * 6 : 8], every="day")
    assert not result.comparisons["decided"].any()
    assert "longer period" in of_kind(result.notes, "caution")[0]
    assert "No verdict" in result.to_html()


def test_a_stub_of_a_period_is_not_the_reference():
    frame = SERIES[(HOURS >= "2023-06-30 22:00") & (HOURS.month < 9)]
    result = quick(frame)
    assert result.settings["reference"] == "2023-07"
    assert result.comparisons["decided"].tolist() == [False, True]


@pytest.mark.parametrize(("end", "decided"), [("08-01 05:00", False), ("08-06 23:00", True)])
def test_an_unfinished_period_gets_a_verdict_only_if_it_outlasts_the_memory(end, decided):
    frame = SERIES[SERIES["at"].between("2023-07-01", f"2023-{end}")]
    assert quick(frame).comparisons["decided"].tolist() == [decided]
