"""The time and the peak memory of one test, in a process of its own."""

import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from lstt_core.samples.samples import as_samples
from lstt_core.stats.methods import start_run


def footprint(method: str, rows: int, d: int, shuffles: int, workers: int) -> tuple[float, int]:
    """Seconds, and bytes resident in the process and its workers together, the data included."""
    arguments = map(str, (method, rows, d, shuffles, workers))
    child = psutil.Popen([sys.executable, "-m", __name__, *arguments], stdout=subprocess.PIPE)
    peak = 0
    while child.poll() is None:
        with suppress(psutil.Error):
            family = [child, *child.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.1)
    return float(child.stdout.readline()), peak


def _run(method: str, rows: int, d: int, shuffles: int, workers: int) -> float:
    x, y = np.random.default_rng(0).normal(size=(2, rows // 2, d))
    started = time.perf_counter()
    with threadpool_limits(1):
        start_run(method, as_samples(x, y), 0).extend_to(shuffles, workers)
    return time.perf_counter() - started


if __name__ == "__main__":
    print(_run(sys.argv[1], *map(int, sys.argv[2:])))
