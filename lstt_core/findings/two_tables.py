"""One comparison of two tables, from its column plan to the values that it finds."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from lstt_core.base.arrays import FloatArray
from lstt_core.base.checks import check_level
from lstt_core.base.lazy import cached_property
from lstt_core.base.notes import kind_of
from lstt_core.base.work import Pace, Stages, Work
from lstt_core.design.free import Design
from lstt_core.findings.copies import Copies, find_copies
from lstt_core.findings.differences import Difference, column_difference
from lstt_core.findings.drift import against_a_walk
from lstt_core.findings.equivalence import Equivalence, equivalence
from lstt_core.findings.periods.two_periods import TwoPeriods
from lstt_core.findings.regions import Region
from lstt_core.findings.search import Finding, Search
from lstt_core.findings.size.balance import Balance, measure_balance
from lstt_core.findings.size.crossfit import FOLDS, CrossFit, Effect, has_size
from lstt_core.findings.size.rows import typical_table
from lstt_core.findings.size.surface import Surface, fit_surface
from lstt_core.numerics.seeds import RandomSource, resolve_seed
from lstt_core.permutation.result import RunResult
from lstt_core.permutation.run import check_resamples
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import Variable
from lstt_core.stats.methods import COMPARE_METHOD, start_run, takes_counts
from lstt_core.tables.margins import Margin
from lstt_core.tables.plan import ColumnPlan

# A forecast tries out this many cells, in at least this many rows.
PILOT_CELLS, PILOT_ROWS = 300_000, 1500
# Up to this many cells × shuffles, a long forecast says that the machine is busy, not the job.
SMALL_JOB = 5_000_000


@dataclass(frozen=True, eq=False)
class Weighing:
    """The weights and the summary table wait until someone asks for them."""

    samples: Samples
    log_ratio: FloatArray | None

    @cached_property
    def balance(self) -> Balance:
        return measure_balance(self.samples, self.log_ratio)


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    test: RunResult
    level: float
    plan: ColumnPlan
    shuffling: Design
    findings: tuple[Finding, ...]  # columns and pairs in one ranking
    found_regions: tuple[Region, ...]  # the strongest first
    copies: Copies | None
    effect: Effect | None
    surface: Surface | None
    weighing: Weighing
    remarks: tuple[str, ...]  # the notes on the input and the run
    differences: dict[str, Difference]  # by column, in the order of the findings
    lead: Finding | None = None  # the strongest, if the verdict rejects and no finding does
    equivalence: Equivalence | None = None
    # Where the design is in doubt and it matters: the run under the other one, which rejects.
    rival: "Outcome | None" = None

    @property
    def pvalue(self) -> float:
        return self.test.pvalue

    @property
    def seed(self) -> int:
        return self.test.seed

    @property
    def log_ratio(self) -> FloatArray | None:
        """(m + n,), out of fold."""
        return self.weighing.log_ratio

    @property
    def balance(self) -> Balance:
        return self.weighing.balance

    @property
    def differs(self) -> bool:
        """Whether there is a verdict, and p ≤ level. False does not mean "the same"."""
        return self.test.differs(self.level)

    @property
    def decided(self) -> bool:
        """False if there is no verdict."""
        return self.rival is None and self.test.decides(self.level)

    @property
    def equivalent(self) -> bool | None:
        """With a margin, whether the tables were shown to lie within it."""
        found = self.equivalence
        return None if found is None else self.decided and found.answer == "equivalent"

    @property
    def design(self) -> dict[str, Any]:
        """The one that was used, as keywords of `compare`. It is empty for free rows."""
        return self.plan.design.settings

    @property
    def left_out(self) -> dict[str, str]:
        """Why each column that was not compared was not."""
        return self.plan.left_out

    @property
    def names(self) -> tuple[str, str]:
        return self.plan.tables.names

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords of `compare` that repeat this run."""
        options, plan = self.test.to_dict()["settings"], self.plan
        return {
            "method": self.test.method,
            "level": self.level,
            "n_resamples": self.test.n_resamples,
            "rng": self.seed,
            **(plan.asked if self.rival or plan.clash else plan.settings),
            **({"margin": self.equivalence.margin} if self.equivalence else {}),
            **{key: options[key] for key in options if key not in self.design},
        }

    @property
    def column_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.pair is None]

    @property
    def pair_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.pair is not None]

    @cached_property
    def typical_rows(self) -> pd.DataFrame | None:
        """Up to five rows of each table, indexed by table, row and ratio."""
        return self._typical(shared=False)

    @cached_property
    def anonymous_rows(self) -> pd.DataFrame | None:
        """The typical rows for a file that is passed on: without an ID."""
        return self._typical(shared=True)

    def _typical(self, shared: bool) -> pd.DataFrame | None:
        if self.log_ratio is None:
            return None
        leading = (name for finding in self.findings if finding.differs for name in finding.names)
        ranked = list(dict.fromkeys([*leading, *(f.names[0] for f in self.column_findings)]))
        return typical_table(self.plan, self.log_ratio, ranked, shared)


class Job(Stages):
    """The joint test unless the search computes it too, the search, and the ratio's folds."""

    def __init__(
        self,
        plan: ColumnPlan,
        method: str = COMPARE_METHOD,
        n_resamples: int = 999,
        rng: RandomSource = None,
        **options: Any,
    ) -> None:
        super().__init__()
        plan = plan if takes_counts(method) else plan.in_full()
        self.plan, self.method, self.n_resamples = plan, method, check_resamples(n_resamples)
        self.samples, self._seed, self._options = (
            plan.samples(counted=True),
            resolve_seed(rng),
            options,
        )
        self._rival: Job | None = None
        if plan.rival:
            self._rival = Job(plan.rival, method, n_resamples, self._seed, **options)

    def _pieces(self) -> list[tuple[Work, int]]:
        self._run = run = start_run(self.method, self.samples, self._seed, **self._options)
        self._search = Search(run)
        self._ratio = CrossFit(self.samples, run.rows(0)) if has_size(self.samples.design) else None
        shuffled: list[Work] = [self._search] if self._search.run else [run, self._search]
        is_default = self.method == COMPARE_METHOD and not self._options
        is_series = self.samples.design.clock and self.plan.arranged.collection.in_turn is not None
        self._model = TwoPeriods.of(self.samples, self._seed) if is_default and is_series else None
        pieces = [(work, self.n_resamples) for work in (*shuffled, self._model) if work]
        pieces += [(self._ratio, FOLDS)] if self._ratio else []
        return pieces + (self._rival.pieces if self._rival else [])

    @property
    def is_small(self) -> bool:
        cells = len(self.samples.pooled) * len(self.samples.table)
        return cells * self.n_resamples <= SMALL_JOB and self.method != "classic"

    def forecast(self, total: int = 0) -> float:
        is_large = len(self.samples.pooled) > 2 * self._pilot_rows
        return self._pilot if is_large and "pieces" not in vars(self) else super().forecast()

    @property
    def _pilot_rows(self) -> int:
        return max(PILOT_CELLS // self.samples.d, PILOT_ROWS)

    @cached_property
    def _pilot(self) -> float:
        """The seconds for tables so large that even their first steps are slow, from a few rows."""
        pilot = copy.copy(self)
        pilot._rival = None
        pilot.samples = self.samples.take(self.samples.design.rows(0).at_most(self._pilot_rows))
        with Pace().timing() as setting_up:
            pieces = pilot.pieces
        factor = len(self.samples.pooled) / len(pilot.samples.pooled)
        # About half of the setting up is the same for any number of rows.
        rival = self._rival.forecast() if self._rival else 0.0
        return (
            rival
            + setting_up.seconds / 2 * factor
            + sum(
                (work.forecast(end) + work.pace.seconds) * work.growth(factor)
                for work, end in pieces
            )
        )

    def result(self, level: float = 0.05, margin: Margin | None = None) -> Outcome:
        """Of two runs that decide alike, that with the larger p. `margin` must be checked."""
        self.finish()
        free = self._outcome(check_level(level), margin)
        if self._rival is None:
            return free
        both = free, self._rival._outcome(level, margin)
        if both[0].differs != both[1].differs:
            calm, rejecting = sorted(both, key=lambda outcome: outcome.differs)
            return replace(calm, rival=rejecting)
        found = max(both, key=lambda one: one.pvalue) if all(one.decided for one in both) else free
        if answers := [one.equivalence for one in both if one.equivalence]:
            agree = answers[0].answer == answers[1].answer
            unsure = next((one for one in answers if one.answer == "cannot tell"), None)
            unsure = unsure or replace(answers[0], answer="cannot tell", worst=None)
            return found if agree else replace(found, equivalence=unsure)
        return found

    def _findings(self, test: RunResult, level: float) -> tuple[Finding, ...]:
        """None is marked unless the verdict rejects, and a single column has the verdict's p."""
        rejects = test.differs(level)
        if len(self.samples.table) > 1:
            return self._search.findings(level * rejects)
        return tuple(replace(one, pvalue=test.pvalue) for one in self._search.findings(rejects))

    def _outcome(self, level: float, margin: Margin | None) -> Outcome:
        plan, design = self.plan, self.samples.design
        test, search, ratio = self._run.result(self.n_resamples), self._search, self._ratio
        findings, model = self._findings(test, level), self._model
        regions = search.regions.found(level, test.differs(level) and not model)
        if model:
            test, findings = model.test(test), model.findings(search.findings(1.0), level)
        elif test.design.too_slow:
            columns = [finding for finding in findings if not finding.pair]
            findings = tuple(replace(one, differs=False, changes=()) for one in columns)
            if (order := plan.arranged.collection.in_turn) is not None:
                test, findings = against_a_walk(self.samples, order, test, columns, level)
        notes = *plan.notes, *test.notes, *search.notes, *(ratio.notes if ratio else ())
        # The rows' order has been read, or the user has said what it means.
        notes = tuple(note for note in notes if kind_of(note) != "order")
        effect, table = ratio.effect() if ratio else None, {c.name: c for c in self.samples.table}
        is_thin = test.differs(level) and not any(finding.differs for finding in findings)
        differences = {
            # The model of a series knows single levels only.
            one.names[0]: column_difference(
                table[one.names[0]], design, one.variables[0] if model else _measured(one)
            )
            for one in findings
            if not one.pair
        }
        if model:
            differences = {name: model.with_interval(one) for name, one in differences.items()}
        return Outcome(
            test=test,
            level=level,
            plan=plan,
            shuffling=design,
            findings=findings,
            found_regions=regions,
            copies=None if plan.design else find_copies(self.samples.variables),
            effect=effect,
            surface=fit_surface(findings, ratio.rows) if ratio else None,
            weighing=self._weighing,
            remarks=tuple(dict.fromkeys(notes)),
            differences=differences,
            lead=search.findings(findings[0].pvalue)[0] if is_thin else None,
            equivalence=None
            if margin is None
            else equivalence(
                self.samples.table, design, margin, level, effect.low if effect else 0
            ),
        )

    @cached_property
    def _weighing(self) -> Weighing:
        return Weighing(self.samples, self._ratio.log_ratio if self._ratio else None)


def _measured(finding: Finding) -> Variable:
    """What a column's difference is about. On a scale, that is the end that gained."""
    variable = finding.variables[0]
    leans = [change.about for change in finding.changes if change.measure == "leans"]
    return variable.tail(*map(int, leans[0])) if leans else variable
