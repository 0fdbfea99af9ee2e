"""Which columns and pairs differ: one family of hypotheses, adjusted over one set of shuffles."""

import time
from dataclasses import dataclass
from functools import partial

import numpy as np

from lstt_core.base.design import Rows
from lstt_core.base.samples import Samples
from lstt_core.comparison.search.changes import Change, Names, column_change, distance, pair_change
from lstt_core.comparison.search.pairs import Pair, PairEvidence
from lstt_core.comparison.search.stepdown import StepDown
from lstt_core.comparison.variables import Variable
from lstt_core.stats.aggregated.by_column import ColumnEvidence

# All columns together weigh this much more than all pairs, or the many pairs would hide them.
COLUMN_WEIGHT = 2.0
# The most numbers, and the most label bits, that one batch of shuffles may hold.
BATCH_NUMBERS = 2**23
BATCH_BITS = 2**28
MAX_BATCH = 250


@dataclass(frozen=True, eq=False)
class Finding:
    """A column, or with `pair` two of them. `change` is empty unless the finding `differs`."""

    variables: tuple[Variable, ...]
    pvalue: float
    differs: bool
    change: Change
    distance: float = 0.0
    pair: Pair | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)


class Search:
    """Call `step` until `done` shuffles are enough, then read the `findings`."""

    def __init__(self, variables: list[Variable], samples: Samples, rows: Rows, seed: int) -> None:
        self._variables, self._least_pvalue = variables, samples.design.least_pvalue
        self._splits = partial(samples.design.splits, seed)
        self._columns = ColumnEvidence(samples, seed)
        self._pairs = PairEvidence(variables, rows, seed)
        self._handicap = np.log(max(COLUMN_WEIGHT * self._pairs.count / len(variables), 1.0))
        observed = self._columns(self._splits([0]))[0], self._pairs.observed - self._handicap
        self._test = StepDown(np.concatenate(observed))
        numbers = self._pairs.count + samples.d
        fitting = min(BATCH_NUMBERS // numbers, BATCH_BITS // len(rows))
        self.batch_size = int(np.clip(fitting, 16, MAX_BATCH))
        self.notes = self._pairs.notes
        self.seconds = np.zeros(2)  # spent so far on columns, and on pairs
        self.n_pairs = self._pairs.count

    @property
    def done(self) -> int:
        return self._test.done

    def step(self, total: int) -> None:
        indices = range(self.done + 1, min(self.done + self.batch_size, total) + 1)
        started = time.perf_counter()
        columns = self._columns(self._splits(indices))
        between = time.perf_counter()
        pairs, unlisted = self._pairs.null(indices)
        self.seconds += between - started, time.perf_counter() - between
        self._test.add(
            np.hstack([columns, pairs - self._handicap]),
            None if unlisted is None else unlisted - self._handicap,
        )

    def findings(self, level: float, names: Names) -> tuple[Finding, ...]:
        """The strongest first. Two columns appear once, with their strongest pair of levels."""
        pvalues, columns = self._test.pvalues(), len(self._variables)
        found: dict[tuple[int, ...], Finding] = {}
        for index in np.argsort(-self._test.observed, kind="stable"):
            pvalue = float(pvalues[index])
            differs = max(pvalue, self._least_pvalue) <= level
            if index < columns:
                variable = self._variables[index]
                change = column_change(variable, names) if differs else Change()
                found[index,] = Finding((variable,), pvalue, differs, change, distance(variable))
                continue
            pair = self._pairs.listed[index - columns]
            sources = pair.first.source, pair.second.source
            if sources not in found:
                variables = tuple(self._variables[source] for source in sources)
                change = pair_change(pair, names) if differs else Change()
                found[sources] = Finding(variables, pvalue, differs, change, pair=pair)
        return tuple(found.values())
