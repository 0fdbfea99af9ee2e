"""What the player is told: its settings, and the state of the test after each shuffle."""

import math
from dataclasses import dataclass
from importlib import resources
from typing import Any

from lstt_core.base.notes import DOUBTS, kind_of
from lstt_core.permutation.pvalue import is_extreme, pvalue, threshold
from lstt_core.permutation.run import PermutationRun
from lstt_core.permutation.verdict import format_pvalue
from lstt_core.plots.null import NullAxes

SCRIPTS = ("svg.js", "histogram.js", "readout.js", "player.js")


@dataclass(frozen=True)
class PlayerOptions:
    """`follow` picks each latest shuffle; `talk` hides the verdict until it is revealed."""

    name: str = "PE"
    total: int = 999
    level: float = 0.05
    autoplay: bool = True
    speed: str = "normal"
    verdict: bool = True
    threshold: bool = True
    follow: bool = False
    talk: bool = False
    notes: tuple[str, ...] = ()


def asset(*names: str) -> str:
    folder = resources.files("lstt_core.plots.playback")
    return "\n".join(folder.joinpath(name).read_text(encoding="utf-8") for name in names)


def configuration(run: PermutationRun, options: PlayerOptions) -> dict[str, Any]:
    # Only the first note shows until the list is opened, so a doubt about p goes first.
    notes = sorted([*run.statistic.notes, *options.notes], key=lambda n: kind_of(n) not in DOUBTS)
    return {**vars(options), "observed": run.observed, "notes": notes}


def chunk(
    run: PermutationRun, axes: NullAxes, start: int, stop: int, total: int, level: float
) -> dict[str, Any]:
    """One frame for each of the shuffles start + 1 … stop, and the ending if that is the last."""
    null, observed = run.null, run.observed
    so_far = [null[:count] for count in range(start + 1, stop + 1)]
    limits = (threshold(values, level) for values in so_far)
    return {
        "axes": vars(axes),
        "bin": axes.bin_of(null[start:stop]).tolist(),
        "outside": axes.outside(null[start:stop]).astype(int).tolist(),
        "extreme": is_extreme(null[start:stop], observed).astype(int).tolist(),
        "pvalue": [pvalue(values, observed) for values in so_far],
        "threshold": [limit if math.isfinite(limit) else None for limit in limits],
        "ending": _ending(run, total, level) if stop == total else None,
    }


def _ending(run: PermutationRun, total: int, level: float) -> dict[str, Any]:
    result = run.result(total)
    low, high = result.pvalue_interval()
    between = f"from {low:.2g} to {high:.2g}" if low else f"below {high:.2g}"
    uncertainty = f"Endless shuffling would give a p {between} (95% confidence)."
    if low < level < high and result.least_pvalue <= level:
        uncertainty += " More shuffles could change the verdict."
    return {
        "verdict": result.verdict(level, figures=False),
        "pvalue": format_pvalue(result.pvalue, level),
        "rejected": result.differs(level),
        "uncertainty": uncertainty,
        "notes": list(result.notes),
    }
