"""The values that a comparison found. The screen, the terminal and the report draw from these."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from lstt_core.base.arrays import FloatArray
from lstt_core.base.lazy import cached_property
from lstt_core.comparison.effect.balance import Balance
from lstt_core.comparison.effect.rows import typical_table
from lstt_core.comparison.effect.size import Effect
from lstt_core.comparison.effect.surface import Surface
from lstt_core.comparison.search.findings import Finding
from lstt_core.comparison.search.regions import Region
from lstt_core.comparison.search.themes import Theme, themes
from lstt_core.permutation.result import TwoSampleResult
from lstt_core.phrasebook.formats import short_names
from lstt_core.tables.plan import ColumnPlan


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    test: TwoSampleResult
    level: float
    effect: Effect | None
    notes: tuple[str, ...]
    plan: ColumnPlan
    findings: tuple[Finding, ...]  # columns and pairs in one ranking
    found_regions: tuple[Region, ...]  # the strongest first
    surface: Surface | None
    log_ratio: FloatArray | None  # (m + n,), out of fold
    balance: Balance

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

    @property
    def themes(self) -> list[Theme]:
        return themes(self.findings, short_names(self.plan.tables))

    @cached_property
    def typical_rows(self) -> pd.DataFrame | None:
        """Up to five rows of each table, indexed by table, row and ratio."""
        if self.log_ratio is None:
            return None
        leading = (name for finding in self.findings if finding.differs for name in finding.names)
        ranked = list(dict.fromkeys([*leading, *(f.names[0] for f in self.column_findings)]))
        return typical_table(self.plan, self.log_ratio, ranked)

    def verdict(self) -> str:
        """The decision in plain words."""
        return self.test.verdict(self.level)
