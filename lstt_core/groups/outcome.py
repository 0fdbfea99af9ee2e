"""The values that a comparison of many groups found."""

from dataclasses import dataclass
from typing import Any

from lstt_core.comparison.effect.size import Effect
from lstt_core.groups.adjustment import Tested
from lstt_core.groups.plan import GroupsPlan


@dataclass(frozen=True)
class Contrast:
    """One group against another. `pvalue` is adjusted for all the contrasts."""

    first: str
    second: str
    test: Tested
    effect: Effect | None = None
    column: str | None = None  # the one with the strongest evidence
    notes: tuple[str, ...] = ()
    separating: tuple[str, ...] = ()
    obstacle: str = ""  # why there is no verdict
    pvalue: float = 1.0
    differs: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class GroupsOutcome:
    plan: GroupsPlan
    contrasts: tuple[Contrast, ...]
    method: str
    options: dict[str, Any]
    level: float
    n_resamples: int
    seed: int
    notes: tuple[str, ...]

    @property
    def decided(self) -> list[Contrast]:
        return [contrast for contrast in self.contrasts if not contrast.obstacle]

    @property
    def pvalue(self) -> float:
        """The smallest adjusted p, or 1 if no comparison has a verdict."""
        return min((contrast.pvalue for contrast in self.decided), default=1.0)

    @property
    def differs(self) -> bool:
        """Whether any comparison is marked. False does not mean "the same"."""
        return any(contrast.differs for contrast in self.contrasts)

    @property
    def sizes(self) -> dict[str, int]:
        """Each group's rows."""
        return dict(self.plan.sizes)

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords of `compare_groups` that repeat this run."""
        plan = self.plan
        split = {"group": plan.group, "reference": plan.reference, "every": plan.every}
        return {
            **{key: value for key, value in split.items() if value is not None},
            "method": self.method,
            "level": self.level,
            "n_resamples": self.n_resamples,
            "rng": self.seed,
            **plan.settings,
            **self.options,
        }
