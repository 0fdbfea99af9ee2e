"""What every statistic must do."""

import dataclasses
import json

import numpy as np
import pandas as pd
import pytest

import lstt_core
from lstt_core import InputError
from lstt_core.samples.samples import as_samples
from lstt_core.stats import methods
from lstt_core.stats.methods import METHODS, start_run


def public_function(method):
    if name := METHODS[method].function:
        return getattr(lstt_core, name)
    return lambda x, y, **keywords: methods.run_test(method, as_samples(x, y), **keywords)


TESTS = {method: public_function(method) for method in METHODS}


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


@pytest.fixture
def run_test(method):
    return TESTS[method]


@pytest.fixture
def pair():
    rng = np.random.default_rng(0)
    return rng.normal(0.2, 1, (30, 3)), rng.normal(0, 1, (45, 3))


def test_steps_and_batches_change_nothing(method, run_test, pair):
    whole = run_test(*pair, n_resamples=100, rng=7)
    run = start_run(method, as_samples(*pair), 7)
    run.statistic.batch_size = 3
    for total in range(10, 101, 10):
        run.extend_to(total)
    assert run.result().pvalue == whole.pvalue
    assert run.null == pytest.approx(whole.null_distribution, abs=1e-10, rel=0)
    other = run_test(*pair, n_resamples=100, rng=8)
    assert not np.allclose(other.null_distribution, whole.null_distribution)


def test_two_workers_give_the_same_values(method, pair):
    runs = [start_run(method, as_samples(*pair), 7) for _ in range(2)]
    for workers, run in enumerate(runs, 1):
        run.statistic.batch_size = 16
        run.extend_to(60, workers)
    assert runs[0].result().pvalue == runs[1].result().pvalue
    assert runs[0].null == pytest.approx(runs[1].null, abs=1e-10, rel=0)


@pytest.mark.parametrize("rng", [None, np.random.default_rng(3)])
def test_the_stored_settings_repeat_the_run(run_test, pair, rng):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    result = run_test(*pair, n_resamples=20, rng=rng)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002
    stored = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    again = run_test(
        *pair, n_resamples=stored["n_resamples"], rng=stored["seed"], **stored["settings"]
    )
    assert again.to_dict() == stored


def test_the_result_is_frozen_and_readable(method, run_test, pair):
    seen = []
    result = run_test(*pair, n_resamples=39, rng=1, progress=lambda *step: seen.append(step))
    assert (seen[0], seen[-1]) == ((0, 39), (39, 39))
    assert f"method='{method}'" in repr(result)
    assert len(repr(result)) < 120
    assert result.threshold(0.05) == np.sort(result.null_distribution)[-2]
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.pvalue = 0


def test_p_is_never_zero(run_test):
    result = run_test(np.arange(20), np.arange(100, 120), n_resamples=99, rng=0)
    assert result.pvalue == 0.01
    assert not any("shuffle" in note for note in result.notes)
    few = run_test(np.arange(20), np.arange(100, 120), n_resamples=9, rng=0)
    assert any("never reach the level" in note for note in few.notes)
    assert few.threshold(0.05) == np.inf


def test_identical_tied_samples_never_reject(run_test):
    rows = [2] * 6 + [5] * 6
    assert all(run_test(rows, rows, n_resamples=99, rng=seed).pvalue > 0.05 for seed in range(15))


def test_mostly_zeros(run_test):
    result = run_test([0] * 18 + [1] * 2, [0] * 15 + [1] * 5, n_resamples=99, rng=0)
    assert np.isfinite(result.statistic)
    assert result.pvalue > 0.05


def test_three_ratings_run_for_every_seed(run_test):
    for seed in range(15):
        x, y = np.random.default_rng(seed).integers(1, 4, (2, 60))
        assert np.isfinite(run_test(x, y, n_resamples=9, rng=seed).null_distribution).all()


@pytest.mark.parametrize(("factor", "offset"), [(1000, 0), (1e-200, 0), (1e120, 0), (1, 1e9)])
def test_units_do_not_matter(run_test, pair, factor, offset):
    changed = [rows * [factor, 1, 1] + offset for rows in pair]
    expected = run_test(*pair, n_resamples=99, rng=2).pvalue
    assert run_test(*changed, n_resamples=99, rng=2).pvalue == expected


def test_a_constant_column_does_not_matter(run_test, pair):
    wider = [np.column_stack([rows, np.full(len(rows), 0.1)]) for rows in pair]
    expected = run_test(*pair, n_resamples=99, rng=2).pvalue
    assert run_test(*wider, n_resamples=99, rng=2).pvalue == expected


def test_every_value_the_same(run_test):
    result = run_test(np.full((7, 2), 0.1), np.full((12, 2), 0.1), n_resamples=19)
    assert result.pvalue == 1
    assert any("Every row is the same" in note for note in result.notes)


@pytest.mark.parametrize("sizes", [(2, 2), (2, 3), (2, 300), (300, 2)])
def test_the_smallest_samples(run_test, sizes):
    rng = np.random.default_rng(0)
    result = run_test(*(rng.normal(size=(rows, 4)) for rows in sizes), n_resamples=19, rng=0)
    assert result.sizes == sizes
    assert np.isfinite(result.null_distribution).all()


def test_frames_are_matched_by_name(run_test, pair):
    x, y = (pd.DataFrame(rows, columns=list("abc")) for rows in pair)
    assert run_test(x, y[list("cab")], n_resamples=5, rng=0).statistic == pytest.approx(
        run_test(*pair, n_resamples=5, rng=0).statistic
    )


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([1], [1, 2], {}, "x has 1 row"),
        ([1, 2], [], {}, "y has no rows"),
        (np.ones((3, 2)), np.ones((3, 3)), {}, "2 columns and y has 3"),
        ([[1, 2], [3, 4]], [[1, 2], [3, np.nan]], {}, "y has NaN in column 'x2'"),
        ([[np.inf, 2], [3, 4]], [[1, 2], [3, 4]], {}, "x has an infinite value in column 'x1'"),
        (["a", "b"], [1, 2], {}, "not real numbers"),
        ([[1, 2], [3]], [1, 2], {}, "differ in length"),
        ([1, 2], [1, 2], {"n_resamples": 0}, "n_resamples"),
        ([1, 2], [1, 2], {"n_resamples": 9.5}, "n_resamples"),
        ([1, 2], [1, 2], {"rng": -1}, "seed"),
        ([1, 2], [1, 2], {"rng": "7"}, "seed"),
        ([1, 2], [1, 2], {"workers": 0}, "workers"),
    ],
)
def test_bad_input(run_test, x, y, options, message):
    with pytest.raises(InputError, match=message):
        run_test(x, y, **options)
