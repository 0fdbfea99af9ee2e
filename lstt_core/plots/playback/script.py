"""What the player is told of a run: its settings and each shuffle's state, live or in a deck."""

import math
from dataclasses import dataclass
from importlib import resources
from typing import Any

from lstt_core.base.arrays import FloatArray
from lstt_core.base.notes import DOUBTS, kind_of
from lstt_core.permutation.pvalue import is_extreme, pvalue, threshold
from lstt_core.permutation.run import PermutationRun
from lstt_core.phrasebook.verdict import format_pvalue, reason, verdict
from lstt_core.plots.null import AXIS_CHOICES, null_axes
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.stats.methods import BESIDES

SCRIPTS = (
    "svg.js",
    "surface.js",
    "views.js",
    "relief.js",
    "dots.js",
    "reading.js",
    "panel.js",
    "preview.js",
    "hand.js",
    "bumps.js",
    "cv_map.js",
    "cells.js",
    "stage.js",
    "histogram.js",
    "readout.js",
    "beside.js",
    "player.js",
)
STYLES = ("player.css", "stage.css", "cv_map.css")
ABBREVIATIONS = {
    "PE": "Pearson divergence",
    "MMD": "Maximum mean discrepancy",
    "MMD²": "Squared maximum mean discrepancy",
}


@dataclass(frozen=True)
class PlayerOptions:
    """`talk` opens paused at the start, and hides the verdict until it is revealed.

    Without `verdict`, there is no p and no threshold either.
    """

    total: int = 999
    level: float = 0.05
    autoplay: bool = True
    speed: str = "normal"
    verdict: bool = True
    talk: bool = False
    notes: tuple[str, ...] = ()
    question: str = ""  # a heading above the verdict
    besides: tuple[str, ...] = ()  # the tests that can run beside this one


def asset(*names: str) -> str:
    folder = resources.files("lstt_core.plots.playback")
    return "\n".join(folder.joinpath(name).read_text(encoding="utf-8") for name in names)


def configuration(run: PermutationRun, options: PlayerOptions) -> dict[str, Any]:
    # Only the first note shows until the list is opened, so a doubt about p goes first.
    notes = sorted([*run.statistic.notes, *options.notes], key=lambda n: kind_of(n) not in DOUBTS)
    test, name = run.statistic, run.statistic.statistic_name
    return vars(options) | {
        "name": name,
        "spelt": _spelt(name),
        "test": f"{_spelt(test.title)} test".replace(
            "LSTT test", "least-squares two-sample test (LSTT)"
        ),
        "observed": run.observed,
        "notes": notes,
        "besides": [
            {"key": key, "title": BESIDES[key].title, "meaning": BESIDES[key].meaning}
            for key in options.besides
            if key != test.method
        ],
    }


def _spelt(name: str) -> str:
    return f"{ABBREVIATIONS[name]} ({name})" if name in ABBREVIATIONS else name


def all_axes(null: FloatArray, observed: float, total: int) -> dict[str, Any]:
    """The histogram's axes under each choice, so that the browser can change between them."""
    return {axis: vars(null_axes(null, observed, total, axis)) for axis in AXIS_CHOICES}


def chunk(
    run: PermutationRun, axes: dict[str, Any], start: int, stop: int, total: int, level: float
) -> dict[str, Any]:
    """One frame for each of the shuffles start + 1 … stop, and the ending if that is the last."""
    null, observed = run.null, run.observed
    so_far = [null[:count] for count in range(start + 1, stop + 1)]
    limits = (threshold(values, level) for values in so_far)
    test, shuffles = run.statistic, range(start + 1, stop + 1)
    return {
        "name": test.statistic_name,
        "observed": observed,
        "axes": axes,
        "value": null[start:stop].tolist(),
        "cell": test.choices(shuffles).tolist() if isinstance(test, ClassicStatistic) else [],
        "extreme": is_extreme(null[start:stop], observed).astype(int).tolist(),
        "pvalue": [pvalue(values, observed) for values in so_far],
        "threshold": [limit if math.isfinite(limit) else None for limit in limits],
        "ending": _ending(run, total, level) if stop == total else None,
    }


def _ending(run: PermutationRun, total: int, level: float) -> dict[str, Any]:
    result = run.result(total)
    low, high = result.pvalue_interval()
    between = f"between {low:.2g} and {high:.2g}" if low else f"below {high:.2g}"
    uncertainty = f"With many more shuffles, p would be {between} (95% confidence)."
    if low < level < high and result.least_pvalue <= level:
        uncertainty += " More shuffles could change the verdict."
    return {
        "verdict": verdict(result, level, figures=False),
        "shuffled": result.design.shuffled,
        "reason": reason(run.statistic.evidence_by_kind()) if result.differs(level) else "",
        "pvalue": format_pvalue(result.pvalue, level),
        "rejected": result.differs(level),
        "uncertainty": uncertainty,
        "notes": list(result.notes),
    }
