"""What `compare` returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.arrays import FloatArray
from lstt_core.comparison.effect.rows import typical_table, weight_table
from lstt_core.comparison.effect.size import Effect
from lstt_core.comparison.effect.surface import Surface
from lstt_core.comparison.search.findings import Finding
from lstt_core.permutation.result import TwoSampleResult
from lstt_core.tables.plan import ColumnPlan


@dataclass(frozen=True, eq=False, repr=False)
class Details:
    """What the screen and the report draw from. Not public."""

    plan: ColumnPlan
    findings: tuple[Finding, ...]  # columns and pairs in one ranking
    surface: Surface | None
    log_ratio: FloatArray | None  # (m + n,), out of fold

    @property
    def columns(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.pair is None]

    @property
    def pairs(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.pair is not None]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Whether two tables differ, in which columns, in which rows, and by how much.

    `test` is the joint test's own result. With fewer than 10 rows in a table, `effect`, `weights`
    and `typical_rows` are None.
    """

    test: TwoSampleResult
    level: float
    effect: Effect | None
    notes: tuple[str, ...]
    details: Details

    @property
    def pvalue(self) -> float:
        return self.test.pvalue

    @property
    def seed(self) -> int:
        return self.test.seed

    @property
    def differs(self) -> bool:
        """Whether p ≤ level. False does not mean that the tables are the same."""
        return self.pvalue <= self.level

    @property
    def names(self) -> tuple[str, str]:
        return self.details.plan.tables.names

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords of `compare` that repeat this run."""
        return {
            "method": self.test.method,
            "level": self.level,
            "n_resamples": self.test.n_resamples,
            "rng": self.seed,
            **self.details.plan.settings,
            **self.test.to_dict()["settings"],
        }

    @cached_property
    def columns(self) -> pd.DataFrame:
        """One row for each compared column, the strongest evidence first. p is adjusted."""
        found = self.details.columns
        index = pd.Index([finding.names[0] for finding in found], name="column")
        return _table(found, index).assign(distance=[finding.distance for finding in found])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """As `columns`, for changes in the rank correlation of two columns."""
        found = self.details.pairs
        index = pd.MultiIndex.from_tuples([f.names for f in found], names=["first", "second"])
        both = np.reshape([f.pair.correlations for f in found if f.pair], (-1, 2))
        return _table(found, index).assign(correlation_a=both[:, 0], correlation_b=both[:, 1])

    @cached_property
    def weights(self) -> pd.DataFrame | None:
        """Each row's out-of-fold `ratio` of A's density to B's, and the `weight` that makes its
        table resemble the other. Both are clipped at 0 and 50."""
        log_ratio = self.details.log_ratio
        return None if log_ratio is None else weight_table(self.details.plan, log_ratio)

    @cached_property
    def typical_rows(self) -> pd.DataFrame | None:
        """Up to five rows of each table, indexed by table, row and ratio."""
        if self.details.log_ratio is None:
            return None
        leading = (
            name for finding in self.details.findings if finding.differs for name in finding.names
        )
        ranked = list(dict.fromkeys([*leading, *self.columns.index]))
        return typical_table(self.details.plan, self.details.log_ratio, ranked)

    def verdict(self) -> str:
        """The decision in plain words."""
        return self.test.verdict(self.level)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON, with every resolved setting."""
        from lstt_core.comparison.report.record import to_record

        return to_record(self)

    def to_html(self) -> str:
        """The report: one page that needs no other file and no network. Save it as UTF-8."""
        # Imported here, so that a comparison without a report does not wait for Plotly.
        from lstt_core.comparison.report.page import render_report

        return render_report(self)

    def __str__(self) -> str:
        from lstt_core.comparison.report.text import to_text

        return to_text(self)

    def __repr__(self) -> str:
        effect = "None" if self.effect is None else f"{self.effect.size:.3g}"
        return (
            f"Comparison(method={self.test.method!r}, pvalue={self.pvalue:.4g}, effect={effect}, "
            f"{self.columns['differs'].sum()} of {len(self.columns)} columns differ, "
            f"seed={self.seed})"
        )


def _table(findings: list[Finding], index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "pvalue": np.array([finding.pvalue for finding in findings], dtype=float),
            "differs": np.array([finding.differs for finding in findings], dtype=bool),
            "change": pd.array([", ".join(f.change.aspects) for f in findings], dtype="str"),
            "description": pd.array([finding.change.words for finding in findings], dtype="str"),
        },
        index=index,
    )
