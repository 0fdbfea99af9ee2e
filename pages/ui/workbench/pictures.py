"""The workbench's pictures: the estimated ratio, the true one, and the cross-validation map."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.arrays import IntArray
from lstt_core.plots.cv import Cell, cv_figure
from lstt_core.plots.field import Ratio, ratio_field
from lstt_core.plots.plane import column_plane, principal_plane
from lstt_core.plots.ratio import ratio_figure, surface_figure
from lstt_core.plots.style import enlarged
from lstt_core.ratio.density_ratio import DensityRatio
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.workbench.sources import PAD_SIZE, Drawn, Generated
from lstt_core.workbench.view import Display
from pages.ui.common.chart import chart
from pages.ui.common.state import remember
from pages.ui.workbench import sketch
from pages.ui.workbench.bench import Bench

CV_TITLE = "Cross-validation"


@dataclass(frozen=True)
class Picture:
    """On screen it is the `contour` where there is one. The `figure` is built when asked for."""

    key: str
    title: str
    figure: Callable[[], go.Figure]
    caption: str = ""
    contour: dict[str, Any] | None = None


def heading_row(key: str) -> DeltaGenerator:
    return st.container(
        key=f"heading-{key}", horizontal=True, wrap=False, vertical_alignment="center", gap="small"
    )


def show(picture: Picture, heading: DeltaGenerator | None = None, large: bool = False) -> None:
    """`heading` is the place for the title, if the caller has made one beside its controls."""
    (heading or heading_row(picture.key)).markdown(f"**{picture.title}**", width="stretch")
    with st.container(key=f"picture-{picture.key}"):
        if picture.contour is not None:
            sketch.show_contour(picture.contour, picture.key, picture.title)
        else:
            figure = enlarged(picture.figure()) if large else picture.figure()
            chart(figure, f"{picture.key}-figure", height="stretch", alt=picture.title)
    st.caption(picture.caption)


def estimate(bench: Bench, display: Display, shuffle: int = 0, cell: Cell | None = None) -> Picture:
    """The observed samples and their ratio, or a shuffle's, or the ratio at another cell."""

    def make() -> Picture:
        run = bench.live.run
        order, ratio = run.order(shuffle), None
        title, words = "The samples", ["This test fits no single ratio; the classic test does."]
        if isinstance(run.statistic, ClassicStatistic):
            observed = not shuffle and cell is None
            ratio = run.statistic.observed_ratio if observed else run.statistic.ratio(order, cell)
            title, words = f"Estimated {_ratio_name(bench)}", [_tuning(bench, ratio)]
            if cell is not None:
                title = "Preview"
                words.append("Previews leave p alone.")
            elif not shuffle:
                words.append("The penalty pulls the estimate down, so 1 often shows as a bit less.")
        if shuffle:
            value = run.null[shuffle - 1]
            title = f"Shuffle {shuffle:,}: {run.statistic.statistic_name} = {value:.3g}"
            words.insert(0, "The same rows with their labels shuffled.")
        return _picture("estimate", title, words, bench, display, ratio, order if shuffle else None)

    return remember("estimate", (bench.identity, display, shuffle, cell), make)


def truth(bench: Bench, display: Display) -> Picture | None:
    source, model = bench.data.spec, bench.settings.model
    if not isinstance(source, Generated):
        return None
    title, relative = f"True {_ratio_name(bench)}", model.relative if model else 0.0

    def make() -> Picture:
        ratio = partial(source.true_ratio, relative=relative, reverse=_reversed(bench))
        words = ["Known only because the samples are generated."]
        if bench.samples.d > 1:
            words.append("Orange: P is denser. Blue: Q is denser. Blank: no data.")
        return _picture("truth", title, words, bench, display, ratio, None)

    return remember("truth", (source, display, title, relative), make)


def tuned_ratio(bench: Bench) -> DensityRatio | None:
    """The observed ratio, if cross-validation chose it."""
    statistic = bench.live.run.statistic
    if isinstance(statistic, ClassicStatistic) and statistic.observed_ratio.cv_scores is not None:
        return statistic.observed_ratio
    return None


def show_cv_map(bench: Bench, ratio: DensityRatio, on_preview: Callable[[], None]) -> None:
    def preview(cell: Cell) -> None:
        st.session_state["preview"] = (bench.identity, None if cell == ratio.cell else cell)
        on_preview()

    heading_row("cv").markdown(f"**{CV_TITLE}**")
    with st.container(key="picture-cv"):
        sketch.show_cv_map(ratio, _absolute(bench), previewed_cell(bench), preview)
    st.caption("The held-out loss; the lowest wins. Click another cell to preview its ratio.")


def previewed_cell(bench: Bench) -> Cell | None:
    identity, cell = st.session_state.get("preview", (None, None))
    return cell if identity == bench.identity else None


def end_preview() -> None:
    st.session_state.pop("preview", None)


def for_export(bench: Bench, display: Display, shuffle: int) -> list[Picture]:
    """The observed ratio first."""
    shown = [estimate(bench, display), truth(bench, display)]
    if shuffle:
        shown.append(replace(estimate(bench, display, shuffle), key="shuffle"))
    if (ratio := tuned_ratio(bench)) is not None:
        shown.append(Picture("cv", CV_TITLE, partial(cv_figure, ratio, _absolute(bench))))
    return [picture for picture in shown if picture]


def _picture(
    key: str,
    title: str,
    words: list[str],
    bench: Bench,
    display: Display,
    ratio: Ratio | None,
    order: IntArray | None,
) -> Picture:
    samples, reverse = bench.samples, _reversed(bench)
    plane = (
        principal_plane(samples) if display.axes is None else column_plane(samples, *display.axes)
    )
    extent = ((0, PAD_SIZE), (0, PAD_SIZE)) if isinstance(bench.data.spec, Drawn) else None
    p, q = bench.data.tables.names
    names = (p, q) if bench.plan is None else (f"P: {p}", f"Q: {q}")
    arguments = (samples, plane, names, order, extent, reverse)
    contour = None
    if display.three_d and ratio is not None:
        figure = partial(surface_figure, ratio, *arguments)
    else:
        figure = partial(ratio_figure, ratio, *arguments)
        if samples.d > 1:
            field = ratio_field(ratio, samples, plane, order, extent)
            contour = sketch.contour_data(field, plane.labels, names, reverse)
    if key == "estimate" and samples.d > 2:
        words.append(plane.description if ratio else "The test uses all columns, not only these.")
    return Picture(key, title, cache(figure), " ".join(words), contour)


def _reversed(bench: Bench) -> bool:
    return bench.settings.model is not None and bench.settings.model.direction == "q/p"


def _absolute(bench: Bench) -> bool:
    return bench.settings.model is not None and bench.settings.model.absolute


def _ratio_name(bench: Bench) -> str:
    relative = bench.settings.model is not None and bench.settings.model.relative > 0
    return f"{'relative ' if relative else ''}ratio {'q/p' if _reversed(bench) else 'p/q'}"


def _tuning(bench: Bench, ratio: DensityRatio) -> str:
    if _absolute(bench):
        return f"σ = {ratio.sigma:.3g}, λ = {ratio.lam:.3g}."
    return f"σ = {ratio.sigma / ratio.median_distance:.3g} × median, λ = {ratio.lam:.3g}."
