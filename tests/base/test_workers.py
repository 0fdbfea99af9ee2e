import operator
import os

import joblib
import pytest
from joblib.externals.loky import get_reusable_executor

from lstt_core.base.workers import Workers, WorkersFailed


def test_results_come_in_order_and_a_dead_worker_is_one_line():
    try:
        assert list(Workers(2).map(operator.sub, 9, range(9))) == list(range(9, 0, -1))
        with pytest.raises(WorkersFailed, match=r"^A worker process was ended[^\n]*$"):
            list(Workers(2).map(lambda code, task: os._exit(code), 1, range(2)))
    finally:
        get_reusable_executor().shutdown()


@pytest.mark.parametrize("backend", ["threading", "multiprocessing"])
def test_the_users_own_backend_sets_the_count(backend):
    with joblib.parallel_config(backend, n_jobs=2):
        assert (Workers(None).count, Workers(1).count) == (2, 1)
        assert list(Workers(None).map(operator.sub, 9, range(3))) == [9, 8, 7]
    assert Workers(None).count == 1
