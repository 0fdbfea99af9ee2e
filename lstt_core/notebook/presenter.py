"""What each public object shows. `base/display.py` leads here."""

from collections.abc import Sequence
from functools import singledispatch

import plotly.graph_objects as go

from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name
from lstt_core.base.notes import DOUBTS, kind_of
from lstt_core.base.wording import count, printable
from lstt_core.comparison.outcome import Outcome
from lstt_core.comparison.report.plots.figures import finding_figure, map_figure
from lstt_core.comparison.report.story import Story
from lstt_core.groups.outcome import GroupsOutcome
from lstt_core.groups.plots import groups_figure
from lstt_core.groups.story import GroupsStory
from lstt_core.notebook.group_sketch import group_sketch
from lstt_core.notebook.sketches import Sketch, column_sketch, null_sketch, ratio_sketch
from lstt_core.permutation.result import TwoSampleResult
from lstt_core.phrasebook.verdict import format_pvalue
from lstt_core.plots.field import Field, ratio_field
from lstt_core.plots.null import null_figure
from lstt_core.plots.offline import render
from lstt_core.plots.plane import Plane, column_plane, principal_plane
from lstt_core.plots.ratio import ratio_figure
from lstt_core.plots.scale import Scale
from lstt_core.plots.style import escape
from lstt_core.ratio.density_ratio import DensityRatio
from lstt_core.reading.read import Table
from lstt_core.samples.samples import Samples
from lstt_core.stats.methods import METHODS
from lstt_core.tables.summary import how_read, size
from lstt_core.tables.survey import COLUMN_HEADS, column_row, survey

LEVEL = 0.05
PICTURED_COLUMNS = 3
LISTED_COLUMNS = 12


def card(
    title: str,
    lines: Sequence[str],
    *,
    marked: bool = False,
    cautions: Sequence[str] = (),
    sketches: Sequence[Sketch] = (),
    names: Sequence[str] = (),
    table: Sequence[Sequence[str]] = (),
    footer: str = "",
    notes: Sequence[str] = (),
) -> str:
    """All text is plain. `names` label the two samples' colours, and `table` starts with a head."""
    return render("notebook/card.html", **locals())


@singledispatch
def to_html(shown: object) -> str:
    raise NotImplementedError(type(shown))


@to_html.register
def _(result: TwoSampleResult) -> str:
    test, (m, n) = METHODS[result.method], result.sizes
    doubts = [note for note in result.notes if kind_of(note) in DOUBTS]
    return card(
        f"{test.title}: p = {format_pvalue(result.pvalue, LEVEL)}",
        [result.verdict(LEVEL)],
        marked=result.differs(LEVEL),
        cautions=doubts,
        sketches=[null_sketch(result.null_distribution, result.statistic, test.statistic_name)],
        footer=f"{m:,} and {n:,} rows, {count(len(result.columns), 'column')}, seed {result.seed}.",
        notes=[note for note in result.notes if note not in doubts],
    )


@to_html.register
def _(ratio: DensityRatio) -> str:
    rows, name = ratio._shown, "q/p" if ratio._reverse else "p/q"
    top, bottom = "yx" if ratio._reverse else "xy"
    caption = (
        f"Above 1, the fit finds values more common in {top}."
        if rows.d == 1
        else "Orange where the fit finds x more common, and blue where y."
    )
    caption += f" It is least sure where {bottom} has few rows."
    if rows.d > 2:
        caption += " " + _plane(rows).description.replace("The test", "The ratio")
    tuning = f"σ = {ratio.sigma:.3g}, λ = {ratio.lam:.3g}, {count(len(ratio.centers), 'centre')}"
    return card(
        f"Density ratio {name}"
        + (f", relative with β = {ratio.relative:g}" if ratio.relative else ""),
        [f"The Pearson divergence is estimated at {ratio.divergence:.3g}."],
        sketches=[ratio_sketch(_field(ratio), caption)],
        names=("x, from P", "y, from Q"),
        footer=f"{tuning}, seed {ratio.seed}.",
        notes=ratio.notes,
    )


@to_html.register
def _(table: Table) -> str:
    columns, more = survey(table, LISTED_COLUMNS), table.frame.shape[1] - LISTED_COLUMNS
    return card(
        f"{printable(table.name or 'A table')}: {size(table)}",
        [f"Read as {how_read(table)}.", *table.notes],
        table=[COLUMN_HEADS, *map(column_row, columns)],
        footer=(f"And {count(more, 'more column')}. " if more > 0 else "")
        + "The rows are in .frame.",
        notes=[note for column in columns for note in column.notes],
    )


@to_html.register
def _(result: Outcome) -> str:
    story = Story(result)
    figures = f"Columns that differ: {story.column_tally}. Size, from 0 to 1: {story.size.estimate}"
    sketches = [
        column_sketch(found.variables[0], f"{story.words(found)}; p = {story.pvalue(found)}")
        for found in result.column_findings[:PICTURED_COLUMNS]
    ]
    return card(
        story.headline,
        [" ".join(story.summary), f"{figures} ({story.size.remark})."],
        marked=result.differs,
        cautions=[*filter(None, [story.separation]), *story.cautions],
        sketches=sketches,
        names=[
            f"{label}, {rows:,} rows"
            for label, rows in zip(story.labels, result.test.sizes, strict=True)
        ],
        notes=[note for _, note in story.notes],
    )


@to_html.register
def _(result: GroupsOutcome) -> str:
    story = GroupsStory(result)
    listed = story.marked[:LISTED_COLUMNS]
    more = len(story.marked) - len(listed)
    return card(
        story.headline,
        [" ".join(story.summary)],
        marked=result.differs,
        cautions=story.cautions,
        sketches=[group_sketch(story)],
        table=[story.heads, *map(story.cells, listed)] if listed else (),
        footer=(f"And {more:,} more, in .comparisons. " if more else "") + f"{story.about}.",
        notes=story.notes,
    )


def plot_groups(result: GroupsOutcome) -> go.Figure:
    return on_paper(groups_figure(result))


def plot_result(result: TwoSampleResult, level: float) -> go.Figure:
    name = METHODS[result.method].statistic_name
    return on_paper(null_figure(result.null_distribution, result.statistic, level, name))


def plot_ratio(ratio: DensityRatio) -> go.Figure:
    return on_paper(ratio_figure(_field(ratio)))


def plot_column(result: Outcome, name: str) -> go.Figure:
    findings = result.column_findings
    found = findings[find_name(name, [finding.names[0] for finding in findings])]
    figure = finding_figure(found, Story(result).names)
    # Outside the report, no card stands around it to give the name and the key.
    title = {"text": escape(printable(found.names[0])), "x": 0.01}
    return on_paper(figure).update_layout(title=title, showlegend=True, margin={"t": 80})


def plot_map(result: Outcome) -> go.Figure:
    if result.surface is None:
        raise InputError("There is no map, because the tables have too few rows for a ratio.")
    return on_paper(map_figure(result.surface, Story(result).names))


def on_paper(figure: go.Figure) -> go.Figure:
    """Plotly's text is dark in any notebook, so a dark theme must not show through."""
    return figure.update_layout(paper_bgcolor="white")


def _field(ratio: DensityRatio) -> Field:
    scale = Scale(reverse=ratio._reverse)
    return ratio_field(ratio, ratio._shown, _plane(ratio._shown), scale=scale)


def _plane(rows: Samples) -> Plane:
    return principal_plane(rows) if rows.d > 2 else column_plane(rows)
