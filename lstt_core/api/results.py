"""What the tests on arrays return. What draws them is imported when they are first shown."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from lstt_core.base.checks import check_level
from lstt_core.permutation.result import RunResult
from lstt_core.phrasebook.verdict import full_verdict
from lstt_core.ratio.density_ratio import FittedRatio
from lstt_core.stats.classic import ClassicResult
from lstt_core.stats.methods import METHODS

if TYPE_CHECKING:
    from lstt_core.report.model import Report


class Shown:
    """Shows its report as a card in a notebook."""

    def _report(self) -> "Report":
        raise NotImplementedError

    def _repr_html_(self) -> str:
        from lstt_core.render.html import to_card

        return to_card(self._report())


class DensityRatio(FittedRatio, Shown):
    """An estimate of p/q. Call it on points in the original units."""

    def plot(self) -> Any:
        """The surface with both samples on it, or for one column the curve, as a Plotly figure."""
        from lstt_core.plots.ratio import ratio_figure
        from lstt_core.report.arrays import field_of

        return ratio_figure(field_of(self)).update_layout(paper_bgcolor="white")

    def _report(self) -> "Report":
        from lstt_core.report.arrays import ratio_report

        return ratio_report(self)


class TwoSampleResult(RunResult, Shown):
    """The outcome of a permutation test of P = Q."""

    def verdict(self, level: float = 0.05, figures: bool = True) -> str:
        """The decision in plain words, and under a study design what was shuffled."""
        return full_verdict(self, check_level(level), figures)

    def plot(self, level: float = 0.05) -> Any:
        """The null distribution with the observed value and the threshold, as a Plotly figure."""
        from lstt_core.plots.null import null_figure

        name = METHODS[self.method].statistic_name
        figure = null_figure(self.null_distribution, self.statistic, check_level(level), name)
        return figure.update_layout(paper_bgcolor="white")

    def _report(self) -> "Report":
        from lstt_core.report.arrays import run_report

        return run_report(self)


@dataclass(frozen=True, eq=False, repr=False)
class LsttResult(ClassicResult, TwoSampleResult):
    """The classic test's result. `ratio` is q/p under that direction, and p/q otherwise."""

    ratio: DensityRatio


def public(result: RunResult) -> TwoSampleResult:
    if isinstance(result, ClassicResult):
        return LsttResult(**vars(replace(result, ratio=DensityRatio(**vars(result.ratio)))))
    return TwoSampleResult(**vars(result))
