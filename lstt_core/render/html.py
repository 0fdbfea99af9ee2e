"""A report as HTML: a page that opens offline, its parts for the screen, and a notebook's card."""

import math
from collections.abc import Callable
from typing import Any

from lstt_core.base.notes import DOUBTS, kind_of
from lstt_core.plots.marks import Chart
from lstt_core.plots.offline import TEMPLATES, render
from lstt_core.plots.paint_plotly import to_figure
from lstt_core.plots.paint_svg import Svg
from lstt_core.report.model import Cards, Fold, Picture, Report, Table

FOLDER = "render/templates"
CARD_CHARTS, CARD_ROWS = 3, 12

TEMPLATES.tests.update(doubt=lambda note: kind_of(note) in DOUBTS)
# On a root scale, the small sizes that most real differences have get room.
TEMPLATES.filters.update(along=lambda size: round(100 * math.sqrt(min(size, 1.0)), 2))


def to_page(report: Report) -> str:
    figures: dict[str, Any] = {}

    def plot(chart: Callable[[], Chart], key: str = "") -> tuple[str, int | None]:
        """Keeps the figure for the page's script, and gives its id and its height."""
        key = key or f"finding-{sum(name.startswith('finding') for name in figures)}"
        figures[key] = figure = to_figure(chart())
        return key, figure.layout.height

    return render(f"{FOLDER}/report.html", report=report, plot=plot, figures=figures)


def part(name: str, *arguments: Any) -> str:
    """One macro of the page, with every user's word escaped."""
    return str(getattr(TEMPLATES.get_template(f"{FOLDER}/parts.html").module, name)(*arguments))


def to_card(report: Report) -> str:
    """The verdict with the first charts, and the first table that is not folded away."""
    sketches, tables = [], []
    for block in (block for section in report.sections for block in section.blocks):
        if isinstance(block, Picture):
            sketches.append((block.title, block.caption, Svg(block.chart(), 520, 190)))
        elif isinstance(block, Cards):
            sketches += [
                (card.title, f"{card.sentence}; p = {card.pvalue}", Svg(card.chart(), 260, 150))
                for card in block.cards[:CARD_CHARTS]
                if card.chart
            ]
        shown = block.blocks if isinstance(block, Fold) and block.is_open else [block]
        tables += [table for table in shown if isinstance(table, Table)]
    values = {"sketches": sketches, "tables": tables[:1], "most": CARD_ROWS}
    return render(f"{FOLDER}/card.html", report=report, **values)
