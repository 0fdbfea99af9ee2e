"""The workbench's pictures: the estimated ratio, the true one, and the cross-validation map."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.design import Rows
from lstt_core.plots.cv import Cell
from lstt_core.plots.field import Field, Ratio, ratio_field
from lstt_core.plots.plane import Plane, column_plane, principal_plane
from lstt_core.plots.ratio import ratio_figure, surface_figure
from lstt_core.plots.style import enlarged
from lstt_core.ratio.density_ratio import DensityRatio
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.workbench.sources import PAD_SIZE, Drawn, Generated
from lstt_core.workbench.view import Display
from pages.ui.common import sketch
from pages.ui.common.chart import chart
from pages.ui.common.state import remember
from pages.ui.workbench.bench import Bench

CV_TITLE = "Cross-validation"


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    field: Field
    three_d: bool

    def figure(self) -> go.Figure:
        return (surface_figure if self.three_d else ratio_figure)(self.field)


def heading_row(key: str) -> DeltaGenerator:
    return st.container(
        key=f"heading-{key}", horizontal=True, wrap=False, vertical_alignment="center"
    )


def show(
    picture: Picture, key: str, heading: DeltaGenerator | None = None, large: bool = False
) -> None:
    """`heading` is the place for the title, if the caller has made one beside its controls."""
    (heading or heading_row(key)).markdown(f"**{picture.title}**", width="stretch")
    with st.container(key=f"picture-{key}"):
        if len(picture.field.axes) == 2 and not picture.three_d:
            sketch.show_contour(picture.field, key, picture.title)
        else:
            figure = enlarged(picture.figure()) if large else picture.figure()
            chart(figure, f"{key}-figure", height="stretch", alt=picture.title)
    st.caption(picture.caption)


def estimate(bench: Bench, display: Display, shuffle: int = 0, cell: Cell | None = None) -> Picture:
    """The observed samples and their ratio, or a shuffle's, or the ratio at another cell."""

    def make() -> Picture:
        run = bench.live.run
        order, ratio = run.rows(shuffle), None
        title, words = "The samples", ["This test fits no single ratio; the classic test does."]
        if isinstance(run.statistic, ClassicStatistic):
            observed = not shuffle and cell is None
            ratio = run.statistic.observed_ratio if observed else run.statistic.ratio(shuffle, cell)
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
        if bench.samples.d > 2:
            whole = "The test uses all columns, not only these."
            words.append(_plane(bench, display).description if ratio else whole)
        return _picture(title, words, bench, display, ratio, order if shuffle else None)

    return remember("estimate", (bench.identity, display, shuffle, cell), make)


def truth(bench: Bench, display: Display) -> Picture | None:
    source, model = bench.data.spec, bench.model
    if not isinstance(source, Generated):
        return None
    title = f"True {_ratio_name(bench)}"

    def make() -> Picture:
        ratio = partial(
            source.true_ratio, relative=model.relative, reverse=model.direction == "q/p"
        )
        words = ["Known only because the samples are generated."]
        if bench.samples.d > 1:
            words.append("Orange: P is denser. Blue: Q is denser. Blank: no data.")
        return _picture(title, words, bench, display, ratio, None)

    return remember("truth", (source, display, title, model.relative), make)


def show_cv_map(bench: Bench, ratio: DensityRatio, on_preview: Callable[[], None]) -> None:
    def preview(cell: Cell) -> None:
        st.session_state["preview"] = (bench.identity, None if cell == ratio.cell else cell)
        on_preview()

    heading_row("cv").markdown(f"**{CV_TITLE}**")
    with st.container(key="picture-cv"):
        sketch.show_cv_map(ratio, bool(bench.model.sigma), previewed_cell(bench), preview)
    st.caption("The held-out loss; the lowest wins. Click another cell to preview its ratio.")


def previewed_cell(bench: Bench) -> Cell | None:
    identity, cell = st.session_state.get("preview", (None, None))
    return cell if identity == bench.identity else None


def end_preview() -> None:
    st.session_state.pop("preview", None)


def _plane(bench: Bench, display: Display) -> Plane:
    if display.axes is None:
        return principal_plane(bench.samples)
    return column_plane(bench.samples, *display.axes)


def _picture(
    title: str,
    words: list[str],
    bench: Bench,
    display: Display,
    ratio: Ratio | None,
    order: Rows | None,
) -> Picture:
    extent = ((0, PAD_SIZE), (0, PAD_SIZE)) if isinstance(bench.data.spec, Drawn) else None
    p, q = bench.data.tables.names
    names = (p, q) if bench.plan is None else (f"P: {p}", f"Q: {q}")
    plane, reverse = _plane(bench, display), bench.model.direction == "q/p"
    field = ratio_field(ratio, bench.samples, plane, order, extent, names, reverse)
    return Picture(title, " ".join(words), field, display.three_d and ratio is not None)


def _ratio_name(bench: Bench) -> str:
    kind = "relative ratio" if bench.model.relative else "ratio"
    return f"{kind} {'q/p' if bench.model.direction == 'q/p' else 'p/q'}"


def _tuning(bench: Bench, ratio: DensityRatio) -> str:
    if bench.model.sigma:
        return f"σ = {ratio.sigma:.3g}, λ = {ratio.lam:.3g}."
    return f"σ = {ratio.sigma / ratio.median_distance:.3g} × median, λ = {ratio.lam:.3g}."
