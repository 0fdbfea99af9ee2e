"""How often a test has rejected so far."""

from dataclasses import dataclass
from itertools import zip_longest

from lstt_core.permutation.pvalue import pvalue_interval


@dataclass(frozen=True)
class Count:
    """The rejections at each of a study's levels, in a stretch of trials."""

    trials: int = 0
    rejections: tuple[int, ...] = ()

    def __add__(self, other: "Count") -> "Count":
        pairs = zip_longest(self.rejections, other.rejections, fillvalue=0)
        return Count(self.trials + other.trials, tuple(a + b for a, b in pairs))


def rate_interval(rejections: int, trials: int) -> tuple[float, float]:
    """The 95% Clopper–Pearson interval: a p-value is a binomial share just as a rate is."""
    return pvalue_interval(rejections, trials)
