import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """The matrices are small, and the tests themselves run in parallel."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def shared_data():
    """A folder of public data that we may not redistribute, with `benchmarks/` and `wild/`."""
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("LSTT_TEST_DATA", default))
    if not folder.is_dir():
        pytest.skip("The public test data are not at hand; set LSTT_TEST_DATA to their folder.")
    return folder
