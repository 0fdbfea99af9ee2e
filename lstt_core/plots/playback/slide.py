"""The stage as one HTML file that plays offline."""

from dataclasses import replace

import numpy as np

from lstt_core.plots.offline import render
from lstt_core.plots.playback.scene import Scene
from lstt_core.plots.playback.script import (
    SCRIPTS,
    STYLES,
    PlayerOptions,
    all_axes,
    asset,
    chunk,
    configuration,
)

# A slide holds the surfaces of its first shuffles, of some spread over the rest, and of the
# largest. Each takes 17 kB.
FIRST, SPREAD, LARGEST = 60, 60, 10


def slide(scene: Scene, options: PlayerOptions, three_d: bool = False, axis: str = "auto") -> str:
    """The run must have all its shuffles. The slide opens as talk mode does."""
    run, total = scene.run, options.total
    null = run.null[:total]
    stored = {
        *range(1, min(FIRST, total) + 1),
        *np.linspace(1, total, SPREAD, dtype=int).tolist(),
        *(1 + np.argsort(null)[-LARGEST:]).tolist(),
    }
    return render(
        "plots/playback/slide.html",
        markup=asset("player.html"),
        style=asset(*STYLES),
        script=asset(*SCRIPTS),
        config=configuration(run, replace(options, talk=True)),
        frames=chunk(run, all_axes(null, run.observed, total), 0, total, total, options.level),
        setting=scene.setting | {"truth": None, "map": None, "stored": sorted(stored)},
        pictures={index: scene.shuffle(index) | {"seconds": 0} for index in stored},
        look={"threeD": three_d, "axis": axis},
    )
