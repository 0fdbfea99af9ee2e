"""Small tables for the comparison's tests."""

import numpy as np
import pandas as pd

from lstt_core import compare
from lstt_core.plots.paint_plotly import to_figure
from lstt_core.report.charts import finding_chart

HOSTILE = ["<script>x</script>", "**a**", "![i](u)", "=1+1"]


def measurements(seed, rows=60):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {"height": rng.normal(170, 8, rows).round(1), "weight": rng.normal(70, 9, rows).round(1)}
    )


def hostile(seed, shift):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.normal(shift, 1, 30) for name in HOSTILE[1:]})
    frame[HOSTILE[0]] = rng.choice(["</script><b>%{x}", "=2+2"], 30, p=[0.9, 0.1][:: 1 - shift])
    return frame


def quick(*tables, **keywords):
    return compare(*tables, **{"n_resamples": 199, "rng": 1, **keywords})


def flagged(result):
    return list(result.columns.index[result.columns["differs"]])


def notes(result):
    return "\n".join(result.notes)


def python_code(result):
    return result._report().code


def figure_of(result, finding):
    return to_figure(finding_chart(finding, result.names, result.shuffling.noun))
