"""A study as titled figures with a caption, for the screen and for an offline HTML file."""

from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from lstt_core.experiments.paper import stored_results
from lstt_core.experiments.plots import (
    acceptance_figure,
    legend_html,
    power_figure,
    pvalue_figure,
    search_figure,
)
from lstt_core.experiments.run import StudyRun
from lstt_core.experiments.samplers import SAME, ScenarioSampler
from lstt_core.experiments.study import CONTENDERS, PVALUE_LEVELS
from lstt_core.experiments.wording import percent
from lstt_core.plots.offline import render
from lstt_core.plots.style import CONFIG
from lstt_core.scenarios import SCENARIOS

BANDS = "The bands are 95% confidence intervals for each point."
# Near the top of the template. It tells a figure that we may replace from a user's own file.
MARK = b'content="lstt power"'


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    figure: go.Figure
    detail: str = ""


@dataclass(frozen=True)
class Sheet:
    """`legend` is our own HTML. Everything else is plain text."""

    panels: list[Panel]
    legend: str
    caption: str


def study_sheet(run: StudyRun) -> Sheet:
    study, table = run.study, run.table()
    sampler, level = study.sampler, study.levels[0]
    if study.levels == PVALUE_LEVELS:
        return _pvalue_sheet(table)
    if not isinstance(sampler, ScenarioSampler):
        rows = f"{sampler.table.m:,} and {sampler.table.n:,} rows"
        panel = Panel(sampler.name, acceptance_figure(table), rows)
        return Sheet([panel], legend_html(study.options, True), _acceptance_caption(level))

    scenario = SCENARIOS[sampler.scenario]
    dimension = f"dimension {sampler.dimension}"
    caption = (
        f"{BANDS} The dashed line is the significance level, {level:g}. When P = Q, a test should "
        "not reject more often than that."
    )
    if table["m"].nunique() == 1 < table["effect"].nunique():
        figure = power_figure(table, scenario.effect.label)
        panels = [Panel(scenario.title, figure, f"{_rows(table)}, {dimension}")]
    else:
        panels = []
        for effect, curves in table.groupby("effect"):
            if study.target_power is None:
                figure = power_figure(curves)
            else:
                figure = search_figure(curves, study.target_power, run.answers())
                caption = (
                    f"{BANDS} The dashed line is the target. If a sample size is clearly too "
                    "small, the search runs only a few trials there."
                )
            panels.append(Panel(scenario.title, figure, f"effect {effect:g}, {dimension}"))
    return Sheet(panels, legend_html(study.options), caption)


def paper_sheet() -> Sheet:
    panels = []
    for name, saved in stored_results().items():
        detail = "{:,} positive and {:,} negative rows".format(*saved.settings["group_sizes"])
        panels.append(
            Panel(name.replace("_", " ").capitalize(), acceptance_figure(saved.table), detail)
        )
    legend = legend_html(saved.settings["methods"], True)
    return Sheet(panels, legend, _acceptance_caption(saved.settings["levels"][0]))


def _acceptance_caption(level: float) -> str:
    return (
        "A solid curve that falls early belongs to a test that needs few rows. For P = Q, the two "
        "groups are mixed first, so nothing differs. A valid test then stays near the dashed line "
        f"at {percent(1 - level)}, or above it. {BANDS}"
    )


def _pvalue_sheet(table: pd.DataFrame) -> Sheet:
    cells = table.groupby(["truth", "m", "eta", "effect", "method"], sort=False, dropna=False)
    panels = []
    for (truth, _, _, effect, method), cell in cells:
        first = cell.iloc[0]
        parts = ["P = Q" if truth == SAME else "P ≠ Q", _rows(cell)]
        if effect > 0:
            parts.append(f"effect {effect:g}")
        if first["trials"]:
            parts.append(f"p ≤ {first['level']:g} in {first['rejection_rate']:.1%}")
        panels.append(Panel(CONTENDERS[method], pvalue_figure(cell), ", ".join(parts)))
    caption = (
        "When P = Q, every bar should be near the dashed line. About 19 of the 20 bars should end "
        "inside the grey band. The first bar counts the trials that reject at level 0.05."
    )
    return Sheet(panels, "", caption)


def _rows(table: pd.DataFrame) -> str:
    m, n = table["m"].iat[0], table["n"].iat[0]
    return f"{m:,} rows a side" if m == n else f"{m:,} and {n:,} rows"


def figure_html(title: str, sheet: Sheet, method: str) -> str:
    """`method` says how the results were made."""
    height = "280px" if len(sheet.panels) > 1 else "480px"
    charts = [
        panel.figure.to_html(CONFIG, include_plotlyjs=False, full_html=False, default_height=height)
        for panel in sheet.panels
    ]
    page = "experiments/figure_file.html"
    return render(page, title=title, sheet=sheet, charts=charts, method=method)
