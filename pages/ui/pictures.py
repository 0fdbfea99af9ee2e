"""The workbench's pictures: the estimated ratio, the true one, and the cross-validation map."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.arrays import IntArray
from lstt_core.plots.cv import Cell, cv_figure
from lstt_core.plots.field import Ratio
from lstt_core.plots.plane import Plane, column_plane, principal_plane
from lstt_core.plots.ratio import ratio_figure, surface_figure
from lstt_core.plots.style import enlarged
from lstt_core.ratio.density_ratio import DensityRatio
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.views.sources import PAD_SIZE, Drawn, Generated
from lstt_core.views.view import Display
from pages.ui.bench import Bench
from pages.ui.chart import chart
from pages.ui.state import remember

CV_KEY = "cv-map"


@dataclass(frozen=True)
class Picture:
    key: str
    title: str
    figure: go.Figure
    caption: str


def show(
    picture: Picture, heading: DeltaGenerator | None = None, large: bool = False, **options: object
) -> None:
    """`heading` is the place for the title, if the caller has made one beside its controls."""
    figure = enlarged(picture.figure) if large else picture.figure
    (heading or heading_row(picture.key)).markdown(f"**{picture.title}**", width="stretch")
    with st.container(key=f"picture-{picture.key}"):
        chart(figure, picture.key, height="stretch", alt=picture.title, **options)
    st.caption(picture.caption)


def heading_row(key: str) -> DeltaGenerator:
    return st.container(
        key=f"heading-{key}", horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"
    )


def estimate(bench: Bench, display: Display, shuffle: int = 0, cell: Cell | None = None) -> Picture:
    """The observed samples and their ratio, or a shuffle's, or the ratio at another cell."""

    def make() -> Picture:
        run, plane = bench.live.run, _plane(bench, display)
        order, ratio = run.order(shuffle), None
        title, words = "The samples", ["This test fits no single ratio; the classic test does."]
        if isinstance(run.statistic, ClassicStatistic):
            observed = not shuffle and cell is None
            ratio = run.statistic.observed_ratio if observed else run.statistic.ratio(order, cell)
            title, words = f"Estimated {_ratio_name(bench)}", [_tuning(bench, ratio)]
            if cell is not None:
                title = "Preview of another cell"
                words.append("A preview does not change p.")
            words.append("The penalty pulls the estimate down, so 1 often shows as a bit less.")
        if shuffle:
            value = run.null[shuffle - 1]
            title = f"Shuffle {shuffle:,}: {run.statistic.statistic_name} = {value:.3g}"
            words.insert(0, "The same rows with their labels shuffled.")
        figure = _figure(bench, display, plane, ratio, order if shuffle else None)
        return Picture("estimate", title, figure, " ".join([*words, plane.description]))

    return remember("estimate", (bench.identity, display, shuffle, cell), make)


def has_truth(bench: Bench) -> bool:
    return isinstance(bench.data.spec, Generated)


def truth(bench: Bench, display: Display) -> Picture | None:
    source, model = bench.data.spec, bench.settings.model
    if not isinstance(source, Generated):
        return None

    def make() -> Picture:
        relative = model.relative if model else 0.0
        ratio = partial(source.true_ratio, relative=relative, reverse=_reversed(bench))
        figure = _figure(bench, display, _plane(bench, display), ratio, None)
        caption = "Known only because the samples are generated."
        if bench.samples.d > 1:
            caption += " Orange: P is denser. Blue: Q is denser. Blank: no data."
        return Picture("truth", f"True {_ratio_name(bench)}", figure, caption)

    return remember("truth", (source, display, _ratio_name(bench), model and model.relative), make)


def cv_map(bench: Bench, cell: Cell | None = None) -> Picture | None:
    statistic, model = bench.live.run.statistic, bench.settings.model
    if not (model and isinstance(statistic, ClassicStatistic)):
        return None
    ratio = statistic.observed_ratio
    if ratio.cv_scores is None:
        return None
    caption = "The held-out loss; the lowest wins. Click another cell to preview its ratio."
    figure = remember("cv", (bench.identity, cell), lambda: cv_figure(ratio, cell, model.absolute))
    return Picture(CV_KEY, "Cross-validation", figure, caption)


def show_cv_map(picture: Picture, bench: Bench, on_preview: Callable[[], None]) -> None:
    def on_select() -> None:
        for point in st.session_state[CV_KEY].selection.points[:1]:
            st.session_state["preview"] = (bench.identity, (int(point["x"]), int(point["y"])))
            on_preview()

    show(picture, on_select=on_select, selection_mode="points")


def previewed_cell(bench: Bench) -> Cell | None:
    identity, cell = st.session_state.get("preview", (None, None))
    statistic = bench.live.run.statistic
    if identity != bench.identity or not isinstance(statistic, ClassicStatistic):
        return None
    return None if cell == statistic.observed_ratio.cell else cell


def end_preview() -> None:
    st.session_state.pop("preview", None)


def _plane(bench: Bench, display: Display) -> Plane:
    if display.axes is None:
        return principal_plane(bench.samples)
    return column_plane(bench.samples, *display.axes)


def _figure(
    bench: Bench, display: Display, plane: Plane, ratio: Ratio | None, order: IntArray | None
) -> go.Figure:
    on_pad = isinstance(bench.data.spec, Drawn) and display.axes is not None
    extent = ((0, PAD_SIZE), (0, PAD_SIZE)) if on_pad else None
    arguments = (bench.samples, plane, _names(bench), order, extent, _reversed(bench))
    if display.three_d and ratio is not None:
        return surface_figure(ratio, *arguments)
    return ratio_figure(ratio, *arguments)


def _names(bench: Bench) -> tuple[str, str]:
    p, q = bench.data.pair.names
    return (p, q) if bench.plan is None else (f"P: {p}", f"Q: {q}")


def _reversed(bench: Bench) -> bool:
    return bench.settings.model is not None and bench.settings.model.direction == "q/p"


def _ratio_name(bench: Bench) -> str:
    relative = bench.settings.model is not None and bench.settings.model.relative > 0
    return f"{'relative ' if relative else ''}ratio {'q/p' if _reversed(bench) else 'p/q'}"


def _tuning(bench: Bench, ratio: DensityRatio) -> str:
    absolute = bench.settings.model is not None and bench.settings.model.absolute
    sigma = (
        f"{ratio.sigma:.3g}" if absolute else f"{ratio.sigma / ratio.median_distance:.3g} × median"
    )
    return f"σ = {sigma}, λ = {ratio.lam:.3g}."
