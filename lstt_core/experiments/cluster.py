"""The workers of a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

from lstt_core.base.errors import InputError
from lstt_core.base.workers import Result, Shared, Task, Workers, WorkersFailed
from lstt_core.version import __version__

CONNECT_SECONDS = 10
# Tasks handed to a scheduler at a time: work for a large cluster, in little memory.
QUEUED_TASKS = 2000


@contextmanager
def connect(address: str) -> Iterator[Workers]:
    """The workers of a running scheduler, which gives a lost worker's tasks to the others."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "A scheduler needs Dask. Install the extra lstt[dask], here and on the workers: "
            'in the project\'s folder, pip install ".[dask]".'
        ) from None
    # Dask logs tracebacks for the failures that are reported here in a sentence.
    with distributed.utils.silence_logging_cmgr(logging.CRITICAL):
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"No Dask scheduler answers at '{address}' ({error}). Give the address that "
                "`dask scheduler` prints, such as tcp://127.0.0.1:8786."
            ) from None
        with client:
            yield Cluster(client, (OSError, CancelledError, distributed.KilledWorker))


class Cluster(Workers):
    def __init__(self, client: Any, failures: tuple[type[BaseException], ...]) -> None:
        super().__init__()
        self._client, self._failures = client, failures

    def map(
        self, function: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task]
    ) -> Iterator[Result]:
        client = self._client
        try:
            self._check_workers()
            # As a task, it is sent once and outlives any worker. Scattered data would not.
            sent = client.submit(lambda value: value, shared, pure=False)
            futures = (client.submit(function, sent, task, pure=False) for task in tasks)
            queue = deque(islice(futures, QUEUED_TASKS))
            while queue:
                yield queue.popleft().result()
                queue.extend(islice(futures, 1))
        except self._failures as error:
            raise WorkersFailed(f"The cluster failed ({type(error).__name__}).") from None

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise WorkersFailed(
                "The scheduler has no workers. Start one with `dask worker ADDRESS`."
            ) from None

        # Defined here so that it travels by value, to a worker that may not have this package.
        def installed() -> str | None:
            try:
                from lstt_core.version import __version__
            except ImportError:
                return None
            return __version__

        for worker, version in self._client.run(installed, on_error="ignore").items():
            if version != __version__:
                has = f"has lstt {version}" if version else "does not have lstt"
                raise WorkersFailed(
                    f"The worker {worker} {has}. Install lstt {__version__} on each one."
                )
