"""One comparison of two tables, from its column plan to the values that it finds."""

import copy
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lstt_core.base.arrays import FloatArray
from lstt_core.base.checks import check_level
from lstt_core.base.lazy import cached_property
from lstt_core.base.notes import kind_of
from lstt_core.base.work import Pace, Stages, Work
from lstt_core.design.free import Design
from lstt_core.findings.copies import Copies, find_copies
from lstt_core.findings.regions import Region
from lstt_core.findings.search import Finding, Search
from lstt_core.findings.size.balance import Balance, measure_balance
from lstt_core.findings.size.crossfit import FOLDS, CrossFit, Effect, has_size
from lstt_core.findings.size.rows import typical_table
from lstt_core.findings.size.surface import Surface, fit_surface
from lstt_core.numerics.seeds import RandomSource, resolve_seed
from lstt_core.permutation.result import RunResult
from lstt_core.permutation.run import check_resamples
from lstt_core.stats.methods import COMPARE_METHOD, start_run
from lstt_core.tables.plan import ColumnPlan

# A forecast tries out this many cells, in at least this many rows.
PILOT_CELLS, PILOT_ROWS = 300_000, 1500
# Up to this many cells × shuffles, a long forecast says that the machine is busy, not the job.
SMALL_JOB = 5_000_000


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
    log_ratio: FloatArray | None  # (m + n,), out of fold
    balance: Balance
    remarks: tuple[str, ...]  # the notes on the input and the run

    @property
    def pvalue(self) -> float:
        return self.test.pvalue

    @property
    def seed(self) -> int:
        return self.test.seed

    @property
    def differs(self) -> bool:
        """Whether there is a verdict, and p ≤ level. False does not mean "the same"."""
        return self.test.differs(self.level)

    @property
    def names(self) -> tuple[str, str]:
        return self.plan.tables.names

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords of `compare` that repeat this run."""
        return {
            "method": self.test.method,
            "level": self.level,
            "n_resamples": self.test.n_resamples,
            "rng": self.seed,
            **self.plan.settings,
            **self.test.to_dict()["settings"],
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
        self.plan, self.method, self.n_resamples = plan, method, check_resamples(n_resamples)
        self.samples, self._seed, self._options = plan.samples(), resolve_seed(rng), options

    def _pieces(self) -> list[tuple[Work, int]]:
        self._run = run = start_run(self.method, self.samples, self._seed, **self._options)
        self._search = Search(run)
        self._ratio = CrossFit(self.samples, run.rows(0)) if has_size(self.samples.design) else None
        shuffled: list[Work] = [self._search] if self._search.run else [run, self._search]
        pieces = [(work, self.n_resamples) for work in shuffled]
        return [*pieces, (self._ratio, FOLDS)] if self._ratio else pieces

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
        pilot.samples = self.samples.take(self.samples.design.rows(0).at_most(self._pilot_rows))
        with Pace().timing() as setting_up:
            pieces = pilot.pieces
        factor = len(self.samples.pooled) / len(pilot.samples.pooled)
        # About half of the setting up is the same for any number of rows.
        return setting_up.seconds / 2 * factor + sum(
            (work.forecast(end) + work.pace.seconds) * work.growth(factor) for work, end in pieces
        )

    def result(self, level: float = 0.05) -> Outcome:
        level, plan = check_level(level), self.plan
        self.finish()
        test, search, ratio = self._run.result(self.n_resamples), self._search, self._ratio
        findings = search.findings(level)
        notes = *plan.notes, *test.notes, *search.notes, *(ratio.notes if ratio else ())
        if plan.design or plan.advice:
            notes = tuple(note for note in notes if kind_of(note) != "order")
        return Outcome(
            test=test,
            level=level,
            plan=plan,
            shuffling=self.samples.design,
            findings=findings,
            found_regions=search.regions.found(level, test.differs(level)),
            copies=None if plan.design else find_copies(self.samples.variables),
            effect=ratio.effect() if ratio else None,
            surface=fit_surface(findings, ratio.rows) if ratio else None,
            log_ratio=ratio.log_ratio if ratio else None,
            balance=self._balance,
            remarks=tuple(dict.fromkeys(notes)),
        )

    @cached_property
    def _balance(self) -> Balance:
        return measure_balance(self.samples, self._ratio.log_ratio if self._ratio else None)
