import threading
from concurrent.futures import ThreadPoolExecutor

from lstt_core.base.lazy import cached_property


def test_two_visitors_compute_at_the_same_time_and_each_only_once():
    both_inside = threading.Barrier(2)

    class Forecast:
        @cached_property
        def value(self):
            return both_inside.wait(timeout=30)

    forecasts = [Forecast(), Forecast()]
    with ThreadPoolExecutor(2) as visitors:
        values = list(visitors.map(lambda one: one.value, forecasts))
    assert sorted(values) == [0, 1]
    assert [one.value for one in forecasts] == values
