"""One worker, two workers and a Dask cluster give the same results."""

import joblib
import numpy as np
import pandas as pd
import pytest
from joblib.externals.loky import get_reusable_executor

from lstt_core import compare, compare_groups, lstt

RNG = np.random.default_rng(0)
A, B = (pd.DataFrame(RNG.normal(shift, 1, (40, 2)), columns=["x", "y"]) for shift in (0.5, 0))


def classic(**workers):
    return lstt(A, B, n_resamples=299, rng=1, **workers).to_dict()


def comparison(**workers):
    return compare(A, B, n_resamples=999, rng=1, **workers).to_dict()


def groups(**workers):
    table = pd.concat([A, B], ignore_index=True).assign(site=np.repeat(list("abcd"), 20))
    return compare_groups(table, "site", rng=1, **workers).to_dict()


@pytest.fixture(scope="module")
def alone():
    return {run: run() for run in (classic, comparison, groups)}


def test_two_processes_and_two_threads(alone):
    try:
        for run, expected in alone.items():
            assert run(workers=2) == expected
            with joblib.parallel_config("threading", n_jobs=2):
                assert run() == expected
    finally:
        get_reusable_executor().shutdown()


def test_an_active_dask_backend_gets_the_work(alone, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config("dask"),
    ):

        def tasks_done():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        assert classic(workers=1) == alone[classic]
        assert tasks_done() == 0
        for run, expected in alone.items():
            before = tasks_done()
            assert run() == expected
            assert tasks_done() > before
