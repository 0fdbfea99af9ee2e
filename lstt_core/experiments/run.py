"""A study under way, which can be stopped and continued."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from lstt_core.experiments.counts import Count, rate_interval
from lstt_core.experiments.rows_needed import RowsNeeded, rows_needed, search_trials
from lstt_core.experiments.study import Cell, Study

# Small, so that little is lost with a worker; large enough to outweigh sending it there.
BLOCK_TRIALS = 10


@dataclass(frozen=True)
class Block:
    cell: Cell
    trials: range


# Counts the blocks, and yields them in any order.
Pool = Callable[[Study, Sequence[Block]], Iterable[tuple[Block, Count]]]


def count_block(study: Study, block: Block) -> Count:
    decisions = [study.trial(block.cell, index) for index in block.trials]
    return Count(len(decisions), tuple(map(sum, zip(*decisions, strict=True))))


class StudyRun:
    """Each cell's count covers its trials 0, 1, 2, … without a gap, so the count is all the state.

    A trial depends on the seed, its point and its number alone. Who runs it, and when, changes
    nothing.
    """

    def __init__(self, study: Study, counts: dict[Cell, Count] | None = None) -> None:
        self.study = study
        self.counts = {cell: Count() for cell in study.cells} | (counts or {})
        self._lock = threading.Lock()
        self._timed_seconds, self._timed_trials = 0.0, 0

    def due(self) -> dict[Cell, int]:
        """The trials that each cell should have. In a search, this grows as results come in."""
        study = self.study
        if study.target_power is None:
            return dict.fromkeys(study.cells, study.trials)
        due: dict[Cell, int] = {}
        for method in study.options:
            cells = [cell for cell in study.cells if cell.method == method]
            counts = (self.counts[cell] for cell in cells)
            due.update(
                zip(cells, search_trials(counts, study.trials, study.target_power), strict=False)
            )
        return due

    def pending(self) -> dict[Cell, range]:
        spans = {cell: range(self.counts[cell].trials, due) for cell, due in self.due().items()}
        return {cell: span for cell, span in spans.items() if span}

    @property
    def done(self) -> int:
        return sum(count.trials for count in self.counts.values())

    @property
    def total(self) -> int:
        return self.done + sum(map(len, self.pending().values()))

    @property
    def finished(self) -> bool:
        return not self.pending()

    def extend_for(self, seconds: float) -> None:
        """Work for about `seconds` on the cells that lag, so that all curves sharpen together."""
        # A page's next run can begin before its last one has ended.
        with self._lock:
            started = time.perf_counter()
            while pending := self.pending():
                cell = min(pending, key=lambda cell: pending[cell].start)
                self.counts[cell] += count_block(self.study, Block(cell, pending[cell][:1]))
                self._timed_trials += 1
                if time.perf_counter() - started >= seconds:
                    break
            self._timed_seconds += time.perf_counter() - started

    @property
    def seconds_left(self) -> float | None:
        """At the pace of `extend_for`. Unknown in a search, and until each cell has had a turn."""
        if self.study.target_power is not None or self._timed_trials < len(self.counts):
            return None
        return (self.total - self.done) * self._timed_seconds / self._timed_trials

    def work(self, pool: Pool) -> Iterator[Cell]:
        """Run to the end, cell after cell, and yield each cell whose count has grown."""
        while pending := self.pending():
            blocks = [
                Block(cell, span[start : start + BLOCK_TRIALS])
                for cell, span in pending.items()
                for start in range(0, len(span), BLOCK_TRIALS)
            ]
            early: dict[tuple[Cell, int], Count] = {}
            for block, count in pool(self.study, blocks):
                cell = block.cell
                early[cell, block.trials.start] = count
                while (cell, self.counts[cell].trials) in early:
                    self.counts[cell] += early.pop((cell, self.counts[cell].trials))
                    yield cell

    def table(self) -> pd.DataFrame:
        """One row for each cell and level. A cell without trials has no rate."""
        rows = []
        for cell, count in self.counts.items():
            for position, level in enumerate(self.study.levels):
                hits, trials = count.rejections[position] if count.trials else 0, count.trials
                low, high = rate_interval(hits, trials) if trials else (math.nan, math.nan)
                rows.append(
                    {
                        "data": self.study.sampler.name,
                        "method": cell.method,
                        **vars(cell.point),
                        "level": level,
                        "trials": trials,
                        "rejections": hits,
                        "rejection_rate": hits / trials if trials else math.nan,
                        "rate_low": low,
                        "rate_high": high,
                    }
                )
        return pd.DataFrame(rows).astype({"eta": float, "effect": float})

    def answers(self) -> dict[str, RowsNeeded]:
        """The rows needed by each test whose search has ended."""
        target = self.study.target_power
        if target is None:
            return {}
        searching = {cell.method for cell in self.pending()}
        return {
            method: rows_needed(curve, target)
            for method, curve in self.table().groupby("method", sort=False)
            if method not in searching
        }
