"""Who runs a list of tasks, and the one way in which that fails."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import TypeVar

from lstt_core.base.checks import whole_number
from lstt_core.base.errors import InputError

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_WORKERS = 1024


class WorkersFailed(InputError):
    """The tasks were fine, but those who ran them are gone or unfit."""


class Workers:
    """`count` of them on joblib's active backend, which by default is this machine's processes.

    1 is this process alone, −1 all that the backend has, and None what the user told joblib.
    """

    def __init__(self, count: int | None = 1) -> None:
        if count is not None and count != -1:
            count = whole_number("workers, unless it is -1 for all cores,", count, 1)
        # Importing joblib takes longer than a small test, and without it no backend is active.
        if count == 1 or (count is None and "joblib" not in sys.modules):
            self.count = 1
        else:
            import joblib

            self.count = min(joblib.effective_n_jobs(count), MAX_WORKERS)

    def map(
        self, function: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task]
    ) -> Iterator[Result]:
        """`function(shared, task)` for each task, in order, each as soon as it is there."""
        if self.count == 1 or len(tasks) < 2:
            yield from (function(shared, task) for task in tasks)
            return
        import joblib

        backend, _ = joblib.parallel.get_active_backend()
        results = "generator" if backend.supports_return_generator else "list"
        parallel = joblib.Parallel(min(self.count, len(tasks)), return_as=results, batch_size=1)
        try:
            yield from parallel(joblib.delayed(function)(shared, task) for task in tasks)
        except BrokenExecutor:
            raise WorkersFailed(
                "A worker process was ended, perhaps for lack of memory. Try fewer workers."
            ) from None


def pieces(indices: range, size: int) -> list[range]:
    return [indices[start : start + size] for start in range(0, len(indices), size)]
