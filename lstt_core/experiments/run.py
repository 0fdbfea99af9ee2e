"""A study under way, which can be stopped and continued, and can build on earlier ones."""

import json
import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd
from threadpoolctl import ThreadpoolController

from lstt_core.base.work import Work
from lstt_core.base.workers import Workers, pieces
from lstt_core.experiments.rows_needed import RowsNeeded, rows_needed, search_trials
from lstt_core.experiments.study import Cell, Count, Study
from lstt_core.permutation.pvalue import pvalue_interval

# Small, so that little is lost with a worker; large enough to outweigh sending it there.
BLOCK_TRIALS = 10

_blas = cache(ThreadpoolController)
KEPT_RUNS = 50
# These say which trials a study runs, and change the outcome of none.
EXTENT = {"methods", "options", "sizes", "size_ratio", "effects", "etas", "trials", "target_power"}


def count_block(study: Study, block: tuple[Cell, range]) -> Count:
    cell, trials = block
    # The trials are the parallel work, and one thread gives the same rounding everywhere.
    with _blas().limit(limits=1):
        decisions = [study.trial(cell, index) for index in trials]
    return Count(len(decisions), tuple(map(sum, zip(*decisions, strict=True))))


class StudyRun(Work):
    """Each cell's count covers its trials 0, 1, 2, … without a gap, so the count is all the state.

    A trial depends on the seed, its point and its number alone. Who runs it, and when, changes
    nothing.
    """

    def __init__(self, study: Study, counts: dict[Cell, Count] | None = None) -> None:
        super().__init__()
        self.study = study
        self.counts = {cell: Count() for cell in study.cells} | (counts or {})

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

    def unfinished(self, total: int) -> bool:
        """A search can end short of any total."""
        return self.done < total and not self.finished

    def step(self, total: int, units: int) -> None:
        """One trial of the cell that lags, so that all curves sharpen together."""
        cell, span = min(self.pending().items(), key=lambda item: item[1].start)
        with self.pace.timing():
            self.counts[cell] += count_block(self.study, (cell, span[:1]))

    def work(self, workers: Workers) -> Iterator[Cell]:
        """Run to the end, cell after cell, and yield each cell whose count has grown."""
        while pending := self.pending().items():
            blocks = [(cell, part) for cell, span in pending for part in pieces(span, BLOCK_TRIALS)]
            counts = workers.map(count_block, self.study, blocks)
            for count, (cell, _) in zip(counts, blocks, strict=True):
                self.counts[cell] += count
                yield cell

    def table(self) -> pd.DataFrame:
        """One row for each cell and level. A cell without trials has no rate."""
        rows = []
        for cell, count in self.counts.items():
            for position, level in enumerate(self.study.levels):
                hits, trials = count.rejections[position] if count.trials else 0, count.trials
                low, high = pvalue_interval(hits, trials) if trials else (math.nan, math.nan)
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
                        "lstt_version": count.version,
                    }
                )
        return pd.DataFrame(rows).astype({"eta": float, "effect": float})

    def answers(self) -> dict[str, RowsNeeded]:
        """The rows needed by each test whose search has ended."""
        target = self.study.target_power
        if target is None:
            return {}
        searching = {cell.method for cell in self.pending()}
        # Sizes beyond the search's own path can have trials from a search with fewer of them.
        path = StudyRun(self.study, {cell: self.counts[cell] for cell in self.due()})
        return {
            method: rows_needed(curve, target)
            for method, curve in path.table().groupby("method", sort=False)
            if method not in searching
        }


class StudyMemory:
    """Holds one run, and of the earlier ones only the counts, not their tables."""

    def __init__(self) -> None:
        self._run: StudyRun | None = None
        self._asked: tuple[str, dict[str, Any]] | None = None
        self._earlier: deque[tuple[str, dict[Cell, Count]]] = deque(maxlen=KEPT_RUNS)

    def run_of(self, study: Study) -> StudyRun:
        """Its curves also go through every point in their range that already has trials."""
        held, asked = self._run, (study.sampler.name, study.settings)
        if held is not None:
            if asked == self._asked:
                return held
            if held.pace.units:
                self._earlier.append((_family(held.study), held.counts))
        family = _family(study)
        earlier = [counts for name, counts in self._earlier if name == family]
        if study.target_power is None:
            tried = {cell.point for counts in earlier for cell in counts if counts[cell].trials}
            study = replace(study, sampler=study.sampler.through(tried))
        run = self._run = StudyRun(study)
        self._asked = asked
        for counts in earlier:
            for cell in counts.keys() & run.counts.keys():
                if run.counts[cell].trials < counts[cell].trials <= study.trials:
                    run.counts[cell] = counts[cell]
        return run


def _family(study: Study) -> str:
    return json.dumps({name: value for name, value in study.settings.items() if name not in EXTENT})
