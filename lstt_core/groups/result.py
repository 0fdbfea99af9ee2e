"""What `compare_groups` returns."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lstt_core.base.display import Displayed
from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.base.wording import count, quoted
from lstt_core.comparison.job import Job
from lstt_core.comparison.result import Comparison
from lstt_core.groups.adjustment import FEWEST_RESAMPLES
from lstt_core.groups.outcome import GroupsOutcome
from lstt_core.groups.record import to_record, to_text
from lstt_core.groups.story import GroupsStory
from lstt_core.tables.plan import plan_columns

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class GroupComparison(GroupsOutcome, Displayed):
    """Whether any of many groups differ, which differ from which, and by how much."""

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """One row for each pair. p is adjusted, and `column` has the strongest evidence."""
        rows = [
            (
                *(one.first, one.second, one.pvalue, one.differs),
                one.effect.size if one.effect else np.nan,
                one.column,
                not one.obstacle,
            )
            for one in self.contrasts
        ]
        heads = ["first", "second", "pvalue", "differs", "effect", "column", "decided"]
        return pd.DataFrame(rows, columns=heads)

    def compare(self, first: object, second: object) -> Comparison:
        """The full comparison of two groups, under the same plan and seed. p is not adjusted."""
        pair = self.plan.find(first), self.plan.find(second)
        if short := self.plan.short.intersection(pair):
            raise InputError(
                f"{quoted(min(short))} has too few time stamps. Choose a longer period."
            )
        plan = plan_columns(self.plan.tables(*pair), **self.plan.settings)
        shuffles = min(self.n_resamples, FEWEST_RESAMPLES)
        result = Job(plan, self.method, shuffles, self.seed, **self.options).result(self.level)
        among = count(len(self.contrasts), "comparison")
        return replace(result, notes=(*result.notes, f"This p is not adjusted for the {among}."))

    def verdict(self) -> str:
        """The decision in plain words."""
        return " ".join(GroupsStory(self).summary)

    def plot(self) -> "Figure":
        """A map of the sizes, or each group's or period's size against the reference."""
        return self._presenter.plot_groups(self)

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON, with every resolved setting."""
        return to_record(self)

    def to_html(self) -> str:
        """The report: one page that needs no other file and no network. Save it as UTF-8."""
        from lstt_core.groups.report import render_report

        return render_report(self)

    def __str__(self) -> str:
        return to_text(self)

    def __repr__(self) -> str:
        marked = sum(contrast.differs for contrast in self.contrasts)
        return (
            f"GroupComparison(group={self.plan.group!r}, pvalue={self.pvalue:.4g}, "
            f"{marked} of {len(self.contrasts)} comparisons differ, seed={self.seed})"
        )
