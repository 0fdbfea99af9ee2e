"""A study's figures as one HTML file that opens offline."""

from lstt_core.experiments.panels import Sheet
from lstt_core.plots.offline import render
from lstt_core.plots.style import CONFIG

# Near the top of the template. It tells a figure that we may replace from a user's own file.
MARK = b'content="lstt power"'


def figure_html(title: str, sheet: Sheet, method: str) -> str:
    """`method` says how the results were made."""
    height = "280px" if len(sheet.panels) > 1 else "480px"
    charts = [
        panel.figure.to_html(CONFIG, include_plotlyjs=False, full_html=False, default_height=height)
        for panel in sheet.panels
    ]
    page = "experiments/figure_file.html"
    return render(page, title=title, sheet=sheet, charts=charts, method=method)
