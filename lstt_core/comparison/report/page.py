"""The HTML report, and the parts of it that the screen shows too."""

import json
import math
from functools import cache
from typing import Any

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from lstt_core.comparison import formats
from lstt_core.comparison.code import python_code
from lstt_core.comparison.report.plots.figures import finding_figure, map_figure
from lstt_core.comparison.report.story import INDEPENDENCE, SIZES, Story
from lstt_core.comparison.result import Comparison
from lstt_core.plots.style import ACCENT, CONFIG, P_COLOR, Q_COLOR
from lstt_core.version import __version__

MOST_OPEN = 12
MOST_PICTURED = 60


def render_report(result: Comparison, code: str | None = None) -> str:
    """`code` stands in for the lines that the result would write to reproduce itself."""
    story, surface = Story(result), result.details.surface
    leading = story.pictured(MOST_OPEN)
    others = [f for f in result.details.findings if f not in leading and (f.differs or not f.pair)]
    further = others[: MOST_PICTURED - len(leading)]
    figures = {
        f"finding-{number}": finding_figure(finding, story.names)
        for number, finding in enumerate(leading + further)
    }
    if surface is not None:
        figures["map"] = map_figure(surface, story.names)
    return (
        _environment()
        .get_template("report.html")
        .render(
            story=story,
            result=result,
            leading=leading,
            further=further,
            pairs=[finding for finding in story.ranking() if finding.pair],
            code=code or python_code(result),
            figures={name: _plain(figure) for name, figure in figures.items()},
            config=CONFIG,
            plotly=get_plotlyjs(),
            version=__version__,
        )
    )


def render_part(name: str, *arguments: Any) -> str:
    """One macro of `parts.html`, with every user's word escaped."""
    return str(getattr(_environment().get_template("parts.html").module, name)(*arguments))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lstt_core.comparison.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(
        colors={"a": P_COLOR, "b": Q_COLOR, "accent": ACCENT}, sizes=SIZES, caveat=INDEPENDENCE
    )
    environment.filters.update(
        share=formats.share,
        correlation=formats.correlation,
        thousands="{:,}".format,
        # On a root scale, the small sizes that most real differences have get room.
        along=lambda size: round(100 * math.sqrt(min(size, 1.0)), 2),
    )
    return environment


def _plain(figure: go.Figure) -> Any:
    return json.loads(figure.to_json())
