import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from lstt_core import InputError, aggregated_lstt, compare, energy_test, fit_ratio, lstt, mmd_test

A, B = (
    pd.DataFrame(rows, columns=["small", "large"])
    for rows in np.random.default_rng(0).normal([0, 50], 1, (2, 30, 2))
)
LIBRARIES = [
    pl.from_pandas,
    lambda frame: pl.from_pandas(frame).lazy(),
    pa.Table.from_pandas,
    pa.RecordBatch.from_pandas,
]


@pytest.mark.parametrize("convert", LIBRARIES, ids=["polars", "lazy", "Arrow", "batch"])
@pytest.mark.parametrize("test", [lstt, aggregated_lstt, mmd_test, energy_test, compare])
def test_frames_of_any_library_are_matched_by_name(convert, test):
    results = [
        test(a, b, n_resamples=19, rng=0).to_dict()["statistic"]
        for a, b in ((A, B), (convert(A), convert(B[["large", "small"]])))
    ]
    assert results[0] == results[1]


def test_a_ratio_matches_its_points_by_name():
    ratio = fit_ratio(pl.from_pandas(A), B, rng=0)
    np.testing.assert_array_equal(ratio(pl.from_pandas(B[["large", "small"]])), ratio(B))


def test_single_columns_need_not_share_a_name():
    a, b = A["small"].to_numpy(), B["small"].to_numpy()
    expected = energy_test(a, b, rng=0).pvalue
    assert energy_test(pd.DataFrame({"u": a}), pl.DataFrame({"v": b}), rng=0).pvalue == expected
    assert energy_test(pa.chunked_array([a]), pl.Series("v", b), rng=0).pvalue == expected
    assert compare(pl.Series("u", a), pl.Series("v", b), n_resamples=9).names == ("u", "v")


def test_frames_with_other_columns_are_refused():
    with pytest.raises(InputError, match="one to one"):
        energy_test(pl.from_pandas(A), pl.from_pandas(B).rename({"small": "tiny"}))


@pytest.mark.parametrize("wrap", [np.array, list, lambda v: pd.DataFrame({"v": v, "w": 0.5})])
def test_whole_numbers_that_floats_would_merge_are_refused(wrap):
    with pytest.raises(InputError, match="a float cannot hold"):
        energy_test(wrap(2**62 + np.arange(20)), wrap(2**62 + np.arange(20, 40)))


@pytest.mark.parametrize("method", ["aggregated", "classic"])
@pytest.mark.parametrize(
    ("keyword", "message"),
    [
        ("seed", "no keyword seed. Did you mean rng"),
        ("exlude", "Did you mean exclude"),
        ("weights", "no keyword weights.*cannot be weighted"),
    ],
)
def test_an_unknown_keyword_names_the_nearest(method, keyword, message):
    with pytest.raises(InputError, match=message):
        compare(A, B, method=method, **{keyword: 1})
