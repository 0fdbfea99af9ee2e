import numpy as np
import pytest
from scipy.signal import lfilter

from lstt_core import energy_test
from lstt_core.base.notes import of_kind
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.samples.variables import TypedColumn, Variable
from lstt_core.stats.serial import serial_notes
from tests.binomial import at_most


def test_a_time_series_gets_a_note_that_names_the_column():
    x, y = np.random.default_rng(0).normal(size=(2, 150, 3))
    y[:, 1] = lfilter([1], [1, -0.5], y[:, 1])
    (note,) = of_kind(energy_test(x, y, n_resamples=19).notes, "order")
    assert "'x2'" in note
    assert "'x1'" not in note


def test_repeated_measurements_get_a_note():
    rng = np.random.default_rng(0)
    x, y = np.repeat(rng.normal(size=(2, 30)), 3, axis=1) + rng.normal(0, 0.3, (2, 90))
    assert serial_notes(as_samples(x, y))


def test_a_category_that_lingers_is_named_once():
    levels = Variable("k", np.tile(np.repeat([0.0, 1, 2], 8), 8), 96, tuple("abc"))
    (note,) = serial_notes(Samples.of_columns([TypedColumn("k", "category", (levels,))]))
    assert note.count("'k = ") == 1


@pytest.mark.parametrize("keys", [[0], [1], [1, 0], [2, 1, 0]], ids=str)
def test_sorted_rows_seldom_get_one(keys):
    rng, noted = np.random.default_rng(2), 0
    for _ in range(40):
        size, noise = rng.normal(size=(2, 300))
        kind, site = rng.integers(3, size=(2, 300))
        rows = np.column_stack([size, kind, site, size**2 + 2 * (kind == 1) + noise])
        x, y = (half[np.lexsort(half.T[keys[::-1]])] for half in np.split(rows, 2))
        noted += bool(serial_notes(as_samples(x, y[::-1])))
    assert noted <= at_most(40, 0.02)


def test_a_series_or_clusters_get_one_beside_the_column_that_orders_them():
    rng, order = np.random.default_rng(3), np.arange(200)
    series = lfilter([1], [1, -0.6], rng.normal(size=200))
    clustered = np.repeat(rng.normal(size=40), 5) + rng.normal(size=200)
    for rows in np.column_stack([order, series]), np.column_stack([order // 5, clustered]):
        (note,) = serial_notes(as_samples(rows, rows))
        assert "in 'x2' (" in note


@pytest.mark.parametrize("share", [None, 0.03, 0.2])
def test_independent_rows_seldom_get_one(share):
    rng = np.random.default_rng(1)
    draws = rng.random((300, 2, 100, 5))
    noted = sum(bool(serial_notes(as_samples(*(d if share is None else d < share)))) for d in draws)
    assert noted <= at_most(300, 0.01)
