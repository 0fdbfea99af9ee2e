import operator
import os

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
