"""The reports on a test of two arrays, and on a fitted ratio."""

from functools import partial

import numpy as np

from lstt_core.base.wording import count, printable
from lstt_core.permutation.result import RunResult
from lstt_core.phrasebook.verdict import format_pvalue, full_verdict
from lstt_core.plots.field import Field, ratio_field
from lstt_core.plots.marks import ACCENT, Axis, Chart, Mark, number_ticks
from lstt_core.plots.null import null_chart
from lstt_core.plots.plane import Plane, column_plane, principal_plane, some_rows
from lstt_core.plots.scale import Scale
from lstt_core.ratio.density_ratio import FittedRatio
from lstt_core.report.model import Picture, Report, Section, sort_notes
from lstt_core.stats.methods import METHODS

MOST_DOTS = 200


def run_report(result: RunResult, level: float = 0.05) -> Report:
    test, (m, n), (doubts, notes) = METHODS[result.method], result.sizes, sort_notes(result.notes)
    null = result.null_distribution, result.statistic, level, test.statistic_name
    caption = f"{result.n_extreme:,} of {result.n_resamples:,} shuffles reached the observed value."
    picture = Picture("What chance alone gives", partial(null_chart, *null), caption=caption)
    return Report(
        headline=f"{test.title}: p = {format_pvalue(result.pvalue, level)}",
        opening=full_verdict(result, level),
        differs=result.differs(level),
        doubts=doubts,
        sections=[Section("null", "", "", [picture])],
        about=f"{m:,} and {n:,} rows, {count(len(result.columns), 'column')}, seed {result.seed}",
        notes=notes,
    )


def ratio_report(ratio: FittedRatio) -> Report:
    name, (top, bottom) = ("q/p", "yx") if ratio._reverse else ("p/q", "xy")
    caption = "Orange where the fit finds x more common, and blue where y."
    if ratio._shown.d == 1:
        caption = f"Above 1, the fit finds values more common in {top}."
    caption += f" It is least sure where {bottom} has few rows."
    if ratio._shown.d > 2:
        caption += " " + _plane(ratio).description.replace("The test", "The ratio")
    picture = Picture("The ratio", lambda: _field_chart(field_of(ratio)), caption=caption)
    tuning = f"σ = {ratio.sigma:.3g}, λ = {ratio.lam:.3g}, {count(len(ratio.centers), 'centre')}"
    return Report(
        headline=f"Density ratio {name}"
        + f", relative with β = {ratio.relative:g}" * bool(ratio.relative),
        opening=f"The Pearson divergence is estimated at {ratio.divergence:.3g}.",
        sides=[("x", "from P"), ("y", "from Q")],
        sections=[Section("ratio", "", "", [picture])],
        about=f"{tuning}, seed {ratio.seed}",
        notes=ratio.notes,
    )


def field_of(ratio: FittedRatio) -> Field:
    scale = Scale(reverse=ratio._reverse)
    return ratio_field(ratio, ratio._shown, _plane(ratio), scale=scale).readable()


def _plane(ratio: FittedRatio) -> Plane:
    return (principal_plane if ratio._shown.d > 2 else column_plane)(ratio._shown)


def _field_chart(field: Field) -> Chart:
    """The surface under the rows, or for one column the curve above them."""

    def axis(ends: tuple[float, float], title: str) -> Axis:
        return Axis(ends, number_ticks(*ends, "{:.4g}".format), printable(title, 30))

    low, high = np.transpose(field.extent)
    sides = [rows[some_rows(len(rows), MOST_DOTS)] for rows in field.sides]
    sides = [rows[((rows >= low) & (rows <= high)).all(axis=1)].T for rows in sides]
    across, *up = map(axis, field.extent, field.labels)
    if up:
        dots = [Mark("dots", x, y, side) for side, (x, y) in enumerate(sides)]
        return Chart(dots, across, up[0], height=280, surface=field)
    floor, top = min(float(np.nanmin(field.seen)), 0.0), max(float(np.nanmax(field.seen)), 2.0)
    marks = [
        Mark("line", across.range, [1, 1]),
        Mark("line", field.axes[0], field.seen, color=ACCENT, size=2.5),
        *(
            Mark("dots", x, floor - 0.07 * (side + 1) * top, side)
            for side, (x,) in enumerate(sides)
        ),
    ]
    return Chart(marks, across, axis((floor - 0.2 * top, top), "ratio"))
