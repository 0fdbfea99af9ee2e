"""HTML that opens offline. Templates are named by their path in the package."""

import json
from typing import Any

import jinja2
from plotly.offline import get_plotlyjs

from lstt_core.plots.marks import ACCENT, P_COLOR, Q_COLOR
from lstt_core.plots.style import CONFIG
from lstt_core.version import __version__

# A page extends "plots/offline.html". Every value is escaped, unless the template says `safe`.
TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("lstt_core", "."),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.globals.update(
    colors={"a": P_COLOR, "b": Q_COLOR, "accent": ACCENT},
    plotly_config=CONFIG,
    plotly_script=get_plotlyjs,
    version=__version__,
)
TEMPLATES.filters.update(plain=lambda figure: json.loads(figure.to_json()))


def render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(values)
