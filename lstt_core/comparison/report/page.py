"""The HTML report, and the parts of it that the screen shows too."""

import json
import math
from collections.abc import Sequence
from typing import Any

from lstt_core.base.snippets import script
from lstt_core.comparison.outcome import Outcome
from lstt_core.comparison.report.plots.figures import finding_figure, map_figure
from lstt_core.comparison.report.story import Story
from lstt_core.phrasebook import formats
from lstt_core.plots.offline import TEMPLATES, render

MOST_OPEN = 6
MOST_PICTURED = 60
FOLDER = "comparison/report/templates"

TEMPLATES.filters.update(
    share=formats.share,
    correlations=lambda pair: formats.two_correlations(*pair),
    thousands="{:,}".format,
    # On a root scale, the small sizes that most real differences have get room.
    along=lambda size: round(100 * math.sqrt(min(size, 1.0)), 2),
)


def render_report(result: Outcome, code: str | None = None) -> str:
    """`code` stands in for the lines that the result would write to reproduce itself."""
    story, surface = Story(result), result.surface
    leading = story.pictured(MOST_OPEN)
    further = story.cards[len(leading) : MOST_PICTURED]
    figures = {
        f"finding-{number}": finding_figure(card.pictured, story.names)
        for number, card in enumerate(leading + further)
    }
    if surface is not None:
        figures["map"] = map_figure(surface, story.names)
    return render(
        f"{FOLDER}/report.html",
        story=story,
        result=result,
        leading=leading,
        further=further,
        pairs=[finding for finding in story.ranking() if finding.pair],
        code=code or python_code(result),
        figures={name: json.loads(figure.to_json()) for name, figure in figures.items()},
    )


def render_part(name: str, *arguments: Any, file: str = "parts") -> str:
    """One macro of a template, with every user's word escaped."""
    return str(getattr(TEMPLATES.get_template(f"{FOLDER}/{file}.html").module, name)(*arguments))


def python_code(result: Outcome, reading: Sequence[str] = ()) -> str:
    """`reading` are lines that define `a` and `b`, for tables that came from no file."""
    origin = result.plan.tables.origin
    lines = origin.code() if origin else reading or ["# a and b are the two DataFrames."]
    return script(lines, "compare", "a, b", {"names": result.names, **result.settings}, "result")
