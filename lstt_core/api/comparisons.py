"""What `compare` returns."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lstt_core.api.results import Shown, public
from lstt_core.base.arrays import BoolArray
from lstt_core.base.checks import whole_number
from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.base.matching import find_name
from lstt_core.base.wording import printable
from lstt_core.findings.size.rows import weight_table
from lstt_core.findings.two_tables import Outcome
from lstt_core.phrasebook import size
from lstt_core.plots.marks import Chart
from lstt_core.render.record import comparison_record
from lstt_core.render.spreadsheets import summary_csv
from lstt_core.render.terminal import to_text
from lstt_core.report.charts import finding_chart, map_chart
from lstt_core.report.model import Report
from lstt_core.report.two_tables import Story

FINDING = {"pvalue": float, "differs": bool, "change": "str", "description": "str"}


class Reported(Shown):
    def to_html(self) -> str:
        """The report: one page that needs no other file and no network. Save it as UTF-8."""
        # Imported here, so that a comparison without a report does not wait for Plotly.
        from lstt_core.render.html import to_page

        return to_page(self._report())

    def __str__(self) -> str:
        return to_text(self._report())


class Comparison(Outcome, Reported):
    """Whether two tables differ, in which columns, in which rows, and by how much.

    `test` is the joint test's own result. With fewer than 10 rows in a table, `effect`, `weights`
    and `typical_rows` are None.
    """

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        return cls(**vars(replace(outcome, test=public(outcome.test))))

    @property
    def notes(self) -> tuple[str, ...]:
        return Story(self).notes()

    def verdict(self) -> str:
        """The decision in plain words."""
        return Story(self).verdict()

    @cached_property
    def columns(self) -> pd.DataFrame:
        """One row for each compared column, the strongest evidence first. p is adjusted.

        `difference` is `mean_b` less `mean_a`, with the 95% interval from `low` to `high`. For a
        category these are shares of its `level`, from 0 to 1. Dates are in days.
        """
        kinds = {"name": "str", **FINDING, "distance": float}
        kinds |= dict.fromkeys(("mean_a", "mean_b", "difference", "low", "high"), float)
        kinds["level"] = "str"
        if self.shuffling.crude:
            kinds |= dict.fromkeys(("crude", "crude_low", "crude_high"), float)
        return self._frame("columns", kinds).set_index("name").rename_axis("column")

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """As `columns`, for changes in the rank correlation of two columns."""
        found = self.pair_findings
        index = pd.MultiIndex.from_tuples([f.names for f in found], names=["first", "second"])
        a, b = np.reshape([f.pair.correlations for f in found if f.pair], (-1, 2)).T
        return (
            self._frame("pairs", FINDING).set_axis(index).assign(correlation_a=a, correlation_b=b)
        )

    @cached_property
    def regions(self) -> pd.DataFrame:
        """Up to three rules whose rows are commoner in one table, the strongest first. p is
        adjusted for the search. Under `within`, the shares are those inside the strata."""
        table = self._frame("regions", {"rule": "str", "pvalue": float, "differs": bool})
        a, b = np.reshape([one.shares for one in self.found_regions], (-1, 2)).T
        return pd.concat([table[["rule"]].assign(share_a=a, share_b=b), table.iloc[:, 1:]], axis=1)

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
        return size.by_column(self.balance)

    def summary_csv(self) -> bytes:
        """The summary for a spreadsheet, with a line for each level."""
        return summary_csv(self.balance, Story(self).names)

    def plot_column(self, name: str) -> Any:
        """That column in both tables, as a Plotly figure."""
        found = self.column_findings[find_name(name, self.columns.index)]
        chart = finding_chart(found, Story(self).names, self.shuffling.noun)
        return figure(chart, printable(found.names[0]))

    def plot_differences(self) -> Any:
        """The forest plot of the leading columns' differences, as a Plotly figure."""
        return figure(Story(self).forest().chart())

    def plot_map(self) -> Any:
        """The ratio on the leading columns, with both tables' rows, as a Plotly figure."""
        if self.surface is None:
            raise InputError("There is no map, because the tables have too few rows for a ratio.")
        return figure(map_chart(self.surface, Story(self).names))

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON, with every resolved setting."""
        return comparison_record(self)

    def _frame(self, key: str, kinds: dict[str, Any]) -> pd.DataFrame:
        rows = [row | {"change": ", ".join(row.get("change", ()))} for row in self.to_dict()[key]]
        return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)

    def _report(self) -> Report:
        return Story(self).report()

    def __repr__(self) -> str:
        effect = "None" if self.effect is None else f"{self.effect.size:.3g}"
        return (
            f"Comparison(method={self.test.method!r}, pvalue={self.pvalue:.4g}, effect={effect}, "
            f"{self.columns['differs'].sum()} of {len(self.columns)} columns differ, "
            f"seed={self.seed})"
        )


def figure(chart: Chart, title: str = "") -> Any:
    from lstt_core.plots.paint_plotly import on_paper

    return on_paper(chart, title)
