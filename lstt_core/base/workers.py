"""Who runs a list of tasks, and the one way in which that fails."""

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
    """This process alone, or `count` others on this machine: one for each core with −1."""

    def __init__(self, count: int = 1) -> None:
        if count == -1:
            # Imported only when needed, because that takes longer than a small test.
            import joblib

            count = joblib.cpu_count()
        self.count = whole_number("workers, unless it is -1 for all cores,", count, 1)

    def map(
        self, function: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task]
    ) -> Iterator[Result]:
        """`function(shared, task)` for each task, in order, each as soon as it is there."""
        if self.count == 1 or len(tasks) < 2:
            yield from (function(shared, task) for task in tasks)
            return
        import joblib

        count = min(self.count, len(tasks), MAX_WORKERS)
        with joblib.parallel_config(backend="loky", inner_max_num_threads=1):
            parallel = joblib.Parallel(count, return_as="generator", batch_size=1)
        try:
            yield from parallel(joblib.delayed(function)(shared, task) for task in tasks)
        except BrokenExecutor:
            raise WorkersFailed(
                "A worker process was ended, perhaps for lack of memory. Try fewer workers."
            ) from None


def pieces(indices: range, size: int) -> list[range]:
    return [indices[start : start + size] for start in range(0, len(indices), size)]
