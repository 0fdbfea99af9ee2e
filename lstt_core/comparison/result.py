"""What `compare` returns."""

from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.arrays import BoolArray
from lstt_core.base.checks import whole_number
from lstt_core.base.display import Displayed
from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.comparison.effect.rows import weight_table
from lstt_core.comparison.effect.summary import by_column, summary_csv
from lstt_core.comparison.outcome import Outcome
from lstt_core.comparison.report.record import to_record
from lstt_core.comparison.report.text import to_text
from lstt_core.comparison.search.findings import Finding
from lstt_core.phrasebook.formats import short_names


class Comparison(Outcome, Displayed):
    """Whether two tables differ, in which columns, in which rows, and by how much.

    `test` is the joint test's own result. With fewer than 10 rows in a table, `effect`, `weights`
    and `typical_rows` are None.
    """

    @cached_property
    def columns(self) -> pd.DataFrame:
        """One row for each compared column, the strongest evidence first. p is adjusted."""
        found = self.column_findings
        index = pd.Index([finding.names[0] for finding in found], name="column")
        return _table(found, index).assign(distance=[finding.distance for finding in found])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """As `columns`, for changes in the rank correlation of two columns."""
        found = self.pair_findings
        index = pd.MultiIndex.from_tuples([f.names for f in found], names=["first", "second"])
        both = np.reshape([f.pair.correlations for f in found if f.pair], (-1, 2))
        return _table(found, index).assign(correlation_a=both[:, 0], correlation_b=both[:, 1])

    @cached_property
    def regions(self) -> pd.DataFrame:
        """Up to three rules whose rows are commoner in one table, the strongest first. p is
        adjusted for the search. Under `within`, the shares are those inside the strata."""
        kinds = {
            "rule": "str",
            "share_a": float,
            "share_b": float,
            "pvalue": float,
            "differs": bool,
        }
        rows = [(one.rule, *one.shares, one.pvalue, one.differs) for one in self.found_regions]
        return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)

    def in_region(self, index: int) -> BoolArray:
        """Whether each row meets that rule of `regions`, A's rows first. A row that the design
        left out, such as one without a partner, meets none."""
        if not self.found_regions:
            raise InputError("No rule was found for these tables, so there is no region.")
        index = whole_number("The region's number", index, 0, len(self.found_regions) - 1)
        return self.plan.by_input_row(self.found_regions[index].rows.astype(float)) > 0

    @cached_property
    def weights(self) -> pd.DataFrame | None:
        """Each row's out-of-fold `ratio` of A's density to B's, and the `weight` that makes its
        table resemble the other. Both are clipped at 0 and 50."""
        if self.log_ratio is None or self.balance.weights is None:
            return None
        return weight_table(self.plan, self.log_ratio, self.balance.weights)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """By column: its values in `a` and `b`, and B's mean less A's in standard deviations, as
        `smd`, as `smd_weighted` with B weighted to resemble A, and as `smd_weighted_a`."""
        return by_column(self.balance)

    def summary_csv(self) -> bytes:
        """The summary for a spreadsheet, with a line for each level."""
        return summary_csv(self.balance, short_names(self.plan.tables))

    def plot_column(self, name: str) -> Any:
        """That column in both tables, as a Plotly figure."""
        return self._presenter.plot_column(self, name)

    def plot_map(self) -> Any:
        """The ratio on the leading columns, with both tables' rows, as a Plotly figure."""
        return self._presenter.plot_map(self)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON, with every resolved setting."""
        return to_record(self)

    def to_html(self) -> str:
        """The report: one page that needs no other file and no network. Save it as UTF-8."""
        # Imported here, so that a comparison without a report does not wait for Plotly.
        from lstt_core.comparison.report.page import render_report

        return render_report(self)

    def __str__(self) -> str:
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
