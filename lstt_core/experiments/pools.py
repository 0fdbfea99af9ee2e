"""Who runs the trials: processes on this machine, or a Dask cluster."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import Any

import joblib
from threadpoolctl import ThreadpoolController

from lstt_core.base.checks import whole_number
from lstt_core.base.errors import InputError
from lstt_core.experiments.counts import Count
from lstt_core.experiments.run import Block, Pool, count_block
from lstt_core.experiments.study import Study
from lstt_core.version import __version__

MAX_WORKERS = 1024
CONNECT_SECONDS = 10
# Blocks handed to a scheduler at a time: work for a large cluster, in little memory.
QUEUED_BLOCKS = 2000
RESUME = "What was finished is saved: run the same command again to go on."


def local_pool(workers: int = 1) -> Pool:
    """`workers` processes through joblib, or one for each core with −1."""
    if workers != -1:
        whole_number("workers, unless it is -1 for all cores,", workers, 1, MAX_WORKERS)

    def pool(study: Study, blocks: Sequence[Block]) -> Iterator[tuple[Block, Count]]:
        # Without batching, a block is reported, and so saved, as soon as it is done.
        parallel = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)
        try:
            yield from parallel(joblib.delayed(_work)(study, block) for block in blocks)
        except BrokenExecutor:
            raise InputError(f"A worker was ended, perhaps for lack of memory. {RESUME}") from None

    return pool


@contextmanager
def dask_pool(address: str) -> Iterator[Pool]:
    """The workers of a running scheduler, which gives a lost worker's blocks to the others."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "A scheduler needs Dask. Install the extra lstt[dask], here and on the workers: "
            'in the project\'s folder, pip install ".[dask]".'
        ) from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"No Dask scheduler answers at '{address}' ({error}). Give the address that "
            "`dask scheduler` prints, such as tcp://127.0.0.1:8786."
        ) from None

    def pool(study: Study, blocks: Sequence[Block]) -> Iterator[tuple[Block, Count]]:
        try:
            _check_workers(client)
            # As a task, the study is sent once and outlives any worker. Scattered data would not.
            shared = client.submit(_same, study, pure=False)
            futures = (client.submit(_work, shared, block, pure=False) for block in blocks)
            queue = distributed.as_completed(islice(futures, QUEUED_BLOCKS), loop=client.loop)
            for future in queue:
                yield future.result()
                queue.update(islice(futures, 1))
        except (OSError, CancelledError, distributed.KilledWorker) as error:
            raise InputError(
                f"The cluster at '{address}' failed ({type(error).__name__}). {RESUME}"
            ) from None

    # Dask logs tracebacks for the failures that `pool` reports in a sentence.
    with distributed.utils.silence_logging_cmgr(logging.CRITICAL), client:
        yield pool


def _check_workers(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        raise InputError(
            "The scheduler has no workers. Start one with `dask worker ADDRESS`."
        ) from None

    # Defined here so that it travels by value, to a worker that may not have this package.
    def installed() -> str | None:
        try:
            from lstt_core.version import __version__
        except ImportError:
            return None
        return __version__

    for worker, version in client.run(installed, on_error="ignore").items():
        if version != __version__:
            has = f"has lstt {version}" if version else "does not have lstt"
            raise InputError(f"The worker {worker} {has}. Install lstt {__version__} on each one.")


def _same(study: Study) -> Study:
    return study


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController()


def _work(study: Study, block: Block) -> tuple[Block, Count]:
    # The trials are the parallel work, and one thread gives the same rounding everywhere.
    with _blas().limit(limits=1):
        return block, count_block(study, block)
