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


def test_a_sorted_category_is_named_once():
    levels = Variable("k", np.tile(np.repeat([0.0, 1, 2], 15), 2), 45, tuple("abc"))
    (note,) = serial_notes(Samples.of_columns([TypedColumn("k", "category", (levels,))]))
    assert note.count("'k = ") == 1


@pytest.mark.parametrize("share", [None, 0.03, 0.2])
def test_independent_rows_seldom_get_one(share):
    rng = np.random.default_rng(1)
    draws = rng.random((300, 2, 100, 5))
    noted = sum(bool(serial_notes(as_samples(*(d if share is None else d < share)))) for d in draws)
    assert noted <= at_most(300, 0.01)
