"""A stage of a deck: from its link or data file to the values that the page plays."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import numpy as np

from lstt_core.base.errors import InputError
from lstt_core.base.wording import quoted
from lstt_core.deck.data_file import read_data
from lstt_core.permutation.run import PermutationRun
from lstt_core.phrasebook.verdict import verdict
from lstt_core.plots.playback.script import PlayerOptions, all_axes, chunk, configuration
from lstt_core.stats.methods import BESIDES
from lstt_core.tables.plan import plan_columns
from lstt_core.workbench.link import read_link
from lstt_core.workbench.sources import Drawn, Uploaded, own_answer, own_columns
from lstt_core.workbench.staging import StageRows
from lstt_core.workbench.view import View

OPTIONS = {"show": "points|fit|test", "steps": r"\d{1,2}"}
OTHER_SCREENS = ("compare", "experiments", "learn")
# The browser can compute these beside the classic test.
FAMILIAR = ("means", "ks")
# Where the browser cannot draw a shuffle, the deck holds the surfaces of the first shuffles, of
# some spread over the rest, and of the largest. Each takes 12 kB.
FIRST, SPREAD, LARGEST = 30, 30, 5


@dataclass(frozen=True, eq=False)
class Stage:
    rows: StageRows
    view: View
    show: str = "test"  # or only the "fit", or only the "points"
    steps: int = 3  # the shuffles that the forward key shows one by one

    @property
    def total(self) -> int:
        return self.view.settings.shuffles if self.show == "test" else 1

    @property
    def is_private(self) -> bool:
        return isinstance(self.view.source, Uploaded)

    @property
    def identity(self) -> Hashable:
        """Stages that agree in this can share a run."""
        view, settings = self.view, self.view.settings
        source = self.rows if self.is_private else view.source
        return source, repr(view.answer), view.moves, settings.method, settings.model, settings.seed


def read_stage(source: str, options: Sequence[str], folder: Path) -> Stage:
    """`source` is a share link or the name of a data file, and an option is like `steps=1`."""
    chosen = {}
    for option in options:
        name, _, value = option.partition("=")
        if name not in OPTIONS or not re.fullmatch(OPTIONS[name], value):
            raise InputError(
                f"{quoted(option)} is not an option of a stage. Those are show=points, show=fit, "
                "and steps= with a number from 0 to 99."
            )
        chosen[name] = value
    rows, view = _from_link(source) if "://" in source else read_data(folder / source)
    return Stage(rows, view, chosen.get("show", Stage.show), int(chosen.get("steps", Stage.steps)))


def _from_link(link: str) -> tuple[StageRows, View]:
    address, _, query = link.partition("#")[0].partition("?")
    view, notes = read_link(values := parse_qs(query, keep_blank_values=True))
    if values.keys().isdisjoint(("data", "scenario")) and (notes or not view):
        raise InputError(
            "An address alone on a line becomes a stage, but this one is not a share link of the "
            "Workbench. To show an ordinary address, put it between < and >."
        )
    if address.rstrip("/").rpartition("/")[2] in OTHER_SCREENS:
        raise InputError("This link opens another screen. A stage needs a link of the Workbench.")
    if view is None or notes:
        fault = notes[0].partition(". ")[0].partition(", so")[0].partition(", and")[0].rstrip(".")
        raise InputError(f"{fault}. Copy the link again, with Share in the Workbench.")
    source = view.source
    if isinstance(source, Uploaded):
        raise InputError(
            "This link is to an upload, and a link never holds your rows. In the Workbench, press "
            "Export and then Data for a deck. Save that file beside the talk, and write its name "
            "on this line."
        )
    if isinstance(source, Drawn) and not source.ready:
        raise InputError("The drawing of this link has too few points. Draw both P and Q.")
    tables, plan = source.tables(), None
    if columns := own_columns(source):
        answer = own_answer(source) if view.answer is None else view.answer
        if answer is not None and answer.open_roles:
            raise InputError("This link does not say which column its design uses. Choose one.")
        plan = plan_columns(tables, columns, **({} if answer is None else answer.keywords))
    rows = StageRows(source, tables, plan, view.moves)
    if rows.made != view.moves:
        raise InputError("The dragged points of this link do not fit its data. Copy it again.")
    return rows, view


def stage_values(stage: Stage, run: PermutationRun) -> dict[str, Any]:
    """The `StageValues` of host.js. `run` is on the stage's rows, and is finished here."""
    display, total, level = stage.view.display, stage.total, stage.view.settings.level
    test, scene = run.statistic, stage.rows.scene(run, display.axes)

    def frames(own: PermutationRun) -> dict[str, Any]:
        own.extend_to(total)
        played = chunk(own, all_axes(own.null[:total], own.observed, total), 0, total, total, level)
        # A deck shows no notes. They and the design's sentence can name an upload's other columns.
        unsaid: dict[str, Any] = {"notes": []} | ({"shuffled": ""} if stage.is_private else {})
        return played | {"ending": played["ending"] | unsaid}

    own_frames, setting = frames(run), scene.setting
    live = setting["live"]
    pictures = {"truth": scene.true_frame()} if scene.truth else {}
    if not (live and live["free"]):
        stored = {
            *range(1, min(FIRST, total) + 1),
            *np.linspace(1, total, SPREAD, dtype=int).tolist(),
            *(1 + np.argsort(run.null[:total])[-LARGEST:]).tolist(),
        }
        pictures |= {str(index): scene.shuffle(index) | {"seconds": 0} for index in stored}
        setting = setting | {"stored": sorted(stored)}
    if not live and display.tab != "map":
        setting = setting | {"map": None}
    elif not live and (table := setting["map"]):
        cells = np.ndindex(len(table["sigmas"]), len(table["lams"]))
        pictures |= {f"{i},{j}": scene.preview((i, j)) for i, j in cells}
    others = dict.fromkeys((*FAMILIAR, display.beside) if stage.show == "test" else ())
    others.pop(test.method, None)
    options = PlayerOptions(total, level, talk=True, besides=tuple(others))
    result = run.result(total)
    return {
        "show": stage.show,
        "steps": stage.steps,
        "config": configuration(run, options) | {"notes": []},
        "setting": setting,
        "look": {"threeD": display.three_d, "axis": display.histogram},
        "view": {"tab": display.tab, "beside": display.beside},
        "pictures": pictures,
        "frames": own_frames,
        "besides": {k: frames(PermutationRun(BESIDES[k](test.samples, test.seed))) for k in others},
        # The difference of means standardises the columns, whatever the classic test does.
        "familiar": [key for key in FAMILIAR if key == "ks" or test.settings.get("standardize")],
        # Dragging changes p, and nothing else that a verdict depends on.
        "verdicts": [verdict(replace(result, pvalue=p), level, figures=False) for p in (1.0, 0.0)],
        "decides": result.decides(level),
    }
