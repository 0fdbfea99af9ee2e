import csv
import io

import pandas as pd
import pytest

from lstt_core.base.spreadsheet import to_csv


def rows(frame):
    return list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@SUM(A1)", " =1", "\t=1", "\r=1"])
@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_text_never_starts_a_formula(text, dtype):
    frame = pd.DataFrame({text: pd.Series([text], dtype=dtype)})
    assert rows(frame) == [["'" + text], ["'" + text]]
    assert frame.iloc[0, 0] == text


def test_numbers_gaps_and_ordinary_text_pass_unchanged():
    frame = pd.DataFrame({"x": [-1.5, None], "mixed": [-2, "a-b"], "é": ["a\r=b", None]})
    assert rows(frame) == [["x", "mixed", "é"], ["-1.5", "-2", "a\r=b"], ["", "a-b", ""]]


def test_a_negative_number_is_no_formula_even_as_text():
    cells = ["-1", "-0.5", "-1e-05", "-1+1", "-1-A1"]
    assert rows(pd.DataFrame([cells]))[1] == ["-1", "-0.5", "-1e-05", "'-1+1", "'-1-A1"]


@pytest.mark.parametrize("dtype", [float, object])
def test_floats_lose_their_rounding_error_and_whole_numbers_no_digit(dtype):
    frame = pd.DataFrame([[0.1 + 0.2, -1 / 3, 1234567890123456.0, 1e-20, -0.0]], dtype=dtype)
    assert rows(frame)[1] == ["0.3", "-0.333333333333", "1234567890123456", "1e-20", "0"]
