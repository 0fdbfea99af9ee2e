"""A study's figures as one HTML file that opens offline."""

from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from lstt_core.experiments.panels import Sheet
from lstt_core.plots.style import CONFIG

TEMPLATE = Path(__file__).with_suffix(".html")
# Near the top of the template. It tells a figure that we may replace from a user's own file.
MARK = b'content="lstt power"'


def figure_html(title: str, sheet: Sheet, method: str) -> str:
    """`method` says how the results were made."""
    height = "280px" if len(sheet.panels) > 1 else "480px"
    charts = [
        panel.figure.to_html(CONFIG, include_plotlyjs=False, full_html=False, default_height=height)
        for panel in sheet.panels
    ]
    template = jinja2.Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True)
    return template.render(
        title=title, sheet=sheet, charts=charts, method=method, plotly=get_plotlyjs()
    )


def may_replace(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            start = stream.read(1000)
    except FileNotFoundError:
        return True
    except OSError:
        return False
    return not start or MARK in start
