"""Which columns and pairs differ: one family of hypotheses, adjusted over one set of shuffles."""

import time
from dataclasses import dataclass, replace

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import Progress, Work, checkpoint
from lstt_core.base.workers import Workers, pieces
from lstt_core.design.bundles import BUNDLES, size_under
from lstt_core.findings.adjustment import StepDown
from lstt_core.findings.by_design import Detail, as_seen, balanced
from lstt_core.findings.changes import Change, distance, with_cause
from lstt_core.findings.pairs import Pair, PairEvidence, affordable_rows
from lstt_core.findings.parts import leading_parts
from lstt_core.findings.regions import Regions
from lstt_core.permutation.run import PermutationRun
from lstt_core.samples.variables import SECONDS_A_DAY, Variable
from lstt_core.stats.aggregated.by_column import without_echoes
from lstt_core.stats.aggregated.cells import Clue
from lstt_core.stats.aggregated.rules import SMALLER_ROWS
from lstt_core.stats.aggregated.statistic import AggregatedStatistic, with_cells

# All columns together weigh this much more than all pairs, or the many pairs would hide them.
COLUMN_WEIGHT = 2.0
# The most numbers, and the most label bits, that one batch of shuffles may hold.
BATCH_NUMBERS = 2**23
BATCH_BITS = 2**29
BATCH = 250


@dataclass(frozen=True, eq=False)
class Finding:
    """A column, or two of them. It has no `aspects` unless it `differs`."""

    variables: tuple[Variable, ...]
    pvalue: float
    differs: bool
    changes: tuple[Change, ...]
    detail: Detail | Pair  # what its picture shows
    distance: float = 0.0
    kind: str = ""  # of its column

    @property
    def pair(self) -> Pair | None:
        return self.detail if isinstance(self.detail, Pair) else None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def aspects(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(change.aspect for change in self.changes if change.aspect))


@dataclass(frozen=True, eq=False)
class Scanned:
    """Each array has a row for each split."""

    joint: FloatArray
    columns: FloatArray
    pairs: FloatArray  # the listed ones
    unlisted: FloatArray | None  # the most among the other pairs
    rules: FloatArray  # the strongest rule's score
    clues: list[tuple[Clue, ...]]  # for each column, if the first split is the observed one
    seconds: FloatArray  # spent on the cells, the pairs and the rules


def scan(shared: tuple[AggregatedStatistic, PairEvidence], indices: range) -> Scanned:
    """One pass over a batch of splits, for the columns, the pairs, the rules and the joint test."""
    (cells, pairs), clock = shared, [time.perf_counter()]
    labels = cells.splits(indices).labels()
    evidence = cells.scorer(labels)
    clock.append(time.perf_counter())
    listed, unlisted = pairs.null(indices, labels)
    clock.append(time.perf_counter())
    found = cells.rules(labels)
    clock.append(time.perf_counter())
    return Scanned(
        cells.combined(evidence, found, len(indices)),
        cells.columns(evidence, len(indices)),
        listed,
        unlisted,
        cells.rules.strongest(found),
        cells.columns.clues(evidence) if indices[0] == 0 else [],
        np.diff(clock),
    )


class Search(Work):
    """Extend it until `done` shuffles are enough, then read what was found.

    The run of a test that is made of cells grows with the search, from the same pass.
    """

    def __init__(self, run: PermutationRun) -> None:
        super().__init__()
        self._cells, self._samples = with_cells(run.statistic), run.statistic.samples
        self.run = run if self._cells is run.statistic else None
        samples, scorer, self._rows = self._samples, self._cells.scorer, len(self._samples.pooled)
        self._pairs = PairEvidence([one.parts[0] for one in samples.table], run.rows(0), run.seed)
        self.regions = Regions(self._cells.rules, samples, run.seed)
        self._handicap = np.log(max(COLUMN_WEIGHT * self._pairs.count / len(samples.table), 1.0))
        self._test, self._clues = StepDown(np.empty(0)), list[tuple[Clue, ...]]()
        # The columns whose misfit is a pair's, which is tested by that column's evidence.
        self._shared: dict[int, Pair] = {}
        bits = len(scorer.pool.bundles.rows_of) if scorer.pool.bundles else self._rows
        fitting = min(BATCH_NUMBERS // (self._pairs.count + scorer.size + 1), BATCH_BITS // bits)
        # Features that are computed anew for each batch call for large batches.
        self.batch_size = int(np.clip(fitting, 16, BATCH if scorer.keeps_features else 2 * BATCH))
        self.notes = [*self._pairs.notes, *self._cells.rules.notes]
        self._seconds = np.zeros(3)

    @property
    def done(self) -> int:
        return self._test.done

    def step(self, total: int, units: int) -> None:
        self.extend_to(min(self._next + self.batch_size - 1, total))

    def extend_to(self, total: int, workers: int = 1, progress: Progress | None = None) -> None:
        team, pending = Workers(workers), range(self._next, total + 1)
        size = int(np.clip(-(-len(pending) // team.count), 16, self.batch_size))
        batches = pieces(pending, size)
        results = team.map(scan, (self._cells, self._pairs), batches)
        for batch in batches:
            with self.pace.timing(len(batch)):
                self._add(next(results))
            if progress is not None:
                progress(self.done, total)
        list(results)  # which lets the workers go

    def growth(self, factor: float) -> float:
        """Only the cells use all the rows, unless those are in bundles."""
        most = np.array([np.inf, affordable_rows(self._pairs.count), 2 * SMALLER_ROWS])
        if size_under(self._samples.design, factor):
            most[:2] = BUNDLES
        growths = np.minimum(self._rows * factor, most) / np.minimum(self._rows, most)
        return float(growths @ self._seconds / self._seconds.sum())

    @property
    def _next(self) -> int:
        """The observed split goes with the first batch, because a pass of its own is slow."""
        return self.done + 1 if self._clues else 0

    def _add(self, scanned: Scanned) -> None:
        if self.run is not None:
            self.run.record(self._next, scanned.joint)
        null = slice(1 if scanned.clues else 0, None)
        if scanned.clues:
            pool = self._cells.scorer.pool
            columns, self._clues, shared = without_echoes(pool, scanned.columns[0], scanned.clues)
            self._shared = {i: p for i, j in shared.items() if (p := self._pairs.misfitting(i, j))}
            misfits = scanned.columns[0, list(self._shared)]
            self._test = StepDown(np.r_[columns, self._pairs.observed - self._handicap, misfits])
        misfits = scanned.columns[:, list(self._shared)]
        self._test.add(
            np.hstack([scanned.columns, scanned.pairs - self._handicap, misfits])[null],
            None if scanned.unlisted is None else scanned.unlisted[null] - self._handicap,
        )
        self.regions.add(scanned.rules[null])
        self._seconds += scanned.seconds

    def findings(self, level: float) -> tuple[Finding, ...]:
        """The strongest first. Two columns appear once, with their strongest pair of levels."""
        pvalues, table = self._test.pvalues(), self._samples.table
        least = self._samples.design.least_pvalue
        pairs = [*self._pairs.listed, *self._shared.values()]
        found: dict[tuple[int, ...], Finding] = {}
        for index in np.argsort(-self._test.observed, kind="stable"):
            pvalue = float(pvalues[index])
            differs = max(pvalue, least) <= level
            if index < len(table):
                found[index,] = self._column(index, pvalue, differs)
                continue
            pair = pairs[index - len(table)]
            sources = pair.first.source, pair.second.source
            if sources not in found:
                variables = tuple(table[source].parts[0] for source in sources)
                changes = (Change(pair.aspect, "correlation", pair.correlations),) * differs
                found[sources] = Finding(variables, pvalue, differs, changes, pair)
        return tuple(found.values())

    def _column(self, index: int, pvalue: float, differs: bool) -> Finding:
        """A column of several parts is told by the one that moved most."""
        checkpoint()
        design, column = self._samples.design, self._samples.table[index]
        variable, parts = leading_parts(column, design)
        seen, (changes, detail) = balanced(variable, design), as_seen(variable, design, differs)
        is_whole = differs and len(column.parts) == 1
        clues = [_in_units(clue, variable) for clue in self._clues[index] if is_whole]
        if (caused := with_cause(changes, seen, clues)) is not changes:
            changes, detail = caused, seen
        if parts and isinstance(detail, Variable) and differs:
            detail = parts
        return Finding((variable,), pvalue, differs, changes, detail, distance(seen), column.kind)


def _in_units(clue: Clue, variable: Variable) -> Clue:
    """The test saw dates as days. Going back to seconds can round, so the nearest cell is taken."""
    if not variable.is_date or clue.value is None:
        return clue
    nearest = np.nanargmin(np.abs(variable.values - clue.value * SECONDS_A_DAY))
    return replace(clue, value=float(variable.values[nearest]))
