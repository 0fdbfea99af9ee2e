"""The scene that the workbench's stage shows."""

from functools import partial

from lstt_core.plots.plane import column_plane, principal_plane
from lstt_core.plots.playback.scene import Scene
from lstt_core.workbench.sources import PAD_SIZE, Drawn, Generated
from lstt_core.workbench.view import Display
from pages.ui.common.state import remember
from pages.ui.workbench.bench import Bench


def scene_of(bench: Bench, display: Display) -> Scene:
    return remember("scene", (bench.live, display.axes), lambda: _scene(bench, display.axes))


def _scene(bench: Bench, axes: tuple[int, ...] | None) -> Scene:
    source, samples, model = bench.data.spec, bench.samples, bench.model
    plane = principal_plane(samples) if axes is None else column_plane(samples, *axes)
    extent = ((0, PAD_SIZE), (0, PAD_SIZE)) if isinstance(source, Drawn) else None
    p, q = bench.data.tables.names
    names = (p, q) if (p, q) == ("P", "Q") else (f"P: {p}", f"Q: {q}")
    truth = None
    if isinstance(source, Generated):
        reverse = model.direction == "q/p"
        truth = partial(source.true_ratio, relative=model.relative, reverse=reverse)
    return Scene(bench.live.run, plane, extent, names, truth)
