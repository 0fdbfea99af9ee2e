"""Downloads: the result, its figures, and the animation as one file."""

import json
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.base.spreadsheet import to_csv
from lstt_core.permutation.result import RunResult
from lstt_core.plots.null import null_figure
from lstt_core.plots.playback.script import PlayerOptions, slide
from lstt_core.plots.ratio import ratio_figure, surface_figure
from lstt_core.plots.style import enlarged
from lstt_core.workbench.view import Display
from pages.ui.common.component import mount
from pages.ui.common.text import show_error
from pages.ui.common.widgets import chart, download
from pages.ui.workbench.bench import Bench
from pages.ui.workbench.display import scene_of


@st.dialog("Export", on_dismiss="rerun")
def export(bench: Bench, display: Display) -> None:
    run, settings = bench.live.run, bench.settings
    name = run.statistic.statistic_name
    try:
        result = _finish(bench)
    except InputError as error:
        show_error(error)
        return

    st.markdown("**The result**")
    record = result.to_dict() | {"level": settings.level, "notes": [*bench.notes, *result.notes]}
    null = pd.DataFrame(
        {"shuffle": range(1, settings.shuffles + 1), "value": result.null_distribution}
    )
    with st.container(horizontal=True):
        download(
            "Result as JSON", json.dumps(record, indent=2, allow_nan=False), "lstt-result.json"
        )
        download("Null values as CSV", to_csv(null), "lstt-null.csv")

    st.markdown("**Figures for slides**")
    histogram = null_figure(
        result.null_distribution, result.statistic, settings.level, name, display.histogram
    )
    # This chart also loads Plotly, with which the browser makes the files.
    chart(go.Figure(histogram).update_layout(showlegend=False), "export-preview", height=190)
    scene, draw = scene_of(bench, display), surface_figure if display.three_d else ratio_figure
    shuffle = st.number_input("Shuffle to draw", 1, settings.shuffles, width=160)
    title = f"Shuffle {shuffle:,}: {name} = {run.null[shuffle - 1]:.3g}"
    figures = {
        "histogram": ("Null histogram", histogram),
        "estimate": (scene.observed.title, draw(scene.field())),
        "shuffle": (title, draw(scene.field(shuffle))),
    }
    if scene.truth:
        figures["truth"] = ("True ratio", draw(scene.field(function=scene.truth)))
    data: list[dict[str, Any]] = [
        {"key": key, "title": title, "figure": enlarged(figure).to_json()}
        for key, (title, figure) in figures.items()
    ]
    if scene.loss_table:
        data.append({"key": "cv", "title": "Cross-validation", "map": scene.loss_table})
    mount("workbench/export", "cv_map", key="figure-files", data={"figures": data})

    st.markdown("**The animation**")
    options = PlayerOptions(settings.shuffles, settings.level, notes=bench.notes)
    download(
        "Animation as HTML",
        lambda: slide(scene, options, display.three_d, display.histogram),
        "lstt-slide.html",
    )
    st.caption(
        "One file that plays offline, with the keys of talk mode. It holds the points shown."
    )


def _finish(bench: Bench) -> RunResult:
    """An export is never provisional: it waits for all the shuffles."""
    run, total, bar = bench.live.run, bench.settings.shuffles, st.empty()
    while (done := run.done) < total:
        wait = f", about {run.seconds_left(total):,.0f} s to go" if done else ""
        bar.progress(done / total, f"Finishing the shuffles{wait}")
        bench.live.work(0.3, total)
    bar.empty()
    return run.result(total)
