"""Downloads: the result, its figures, and the stage as a deck."""

import json
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.base.spreadsheet import to_csv
from lstt_core.deck.data_file import write_data
from lstt_core.deck.example import example_deck
from lstt_core.deck.page import one_slide
from lstt_core.deck.stages import Stage
from lstt_core.permutation.result import RunResult
from lstt_core.plots.null import null_figure
from lstt_core.plots.ratio import ratio_figure, surface_figure
from lstt_core.plots.style import enlarged
from lstt_core.workbench.view import View
from pages.ui.common.component import mount
from pages.ui.common.text import show_error
from pages.ui.common.widgets import chart, download
from pages.ui.workbench.bench import Bench
from pages.ui.workbench.display import scene_of


@st.dialog("Export", on_dismiss="rerun")
def export(bench: Bench, view: View) -> None:
    run, settings, display = bench.live.run, bench.settings, view.display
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
    # A click sends its shuffle's number along, so it cannot overtake a number that was just typed.
    wanted = (st.session_state.get("figure-files") or {}).get("wanted") or {}
    shuffle = min(max(int(wanted.get("shuffle", 1)), 1), settings.shuffles)
    title = f"Shuffle {shuffle:,}: {name} = {run.null[shuffle - 1]:.3g}"
    figures = {
        "histogram": ("Null histogram", histogram),
        "estimate": (scene.observed.title, draw(scene.field())),
        f"shuffle-{shuffle}": (title, draw(scene.field(shuffle))),
    }
    if scene.truth:
        figures["truth"] = ("True ratio", draw(scene.field(function=scene.truth)))
    data: list[dict[str, Any]] = [
        {"key": key, "title": title, "figure": enlarged(figure).to_json()}
        for key, (title, figure) in figures.items()
    ]
    if scene.loss_table:
        data.append({"key": "cv", "title": "Cross-validation", "map": scene.loss_table})
    files = {"figures": data, "shuffle": shuffle, "most": settings.shuffles, "wanted": wanted}
    mount(
        "workbench/export", "cv_map", key="figure-files", data=files, on_wanted_change=lambda: None
    )
    _offer_decks(Stage(bench.rows, view), bench)


def _offer_decks(stage: Stage, bench: Bench) -> None:
    st.markdown("**For a talk or a course page**")
    download("Stage as HTML", lambda: one_slide(stage, bench.live.run), "lstt-slide.html")
    st.caption("One slide that plays offline. It holds the points that are shown.")
    if stage.is_private:
        download("Data for a deck", lambda: write_data(stage.rows, stage.view), "lstt-stage.json")
        st.caption(
            "Write this file's name on a line of your talk, and it becomes a stage. The file holds "
            "every row of the compared columns, and no other column. The deck will hold these "
            "rows too, so anyone who gets the deck can read them."
        )
    download("Example talk", example_deck, "lstt-talk.html")
    st.caption(
        "A whole talk on the method, in one file. The first download takes some seconds. To change "
        "it or write your own, run `lstt deck --example talk.md`."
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
