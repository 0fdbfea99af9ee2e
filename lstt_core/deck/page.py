"""Slides → the one HTML file."""

import zlib
from collections.abc import Hashable, Sequence
from importlib import resources
from typing import Any

from lstt_core.base.errors import InputError
from lstt_core.base.work import Progress
from lstt_core.deck.stages import Stage, stage_values
from lstt_core.deck.talk import Slide
from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.live.problem import live_script
from lstt_core.plots.offline import render
from lstt_core.plots.playback import script

SCRIPTS = ("rerun.js", "host.js", "deck.js")
# Near the start of every deck.
MARK = b'content="LSTT deck'


def own_file(name: str) -> str:
    return resources.files("lstt_core.deck").joinpath(name).read_text(encoding="utf-8")


def deck_page(slides: Sequence[Slide], progress: Progress | None = None) -> str:
    runs: dict[Hashable, PermutationRun] = {}
    stages: list[dict[str, Any] | None] = []
    for slide in slides:
        if progress:
            progress(len(stages), len(slides))
        try:
            stages.append(_values(slide.stage, runs) if slide.stage else None)
        except InputError as error:
            raise InputError(f"{slide.place}: {error}") from None
    return _page(slides, stages)


def one_slide(stage: Stage, run: PermutationRun) -> str:
    """The Workbench's export, which has its run already."""
    title = "Do these two samples come from the same distribution?"
    return _page([Slide(title, f"<h2>{title}</h2>", stage=stage)], [stage_values(stage, run)])


def _values(stage: Stage, runs: dict[Hashable, PermutationRun]) -> dict[str, Any]:
    if stage.identity not in runs:
        runs[stage.identity] = stage.view.settings.start(stage.rows.samples)
    return stage_values(stage, runs[stage.identity])


def _page(slides: Sequence[Slide], stages: Sequence[dict[str, Any] | None]) -> str:
    return render(
        "deck/deck.html",
        slides=slides,
        # What a reload remembers of a stage must not reach the one that has taken its place.
        stages=[one and one | {"key": zlib.crc32(ascii(one).encode())} for one in stages],
        markup=script.asset("player.html"),
        style=script.asset(*script.STYLES) + own_file("deck.css"),
        script=live_script() + script.asset(*script.SCRIPTS) + "".join(map(own_file, SCRIPTS)),
    )
