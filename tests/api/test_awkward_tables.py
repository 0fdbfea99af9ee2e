"""What users' tables hold, and what a comparison must then say."""

import numpy as np
import pandas as pd
import pytest

from lstt_core import InputError
from tests.frames import flagged, measurements, notes, quick

A, B = measurements(1), measurements(2)


@pytest.fixture(scope="module")
def plain():
    return quick(A, B)


def test_columns_are_matched_by_name(plain):
    other = B[["weight", "height"]].set_axis([" WEIGHT", "Height "], axis=1)
    result = quick(A, other)
    assert result.pvalue == plain.pvalue
    pd.testing.assert_frame_equal(result.columns, plain.columns)


def test_a_column_on_one_side_is_set_aside_with_a_note(plain):
    result = quick(A.assign(extra=A["height"] * 2), B)
    assert result.pvalue == plain.pvalue
    assert "'extra' (only in A)" in notes(result)


def test_no_shared_column_lists_both_sides():
    with pytest.raises(InputError, match=r"'height'.*'weight'.*'length'"):
        quick(A, pd.DataFrame({"length": [1.0, 2.5, 3.1]}))


def test_a_constant_column_changes_nothing(plain):
    result = quick(A.assign(site="x"), B.assign(site="x"))
    assert (result.pvalue, result.effect) == (plain.pvalue, plain.effect)
    assert "site" not in result.columns.index


def test_north_against_south_is_the_difference():
    result = quick(A.assign(region="north"), B.assign(region="south"))
    assert result.differs
    assert flagged(result) == ["region"]
    assert result.columns["description"].iloc[0] == "always 'north' in A and 'south' in B"
    assert result.effect.size > 0.95


def test_one_blank_cell_raises_no_alarm():
    other = A.copy()
    other.loc[7, "weight"] = np.nan
    result = quick(A, other)
    assert result.pvalue > 0.5
    assert not flagged(result)
    assert "1 cell" in notes(result)
    assert "No row is dropped" in notes(result)


def test_blanks_in_every_second_row_are_a_change_in_missingness():
    a, b = (frame.assign(weight=frame["height"] + frame["weight"] / 3) for frame in (A, B))
    b.loc[::2, "weight"] = np.nan
    result = quick(a, b)
    assert result.differs
    assert result.test.sizes == (60, 60)
    assert flagged(result) == ["weight"]
    assert result.columns.loc["weight", "change"] == "missingness"
    assert result.columns.loc["weight", "description"] == "missing more often in B (50% against 0%)"
    assert not result.pairs["differs"].any()


def test_a_column_blank_throughout_is_reported_and_the_others_are_still_tested():
    result = quick(A.assign(weight=np.nan), B.assign(height=B["height"] + 12))
    assert flagged(result) == ["weight", "height"]
    assert result.columns.loc["weight", "description"] == "missing throughout A"
    assert result.columns.loc["height", "change"] == "location"


def test_a_new_level_is_named():
    rng = np.random.default_rng(3)
    a = A.assign(drink=rng.choice(["tea", "coffee"], 60))
    b = B.assign(drink=rng.permutation(["tea", "coffee", "juice"] * 20))
    result = quick(a, b)
    assert flagged(result) == ["drink"]
    assert "'juice' is new in B (33%)" in result.columns.loc["drink", "description"]
    assert "juice" in notes(result)


def test_a_row_id_is_left_out_visibly_and_reversibly():
    same = pd.DataFrame({"reading": np.random.default_rng(4).normal(size=50)})
    a, b = same.assign(row_id=range(1, 51)), same.assign(row_id=range(51, 101))
    result = quick(a, b)
    assert list(result.columns.index) == ["reading"]
    assert not result.differs
    assert "'row_id'" in notes(result)
    assert flagged(quick(a, b, include=["row_id"])) == ["row_id"]


def test_dates_and_text_are_left_out_unless_asked_for(plain):
    def dated(frame, start):
        words = [f"a remark about row {row} of {start}" for row in range(60)]
        days = pd.date_range(start, periods=60).to_series().sample(frac=1, random_state=1)
        return frame.assign(day=days.to_numpy(), comment=words)

    a, b = dated(A, "2024-01-01"), dated(B, "2024-03-01")
    assert quick(a, b).pvalue == plain.pvalue
    words = quick(a, b, include=["day"]).columns.loc["day", "description"]
    assert words == "later in B (median 2024-03-30 against 2024-01-30)"


def test_cells_that_are_not_numbers_are_counted_and_named():
    b = B.astype({"weight": object})
    b.loc[[3, 9], "weight"] = "heavy"
    result = quick(A, b)
    assert result.settings["kinds"]["weight"] == "number"
    assert "'heavy'" in notes(result)
    assert not result.differs
