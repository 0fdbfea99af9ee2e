"""What every test returns."""

import copy
from dataclasses import dataclass, field, replace
from typing import Any, Self

from lstt_core.base.arrays import FloatArray
from lstt_core.base.notes import of_kind
from lstt_core.design.free import Account
from lstt_core.permutation import pvalue as pvalues
from lstt_core.version import __version__

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class RunResult:
    """The outcome of a permutation test of P = Q.

    Passing `settings`, `n_resamples` and `rng=seed` to the same test repeats the run.
    """

    method: str
    statistic: float
    pvalue: float
    null_distribution: FloatArray
    seed: int
    settings: dict[str, Any]
    notes: tuple[str, ...]
    sizes: tuple[int, int]
    columns: tuple[str, ...]
    least_pvalue: float = field(default=0.0, kw_only=True)  # that endless shuffling could give
    design: Account = field(default=Account(), kw_only=True)
    against_walk: bool = field(default=False, kw_only=True)  # in place of blocks of time

    @property
    def n_resamples(self) -> int:
        return len(self.null_distribution)

    @property
    def n_extreme(self) -> int:
        """How many null values are at least the observed statistic."""
        return int(pvalues.is_extreme(self.null_distribution, self.statistic).sum())

    def pvalue_interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """The Monte Carlo uncertainty: where p would lie with endless shuffles."""
        return pvalues.pvalue_interval(self.n_extreme, self.n_resamples, confidence)

    def threshold(self, level: float = 0.05) -> float:
        """The value that the statistic must exceed. Infinite if the shuffles are too few."""
        return pvalues.threshold(self.null_distribution, level)

    def decides(self, level: float = 0.05) -> bool:
        """Whether p can be trusted, and the shuffles are enough for it to reach the level."""
        if self.design.objection:
            return False
        if self.design.too_slow:
            return self.against_walk and self.pvalue <= level
        return pvalues.rejection_rank(level, self.n_resamples) > 0 and self.least_pvalue <= level

    def differs(self, level: float = 0.05) -> bool:
        """Whether there is a verdict, and p ≤ level."""
        return self.decides(level) and self.pvalue <= level

    def against(self, values: FloatArray) -> Self:
        """With the observed and the null values of a test that needs no blocks of time."""
        observed, null = float(values[0]), values[1:]
        void = of_kind(self.design.notes, "caution") + of_kind(self.notes, "resolution")
        return replace(
            self,
            statistic=observed,
            null_distribution=null,
            pvalue=pvalues.pvalue(null, observed),
            least_pvalue=0.0,
            notes=tuple(note for note in self.notes if note not in void),
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain values for strict JSON, with every resolved setting."""
        return {
            "format_version": FORMAT_VERSION,
            "lstt_version": __version__,
            "method": self.method,
            "statistic": self.statistic,
            "pvalue": self.pvalue,
            "pvalue_interval": list(self.pvalue_interval()),
            "n_resamples": self.n_resamples,
            "n_extreme": self.n_extreme,
            "seed": self.seed,
            "settings": copy.deepcopy(self.settings),
            "sizes": list(self.sizes),
            "columns": list(self.columns),
            "least_pvalue": self.least_pvalue,
            **({"design": self.design.to_dict()} if self.design.parts else {}),
            "notes": list(self.notes),
            "null_distribution": self.null_distribution.tolist(),
        }

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(method={self.method!r}, statistic={self.statistic:.4g}, "
            f"pvalue={self.pvalue:.4g}, n_resamples={self.n_resamples}, seed={self.seed})"
        )
