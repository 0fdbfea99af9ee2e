"""Many groups or periods: a test for each pair, so that they can be shared out and resumed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Literal

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.checks import check_level
from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.base.notes import of_kind
from lstt_core.base.work import Progress, Work
from lstt_core.base.workers import Workers, pieces
from lstt_core.design.roles import DesignColumns
from lstt_core.findings.adjustment import (
    FEWEST_RESAMPLES,
    StepDown,
    Tested,
    default_resamples,
    holm,
    sequential_test,
)
from lstt_core.findings.differences import column_difference, difference
from lstt_core.findings.equivalence import Answer, equivalence
from lstt_core.findings.periods.series import Series
from lstt_core.findings.shifts import Break, Measure, Shift, Track, tracks_of, watched
from lstt_core.findings.size.crossfit import FOLDS, CrossFit, Effect, has_size
from lstt_core.numerics.seeds import RandomSource, resolve_seed
from lstt_core.permutation.run import PermutationRun, check_resamples
from lstt_core.samples.samples import Samples
from lstt_core.stats.aggregated.by_column import without_echoes
from lstt_core.stats.aggregated.statistic import with_cells
from lstt_core.stats.methods import start_run, takes_counts
from lstt_core.tables.many_groups import GroupsPlan
from lstt_core.tables.margins import Margin

# A pair's share of the progress. The last fifth of it is the size.
STEPS, TEST_STEPS = 100, 80
# A job is small up to this many comparisons, and this many cells in all of them together.
FEW_COMPARISONS, FEW_CELLS = 28, 200_000
BATCH = 100

Lack = Literal["", "stamps", "length", "shuffles", "data", "answer"]


@dataclass(frozen=True)
class GroupPair:
    """One group against another. `pvalue` is adjusted for all the pairs."""

    first: str
    second: str
    test: Tested = field(default_factory=Tested)
    effect: Effect | None = None
    column: str | None = None  # the one with the strongest evidence
    noun: str = ""  # for the units of its design, once that is known
    notes: tuple[str, ...] = ()
    separating: tuple[str, ...] = ()
    # If there is no verdict, what there are too few of; or the error that refused the pair.
    lacks: Lack = ""
    error: str = ""
    rival: float = math.nan  # where the design is in doubt, the smaller p of the two
    pvalue: float = 1.0
    differs: bool = False
    shifts: tuple[Shift, ...] = field(default=(), repr=False, compare=False)

    @property
    def decided(self) -> bool:
        return not (self.lacks or self.error)

    @property
    def size(self) -> float:
        return self.effect.size if self.effect else 0.0


@dataclass(frozen=True, eq=False, repr=False)
class GroupsRun:
    """What a worker needs for any pair. Every pair has the one seed, as `compare` would."""

    plan: GroupsPlan
    method: str
    options: dict[str, Any]
    level: float
    n_resamples: int
    seed: int

    def test_pair(self, names: tuple[str, str], progress: Progress | None = None) -> GroupPair:
        """Where the design is in doubt, under both; the larger p counts."""
        free, doubt = self._tested(names, None, progress), self.plan.doubt
        if doubt is None or not free.decided:
            return free
        both = free, self._tested(names, doubt.design, progress)
        # A run that could not reject has p = 1, so it holds back the other's verdict.
        low, high = sorted(1.0 if self.lacks(one) or one.error else one.test.pvalue for one in both)
        shifts = free.shifts if free.test.pvalue == high else both[1].shifts or free.shifts
        return replace(free, test=replace(free.test, pvalue=high), rival=low, shifts=shifts)

    def _tested(
        self, names: tuple[str, str], design: DesignColumns | None, progress: Progress | None
    ) -> GroupPair:
        pair = GroupPair(*names)
        if self.plan.short.intersection(names):
            return replace(pair, lacks="stamps")
        try:
            plan = self.plan.of_pair(*names, design)
            if not plan.used:
                return replace(pair, test=Tested(1.0, 0, 0.0))  # every row is the same
            samples = plan.samples(takes_counts(self.method))
        except InputError as error:
            return replace(pair, error=str(error))
        account = samples.design.account
        if account.objection:
            return replace(pair, error=account.objection)
        if account.stub if self.plan.every else account.too_slow:
            return replace(pair, lacks="stamps")
        run = start_run(self.method, samples, self.seed, **self.options)
        pair = replace(pair, test=sequential_test(run, self.n_resamples, progress))
        if has_size(samples.design):
            ratio = CrossFit(samples, run.rows(0))
            ratio.extend_to(FOLDS)
            pair = replace(pair, effect=ratio.effect())
        shuffles = min(pair.test.n_resamples, max(self.n_resamples // 2, FEWEST_RESAMPLES))
        leading, pvalues = _column_test(run, shuffles)
        return replace(
            pair,
            column=plan.used[leading].name,
            shifts=tuple(_shifts(samples, pvalues, bool(self.plan.every))),
            noun=samples.design.noun,
            notes=tuple(of_kind([*plan.notes, *run.statistic.notes], "caution")),
            separating=plan.separating,
        )

    def lacks(self, pair: GroupPair) -> Lack:
        """Holm's rule marks nothing unless some p can reach the level over the comparisons."""
        comparisons = len(self.plan.pairs)
        if not pair.decided or pair.test.least * comparisons <= self.level:
            return pair.lacks
        if comparisons / (self.n_resamples + 1) > self.level:
            return "shuffles"
        return "stamps" if self.plan.is_series else "data"


def _column_test(run: PermutationRun, shuffles: int) -> tuple[int, FloatArray]:
    """The column with the strongest evidence, and each one's p among them. A lone one has none."""
    if len(run.statistic.samples.table) == 1:
        return 0, np.zeros(1)
    cells = with_cells(run.statistic)
    evidence = cells.scorer(cells.splits([0]).labels())
    clues = cells.columns.clues(evidence)
    test = StepDown(without_echoes(cells.scorer.pool, cells.columns(evidence, 1)[0], clues)[0])
    for batch in pieces(range(1, shuffles + 1), BATCH):
        test.add(cells.columns(cells.scorer(cells.splits(batch).labels()), len(batch)))
    return int(test.observed.argmax()), test.pvalues()


def _shifts(samples: Samples, pvalues: FloatArray, every_level: bool) -> Iterator[Shift]:
    """Of each column, the level that moved most; or all, so that one can be followed in time."""
    for column, pvalue in zip(samples.table, pvalues.tolist(), strict=True):
        if every_level:
            found = [difference(p, c, samples.design) for p in column.parts for c in watched(p)]
            found = [replace(one, choices=len(found)) for one in found]
        else:
            found = [column_difference(column, samples.design)]
        for one in found:
            measure, contrast = Measure.of(one.variable, one.code), one.contrast
            yield Shift(measure, one.means, contrast.error, one.interval, contrast.score, pvalue)


@dataclass(frozen=True, eq=False, repr=False)
class GroupsOutcome(GroupsRun):
    pairs: tuple[GroupPair, ...]
    series: Series | None = None  # if its own memory judged the periods
    margin: Margin | None = None

    @cached_property
    def answers(self) -> list[Answer]:
        """On each pair's equivalence. Where the design is in doubt, both have to agree."""
        designs = [None, *([self.plan.doubt.design] if self.plan.doubt else [])]

        def answer(pair: GroupPair, effect: Effect | None, design: DesignColumns | None) -> Answer:
            try:
                samples = self.plan.of_pair(pair.first, pair.second, design).samples(counted=True)
            except InputError:
                return "cannot tell"
            table, size = samples.table, effect.low if effect else 0.0
            return equivalence(table, samples.design, self.margin or {}, self.level, size).answer

        found = (
            {answer(pair, effect, design) for design in designs if pair.decided}
            for pair, effect in zip(self.pairs, self.effects, strict=True)
        )
        return [own.pop() if len(own) == 1 else "cannot tell" for own in found]

    @property
    def within_margin(self) -> list[GroupPair]:
        return list(compress(self.pairs, (answer == "equivalent" for answer in self.answers)))

    @property
    def equivalent(self) -> bool | None:
        """With a margin, whether every comparison was shown to lie within it."""
        return None if self.margin is None else len(self.within_margin) == len(self.pairs)

    @cached_property
    def by_names(self) -> dict[tuple[str, str], GroupPair]:
        return {(pair.first, pair.second): pair for pair in self.pairs}

    @cached_property
    def tracks(self) -> list[Track]:
        """The strongest evidence first."""
        shifts = {names: pair.shifts for names, pair in self.by_names.items()}
        return sorted(tracks_of(shifts, self.level), key=lambda one: one.strength, reverse=True)

    def breaks_of(self, track: Track) -> list[Break]:
        return track.breaks(list(self.plan.sizes), self.level) if self.plan.every else []

    @cached_property
    def effects(self) -> list[Effect | None]:
        """Of each pair. A series is judged without them, so it measures them on demand."""
        if self.series is None:
            return [pair.effect for pair in self.pairs]
        return [self.series.effect(*pair, self.seed) for pair in self.plan.numbered_pairs]

    @property
    def left_out(self) -> dict[str, str]:
        """Why each column that was not compared was left out."""
        return {column.name: column.reason for column in self.plan.columns if not column.used}

    @property
    def judged(self) -> list[GroupPair]:
        return [pair for pair in self.pairs if pair.decided]

    @property
    def decided(self) -> bool:
        """Whether every comparison has a verdict."""
        return len(self.judged) == len(self.pairs)

    @property
    def design(self) -> dict[str, Any]:
        return self.plan.design.settings

    @property
    def marked(self) -> list[GroupPair]:
        return [pair for pair in self.pairs if pair.differs]

    @property
    def ranking(self) -> list[GroupPair]:
        """Periods in order of time; groups with the marked and the largest first."""
        if self.plan.every:
            return list(self.pairs)
        return sorted(self.pairs, key=lambda pair: (not pair.differs, -pair.size))

    @property
    def pvalue(self) -> float:
        """The smallest adjusted p, or 1 if no comparison has a verdict."""
        return min((pair.pvalue for pair in self.judged), default=1.0)

    @property
    def differs(self) -> bool:
        """Whether any comparison is marked. False does not mean "the same"."""
        return bool(self.marked)

    @property
    def sizes(self) -> dict[str, int]:
        """Each group's rows."""
        return dict(self.plan.sizes)

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords of `compare_groups` that repeat this run."""
        plan = self.plan
        split = {"group": plan.group, "reference": plan.reference, "every": plan.every}
        return {
            **{key: value for key, value in split.items() if value is not None},
            "method": self.method,
            "level": self.level,
            "n_resamples": self.n_resamples,
            "rng": self.seed,
            **(plan.asked if plan.doubt else plan.settings),
            **({"margin": self.margin} if self.margin else {}),
            **self.options,
        }


class GroupsJob(Work):
    def __init__(
        self,
        plan: GroupsPlan,
        method: str,
        level: float = 0.05,
        n_resamples: int | None = None,
        rng: RandomSource = None,
        **options: Any,
    ) -> None:
        super().__init__()
        self.plan, self.total, level = plan, len(plan.pairs), check_level(level)
        most = default_resamples(self.total, level) if n_resamples is None else n_resamples
        self._run = GroupsRun(
            plan, method, options, level, check_resamples(most), resolve_seed(rng)
        )
        self._tested: list[GroupPair] = []

    @property
    def done(self) -> int:
        return len(self._tested)

    @property
    def is_small(self) -> bool:
        rows = sum(self.plan.sizes[name] for pair in self.plan.pairs for name in pair)
        cells = rows * len(self.plan.settings["columns"])
        return self.total <= FEW_COMPARISONS and cells <= FEW_CELLS

    def step(self, total: int, units: int, progress: Progress | None = None) -> None:
        with self.pace.timing():
            self._tested.append(self._run.test_pair(self.plan.pairs[self.done], progress))

    def forecast(self, total: int = 0) -> float:
        """NaN until a pair is done, since even one is too slow to try out."""
        return self.seconds_left(self.total) if self.done else math.nan

    def finish(self, workers: int | None = 1, progress: Progress | None = None) -> None:
        """An interruption keeps every finished pair."""

        def report(shuffles: int = 0, most: int = 1) -> None:
            if progress is not None:
                progress(STEPS * self.done + TEST_STEPS * shuffles // most, STEPS * self.total)

        report()
        if (team := Workers(workers)).count > 1:
            for pair in team.map(GroupsRun.test_pair, self._run, self.plan.pairs[self.done :]):
                self._tested.append(pair)
                report()
        while self.unfinished(self.total):
            self.step(self.total, 1, report)
            report()

    def result(self) -> GroupsOutcome:
        self.finish()
        if all(pair.error for pair in self._tested) and not self.plan.every:
            raise InputError(self._tested[0].error)
        pairs, adjusted = [], holm([pair.test.pvalue for pair in self._tested])
        rivals = holm([pair.rival for pair in self._tested])
        for pair, pvalue, rival in zip(self._tested, adjusted.tolist(), rivals, strict=True):
            lacks = "answer" if rival <= self._run.level < pvalue else self._run.lacks(pair)
            pair = replace(pair, pvalue=pvalue, lacks=lacks)
            # A column's p allows for all the pairs (Bonferroni), and never beats its own pair's.
            floor = pvalue if pair.decided else 1.0
            shifts = tuple(
                replace(one, pvalue=min(max(self.total * one.pvalue, floor), 1.0))
                for one in pair.shifts
            )
            pairs.append(replace(pair, differs=floor <= self._run.level, shifts=shifts))
        return GroupsOutcome(**vars(self._run), pairs=tuple(pairs))
