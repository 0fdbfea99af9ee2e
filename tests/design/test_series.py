"""The blocks of a series follow its memory, wherever that lies."""

import numpy as np
import pytest
from scipy import signal

from lstt_core.design.collection import Collection
from lstt_core.samples.samples import as_samples


def remembering(rng, rows, rho, lag=1, columns=1):
    surprises = rng.normal(size=(rows + 300, columns))
    poles = [1, *[0] * (lag - 1), -rho]
    return signal.lfilter([np.sqrt(1 - rho**2)], poles, surprises, axis=0)[300:]


def account(rows, stamps=None):
    m = len(rows) // 2
    given = Collection(m, {"time": np.arange(len(rows)) if stamps is None else stamps})
    return as_samples(rows[:m], rows[m:]).under(given).design.account


def test_memory_at_lag_seven_gives_long_blocks_of_whole_weeks():
    found = account(remembering(np.random.default_rng(0), 1400, 0.6, lag=7))
    assert found.block_length > 70
    assert found.block_length % 7 == 0


def test_a_fixed_rhythm_is_no_memory():
    rows = np.random.default_rng(0).normal(size=(280, 1)) + 4 * (np.arange(280) % 7 > 4)[:, None]
    found = account(rows)
    assert (found.block_length, found.too_slow) == (7, False)


def test_memory_in_the_last_of_many_columns_counts():
    rng = np.random.default_rng(0)
    rows = np.hstack([rng.normal(size=(400, 250)), remembering(rng, 400, 0.7)])
    assert account(rows).block_length > 20


@pytest.mark.parametrize("seed", range(5))
def test_walks_and_trends_are_too_slow_and_dated_rows_are_not(seed):
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(400, 3))
    assert account(noise.cumsum(axis=0)).too_slow
    assert account(noise + np.linspace(0, 6, 400)[:, None]).too_slow
    orders = np.hstack([np.exp(2 * noise), rng.random((400, 20)) < 0.01])
    orders[200:] += 3
    for days in (8, 60, 5000):
        dates = np.sort(rng.integers(days, size=(2, 200))) + np.array([[0], [days]])
        assert not account(orders, dates.ravel()).too_slow


def test_a_wander_that_both_tables_share_is_not_too_slow():
    rng = np.random.default_rng(0)
    rows = np.tile(rng.normal(size=(200, 1)).cumsum(axis=0), (2, 1)) + rng.normal(size=(400, 1))
    assert not account(rows, np.tile(np.arange(200), 2)).too_slow
