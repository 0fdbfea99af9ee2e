"""Which columns and pairs differ: one family of hypotheses, adjusted over one set of shuffles."""

from dataclasses import dataclass, replace

import numpy as np

from lstt_core.base.work import Progress
from lstt_core.base.workers import Workers, pieces
from lstt_core.comparison.search.by_design import ByDesign, Detail, Strata, UnitMeans
from lstt_core.comparison.search.causes import with_cause
from lstt_core.comparison.search.changes import Change, Names, column_change, distance, pair_change
from lstt_core.comparison.search.pairs import Pair, PairEvidence, affordable_rows
from lstt_core.comparison.search.regions import Regions
from lstt_core.comparison.search.scan import Scan, Scanned
from lstt_core.comparison.search.stepdown import StepDown
from lstt_core.design.free import Rows
from lstt_core.design.units import UnitDesign
from lstt_core.permutation.run import PermutationRun
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import SECONDS_A_DAY, Variable
from lstt_core.stats.aggregated.by_column import without_echoes
from lstt_core.stats.aggregated.cells import Clue
from lstt_core.stats.aggregated.rules import SMALLER_ROWS
from lstt_core.stats.aggregated.statistic import AggregatedStatistic

# All columns together weigh this much more than all pairs, or the many pairs would hide them.
COLUMN_WEIGHT = 2.0
# The most numbers, and the most label bits, that one batch of shuffles may hold.
BATCH_NUMBERS = 2**23
BATCH_BITS = 2**29
BATCH = 250


@dataclass(frozen=True, eq=False)
class Finding:
    """A column, or with `pair` two of them. `change` is empty unless the finding `differs`."""

    variables: tuple[Variable, ...]
    pvalue: float
    differs: bool
    change: Change
    distance: float = 0.0
    pair: Pair | None = None
    # What carried a column's evidence, the strongest first, in the units of its variable.
    clues: tuple[Clue, ...] = ()
    detail: Detail | None = None  # under a study design

    @property
    def has_dots(self) -> bool:
        """Whether its picture marks the tables with dots, and not with areas."""
        return self.pair is not None or isinstance(self.detail, Strata | UnitMeans)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)


class Search:
    """Call `step` or `extend_to` until `done` shuffles are enough, then read what was found.

    A `run` of a test that is made of cells grows with the search, from the same pass.
    """

    def __init__(
        self,
        variables: list[Variable],
        samples: Samples,
        rows: Rows,
        seed: int,
        run: PermutationRun | None = None,
    ) -> None:
        self._variables, self._design = variables, samples.design
        joint = run.statistic if run and isinstance(run.statistic, AggregatedStatistic) else None
        self.run = run if joint else None
        self._pairs = PairEvidence(variables, rows, seed)
        self._scan = scan = Scan(samples, seed, self._pairs, joint)
        self.regions = Regions(scan.rules, samples, variables, seed)
        self._handicap = np.log(max(COLUMN_WEIGHT * self._pairs.count / len(variables), 1.0))
        self._test, self._clues = StepDown(np.empty(0)), list[tuple[Clue, ...]]()
        scorer = scan.cells.scorer
        fitting = min(
            BATCH_NUMBERS // (self._pairs.count + scorer.size + 1), BATCH_BITS // len(rows)
        )
        # Features that are computed anew for each batch call for large batches.
        self.batch_size = int(np.clip(fitting, 16, BATCH if scorer.keeps_features else 2 * BATCH))
        self.notes = [*self._pairs.notes, *scan.rules.notes]
        self._rows, self._seconds = len(rows), np.zeros(3)

    @property
    def done(self) -> int:
        return self._test.done

    def step(self, total: int) -> None:
        self.extend_to(min(self._next + self.batch_size - 1, total))

    def extend_to(self, total: int, workers: int = 1, progress: Progress | None = None) -> None:
        """An interruption keeps the batches that are finished."""
        team, pending = Workers(workers), range(self._next, total + 1)
        size = int(np.clip(-(-len(pending) // team.count), 16, self.batch_size))
        for scanned in team.map(Scan.__call__, self._scan, pieces(pending, size)):
            self._add(scanned)
            if progress is not None:
                progress(self.done, total)

    def growth(self, factor: float) -> float:
        """How many times longer it takes on so many times the rows. Only the cells use them all."""
        most = np.array([np.inf, affordable_rows(self._pairs.count), 2 * SMALLER_ROWS])
        growths = np.minimum(self._rows * factor, most) / np.minimum(self._rows, most)
        return float(growths @ self._seconds / self._seconds.sum())

    @property
    def _next(self) -> int:
        """The observed split goes with the first batch, because a pass of its own is slow."""
        return self.done + 1 if self._clues else 0

    def _add(self, scanned: Scanned) -> None:
        if self.run is not None and scanned.joint is not None:
            self.run.record(self._next, scanned.joint)
        null = slice(1 if scanned.clues else 0, None)
        if scanned.clues:
            pool = self._scan.cells.scorer.pool
            columns, self._clues = without_echoes(pool, scanned.columns[0], scanned.clues)
            self._test = StepDown(np.r_[columns, self._pairs.observed - self._handicap])
        self._test.add(
            np.hstack([scanned.columns, scanned.pairs - self._handicap])[null],
            None if scanned.unlisted is None else scanned.unlisted[null] - self._handicap,
        )
        self.regions.add(scanned.rules[null])
        self._seconds += scanned.seconds

    def findings(
        self, level: float, names: Names, strata: tuple[str, ...] = ()
    ) -> tuple[Finding, ...]:
        """The strongest first. Two columns appear once, with their strongest pair of levels."""
        pvalues, columns = self._test.pvalues(), len(self._variables)
        least = self._design.least_pvalue
        lens = ByDesign(self._design, strata) if isinstance(self._design, UnitDesign) else None
        found: dict[tuple[int, ...], Finding] = {}
        for index in np.argsort(-self._test.observed, kind="stable"):
            pvalue = float(pvalues[index])
            differs = max(pvalue, least) <= level
            if index < columns:
                found[index,] = self._column(index, pvalue, differs, names, lens)
                continue
            pair = self._pairs.listed[index - columns]
            sources = pair.first.source, pair.second.source
            if sources not in found:
                variables = tuple(self._variables[source] for source in sources)
                change = pair_change(pair, names) if differs else Change()
                found[sources] = Finding(variables, pvalue, differs, change, pair=pair)
        return tuple(found.values())

    def _column(
        self, index: int, pvalue: float, differs: bool, names: Names, lens: ByDesign | None
    ) -> Finding:
        variable = self._variables[index]
        clues = tuple(_in_units(clue, variable) for clue in self._clues[index])
        seen, detail = variable if lens is None else lens.balanced(variable), None
        if lens is None:
            change = column_change(variable, names) if differs else Change()
        else:
            change, detail = lens.change(variable, names, differs)
        if differs and (cause := with_cause(change, seen, clues, names)) is not change:
            change, detail = cause, None if seen is variable else seen
        return Finding((variable,), pvalue, differs, change, distance(seen), None, clues, detail)


def _in_units(clue: Clue, variable: Variable) -> Clue:
    """The test saw dates as days. Going back to seconds can round, so the nearest cell is taken."""
    if not variable.is_date or clue.value is None:
        return clue
    nearest = np.nanargmin(np.abs(variable.values - clue.value * SECONDS_A_DAY))
    return replace(clue, value=float(variable.values[nearest]))
