import pytest

from lstt_core.base import work
from lstt_core.base.work import Pace, duration


def test_the_forecast_follows_the_mean_and_ignores_interrupted_work(monkeypatch):
    monkeypatch.setattr(work.time, "perf_counter", iter([0, 3, 10, 11, 20]).__next__)
    meter = Pace()
    assert meter.seconds_for(5) == 0
    for units in (2, 6):
        with meter.timing(units):
            pass
    with pytest.raises(KeyboardInterrupt), meter.timing(100):
        raise KeyboardInterrupt
    assert meter.seconds_for(10) == 5


@pytest.mark.parametrize(
    ("seconds", "rough", "exact"),
    [
        (0.25, "1 second", "0.25 seconds"),
        (84, "84 seconds", "84 seconds"),
        (170, "3 minutes", "2.8 minutes"),
        (4e10, "1,268 years", "1,300 years"),
    ],
)
def test_durations(seconds, rough, exact):
    assert (duration(seconds), duration(seconds, exact=True)) == (rough, exact)
