"""How often a test has rejected so far."""

from dataclasses import dataclass
from itertools import zip_longest


@dataclass(frozen=True)
class Count:
    """The rejections at each of a study's levels, in a stretch of trials."""

    trials: int = 0
    rejections: tuple[int, ...] = ()

    def __add__(self, other: "Count") -> "Count":
        pairs = zip_longest(self.rejections, other.rejections, fillvalue=0)
        return Count(self.trials + other.trials, tuple(a + b for a, b in pairs))
