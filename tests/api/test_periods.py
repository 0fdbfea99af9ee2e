import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from lstt_core import InputError, compare_groups, read_table
from lstt_core.base.errors import NoVerdictWarning
from lstt_core.findings.over_time import start_groups
from lstt_core.reading.read import Table
from lstt_core.tables.many_groups import plan_groups
from lstt_core.tables.periods import CALENDAR, periods_of
from tests.frames import python_code

HOURS = pd.date_range("2023-05-01", "2023-09-30 23:00", freq="h")
NOISE = lfilter([0.71], [1, -0.7], np.random.default_rng(0).normal(size=len(HOURS)))
SERIES = pd.DataFrame({"at": HOURS, "value": (NOISE + 1.5 * (HOURS.month >= 8)).round(3)})


def quick(frame, **keywords):
    return compare_groups(
        frame, "at", **{"every": "month", "n_resamples": 99, "rng": 0, **keywords}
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
    assert "season" in months.notes[0]
    assert list(months.plot().data[0].text) == ["", "", "▲", "▲"]
    assert str(months).startswith("From August on, value is 1.")
    assert months.breaks.to_dict("records") == [{"period": "2023-08", "column": "value"}]


def test_a_change_is_the_difference_of_the_means_with_its_interval(months):
    means, changes = SERIES.groupby(HOURS.month)["value"].mean(), months.changes
    assert changes["difference"].tolist() == pytest.approx(list(means[1:] - means[5]), abs=0.02)
    truth = np.array([0, 0, 1.5, 1.5])
    assert ((changes["low"] < truth) & (truth < changes["high"])).all()
    # An AR(1) mean of n steps has the variance (1 + ρ)/(1 − ρ)/n.
    width = 2 * 1.96 * np.sqrt(2 * 1.7 / 0.3 / 730)
    assert (changes["high"] - changes["low"]).tolist() == pytest.approx([width] * 4, rel=0.25)
    assert changes["differs"].tolist() == [False, False, True, True]
    effects = months.comparisons["effect"]
    assert effects[2:].min() > 0.15 > effects[:2].max()


def test_the_settings_repeat_the_run_in_any_slices(months):
    job = start_groups(months.plan, "tabular", n_resamples=99, rng=0)
    job.sieve.extend_to(7)
    again = compare_groups(months.plan.table, **months.settings)
    assert job.result().pairs == months.pairs == again.pairs


def daily(days, start="2022-01-01", seed=0, **columns):
    rng, dates = np.random.default_rng(seed), pd.date_range(start, periods=days)
    noise = {name: make(dates, rng.normal(size=days)) for name, make in columns.items()}
    return pd.DataFrame({"at": dates, **noise})


def drop(dates, z):
    return 100 + 4 * z + 30 * (dates.day_of_week > 4) - 20 * (dates >= "2022-08-01")


SALES = daily(365, sales=drop, visits=lambda dates, z: z)


def marked(result):
    rows = result.changes[result.changes["differs"]]
    return set(zip(rows["second"], rows["column"], strict=True))


def test_a_drop_under_a_weekly_rhythm_with_gaps_and_stubs():
    kept = SALES["at"].between("2022-01-29", "2022-12-02") & (SALES["at"].dt.month != 4)
    result = quick(SALES[kept & (SALES["at"].dt.day_of_week != 2)])
    assert (result.settings["reference"], result.decided) == ("2022-02", True)
    assert marked(result) == {(f"2022-{month:02}", "sales") for month in range(8, 13)}
    assert re.match(r"From August on, sales are 1[789]% lower\n", str(result))


def test_the_previous_period_as_the_reference():
    result = quick(SALES, reference="Previous")
    assert marked(result) == {("2022-08", "sales")}
    assert result.breaks["period"].tolist() == ["2022-08"]


def test_the_year_before_takes_the_season_out():
    def season(dates, z):
        return z + 5 * np.sin(dates.month * np.pi / 6) + 3 * (dates >= "2023-09-01")

    frame = daily(730, x=season)
    result = quick(frame, reference="year before")
    assert marked(result) == {(f"2023-{month:02}", "x") for month in range(9, 13)}
    assert result.breaks["period"].tolist() == ["2023-09"]
    with pytest.raises(InputError, match="a year before it"):
        quick(frame[:365], reference="year before")


def test_one_odd_month_is_no_break():
    result = quick(daily(365, x=lambda dates, z: z + 3 * (dates.month == 5)))
    assert re.match(r"In May, x is [23]\S* higher than in January", str(result))
    assert result.breaks.empty


def test_shares_gaps_and_relations_are_watched_too():
    frame = daily(180, y=lambda dates, z: z).loc[np.arange(180).repeat(20)]
    a, b, c, d = np.random.default_rng(1).normal(size=(4, len(frame)))
    month = frame["at"].dt.month
    frame = frame.assign(
        plan=np.where(a + (month == 2) > 1, "plus", np.where(a < 0, "basic", "<b>free")),
        age=np.where((month == 3) & (a > 0), np.nan, b),
        x=c,
        y=np.where(month == 4, 0.8 * c + 0.6 * d, d),
    )
    result = quick(frame, level=0.002, n_resamples=499)
    assert marked(result) == {("2022-02", "plan"), ("2022-03", "age")}
    assert result.comparisons["differs"].tolist() == [True, True, True, False, False]
    for words in ("share of '<b>free' in plan", "age is missing more", "correlation of y and x"):
        assert words in " ".join(str(result).split())
    assert "<b>free" not in result.to_html() + result._repr_html_() + result.plot().to_json()


def test_a_column_that_begins_late_or_never_moves_inside_a_period():
    frame = SALES.assign(version=np.where(SALES["at"] < "2022-10", "old", "new"))
    frame = frame.assign(visits=frame["visits"].where(frame["at"] >= "2022-11"))
    result = quick(frame.drop(columns="sales"))
    assert result.breaks.to_numpy().tolist() == [["2022-10", "version"], ["2022-11", "visits"]]
    json.dumps(result.to_dict(), allow_nan=False)
    assert result.plot_column("visits").data


def test_snapshots_are_groups_with_the_design_read_from_the_table():
    rng, month = np.random.default_rng(0), np.arange(4).repeat(40)
    spend = np.tile(rng.normal(50, 10, 40), 4) + rng.normal(size=160) + 2 * (month > 1)
    stamps = pd.date_range("2024-01", periods=4, freq="MS")[month]
    frame = pd.DataFrame({"at": stamps, "user_id": np.tile(range(40), 4), "spend": spend.round(1)})
    result = quick(frame)
    assert result.design == {"paired": "user_id"}
    assert str(result).startswith("From March on, spend is ")


def test_a_named_test_compares_each_pair():
    result = quick(SERIES[HOURS.month > 6][::8], method="energy")
    assert result.series is None
    assert marked(result) == {("2023-08", "value"), ("2023-09", "value")}


def test_a_pair_of_periods_is_shuffled_in_blocks_and_can_be_repeated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SERIES[HOURS.month < 7][::2].to_csv("t.csv", index=False)
    pair, scope = quick(read_table("t.csv")).compare("2023-05", "2023-06-15"), {}
    assert pair.test.design.block_length > 3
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
    assert result.plan.of_pair("2023-05", "2023-06").samples().design.account.block_length % 24 == 0


def test_too_short_a_series_is_told_how_much_more_it_needs():
    with pytest.warns(NoVerdictWarning):
        result = quick(SALES[2:16], every="week")
    assert not (result.decided or result.differs)
    assert "No verdict" in result.to_html()
    more = int(re.search(r"(\d+) more days", result.verdict())[1])
    assert quick(SALES[2 : 16 + more], every="week").decided


def test_a_day_that_has_only_begun_is_not_taken_for_a_change():
    frame = SERIES.assign(value=NOISE + 9 * np.cos(HOURS.hour * np.pi / 12))
    result = quick(frame[frame["at"] <= "2023-08-01 03:00"])
    assert result.decided
    assert abs(result.changes["difference"].iloc[-1]) < 3
    assert not result.differs
