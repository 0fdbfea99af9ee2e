"""The tests that a study can run: those of `METHODS`, and the classic test's held-out variant."""

from collections.abc import Mapping
from typing import Any

from lstt_core.ratio.settings import ClassicSettings
from lstt_core.stats.methods import METHODS

# Their titles, by keys that are stable: study files hold them.
CONTENDERS = {"classic": METHODS["classic"].title, "holdout": "Held-out LSTT"} | {
    name: statistic.title for name, statistic in METHODS.items()
}
_ESTIMATORS = {"classic": "plugin", "holdout": "holdout"}


def method_of(contender: str) -> str:
    return "classic" if contender in _ESTIMATORS else contender


def options_of(contender: str, grid: Mapping[str, Any]) -> dict[str, Any]:
    """Every keyword of `start_run`, with the defaults filled in. Only the classic test has any."""
    if contender not in _ESTIMATORS:
        return {}
    return ClassicSettings(**grid, estimator=_ESTIMATORS[contender]).to_dict()
