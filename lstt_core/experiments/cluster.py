"""The workers of a Dask cluster, for a study that must survive their loss or report it.

joblib's Dask backend cannot serve here. It waits for ever when the last worker is lost or a task
ends every worker that runs it, and it does the work itself if the cluster has only one thread.
"""

import logging
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

from lstt_core.base.errors import InputError
from lstt_core.base.workers import Result, Shared, Task, Workers, WorkersFailed
from lstt_core.version import __version__

# How long a scheduler may take to answer, and how long it may be without a worker.
CONNECT_SECONDS = 10
# Tasks handed to a scheduler at a time: work for a large cluster, in little memory.
QUEUED_TASKS = 2000
POLL_SECONDS = 2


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
    # Dask logs tracebacks, and warns in tables, of the failures that are reported here in a line.
    with distributed.utils.silence_logging_cmgr(logging.CRITICAL), warnings.catch_warnings():
        warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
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
            self._await_a_worker("The scheduler has no workers.")
            self._check_versions()
            # As a task, it is sent once and outlives any worker. Scattered data would not.
            sent = client.submit(lambda value: value, shared, pure=False)
            futures = (client.submit(function, sent, task, pure=False) for task in tasks)
            queue = deque(islice(futures, QUEUED_TASKS))
            while queue:
                yield self._result(queue.popleft())
                queue.extend(islice(futures, 1))
        except self._failures as error:
            raise WorkersFailed(
                "The scheduler or its workers were lost, or a task ended every worker that ran it "
                f"({type(error).__name__})."
            ) from None

    def _result(self, future: Any) -> Any:
        """A scheduler that has lost its last worker would keep us waiting for ever."""
        while not future.done():
            try:
                return future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                self._await_a_worker("The scheduler has lost its last worker.")
        return future.result()

    def _await_a_worker(self, otherwise: str) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise WorkersFailed(f"{otherwise} Start one with `dask worker ADDRESS`.") from None

    def _check_versions(self) -> None:
        # First, because code that is sent to another Python can crash it.
        found = self._client.get_versions()
        workers = {f"The worker {name}": has for name, has in found["workers"].items()}
        ours = "{}.{}".format(*sys.version_info)
        for machine, has in ({"The scheduler": found["scheduler"]} | workers).items():
            theirs = ".".join(has["host"]["python"].split(".")[:2])
            if theirs != ours:
                raise WorkersFailed(
                    f"{machine} runs Python {theirs}, and this command {ours}. Use the same on all."
                )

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
