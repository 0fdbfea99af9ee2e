"""The tests that a study can run. Their keys are stable: study files hold them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lstt_core.ratio.settings import fit_settings
from lstt_core.stats.methods import METHODS


@dataclass(frozen=True)
class Contender:
    method: str
    title: str
    # Set for the variants of the classic test, the only one that has options.
    estimator: str | None = None

    def options(self, grid: Mapping[str, Any]) -> dict[str, Any]:
        """Every keyword of `start_run`, with the defaults filled in."""
        if self.estimator is None:
            return {}
        return fit_settings(**grid).to_dict() | {"direction": "p/q", "estimator": self.estimator}


CONTENDERS = {
    "classic": Contender("classic", METHODS["classic"].title, "plugin"),
    "holdout": Contender("classic", "Held-out LSTT", "holdout"),
    **{name: Contender(name, METHODS[name].title) for name in ("aggregated", "mmd", "energy")},
}
