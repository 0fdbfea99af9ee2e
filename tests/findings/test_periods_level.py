"""The false alarms among periods, and the model of memory behind them."""

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import toeplitz

from benchmarks.periods import SERIES, YEAR, Calendar, walk
from lstt_core import compare_groups
from lstt_core.numerics.memory import Means, Memory
from tests.binomial import at_most

TRIALS = 60


@pytest.mark.parametrize("name", ["ρ = 0.8", "0.8 at lag 7"])
def test_a_series_that_remembers_raises_few_false_alarms(name):
    calendar, rng = Calendar(YEAR[:120], 30), np.random.default_rng(0)
    runs = (calendar.tracks(SERIES[name](rng, 120), 19, trial) for trial in range(TRIALS))
    alarms = sum(any(track.marked for track in tracks) for tracks in runs)
    assert alarms <= at_most(TRIALS, 0.05)


def test_a_random_walk_is_no_change():
    calendar, rng = Calendar(YEAR, 30), np.random.default_rng(0)
    runs = (calendar.tracks(walk(rng, len(YEAR)), 19, trial) for trial in range(TRIALS // 2))
    alarms = sum(any(track.marked for track in tracks) for tracks in runs)
    assert alarms <= at_most(TRIALS // 2, 0.08)


def test_the_variance_of_a_sum_is_that_of_the_plain_formula():
    memory = Memory(Means([np.arange(60) // 30]), 10, 7)
    weights = np.random.default_rng(0).normal(size=(60, 1))
    covariances = np.fft.irfft(memory.spectra[::25], axis=1)[:, :60]
    plain = [(weights.T @ toeplitz(own) @ weights).item() for own in covariances]
    assert covariances[:, 0] == pytest.approx(1)
    assert memory.variances(weights)[::25, 0] == pytest.approx(plain)


def test_short_periods_and_gaps_hide_no_memory():
    means = Means([np.where(YEAR % 7 < 5, YEAR // 7, -1)])
    memory, rng = Memory(means, 15), np.random.default_rng(0)
    residuals = means.residuals(np.hstack([SERIES["ρ = 0.8"](rng, 360) for _ in range(30)]))
    odds, _ = memory.fit(residuals)
    odds[:, memory.is_walk] = -np.inf
    first_lag = np.fft.irfft(memory.spectra[odds.argmax(axis=1)], axis=1)[:, 1]
    assert (residuals[1:] * residuals[:-1]).sum() / (residuals**2).sum() < 0.3
    assert np.median(first_lag) == pytest.approx(0.8, abs=0.1)


def test_a_walk_that_is_not_marked_is_not_called_unchanged():
    days, rng = pd.date_range("2023-01-01", periods=len(YEAR)), np.random.default_rng(0)
    table = pd.DataFrame({"date": days, "price": 100 + walk(rng, len(YEAR))[:, 0]})
    result = compare_groups(table, "date", every="month", n_resamples=99, rng=0)
    assert not result.differs and str(result).startswith("price wanders too much to tell")
    assert "Its mean went from " in result.verdict()
