"""A game: do two clouds of points come from the same distribution?"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lstt_core.samples.samples import Samples, as_samples
from lstt_core.scenarios import SCENARIOS, Scenario
from lstt_core.stats.methods import start_run

ROWS = 60
SHUFFLES = 99
LEVEL = 0.05
# Each run of six rounds holds these in a new order. The differences are near the eye's limit.
_CASES = (
    ("shift", 0.7, "P is Q moved to the right."),
    ("scale", 0.45, "P is more spread out than Q."),
    ("correlation", 0.75, "P is slanted, and Q is round."),
    *[("none", 0.0, "Whatever you saw was chance.")] * 3,
)


@dataclass(frozen=True, eq=False)
class Puzzle:
    number: int
    scenario: Scenario
    effect: float
    explanation: str
    samples: Samples

    @property
    def differ(self) -> bool:
        return self.effect > 0


def puzzle(number: int) -> Puzzle:
    """Round `number`, counted from 0. Everyone gets the same rounds."""
    run, place = divmod(number, len(_CASES))
    key, effect, explanation = _CASES[np.random.default_rng(run).permutation(len(_CASES))[place]]
    samples = as_samples(*SCENARIOS[key].draw(ROWS, ROWS, 2, effect, number))
    return Puzzle(number, SCENARIOS[key], effect, explanation, samples)


@lru_cache(maxsize=256)
def puzzle_pvalue(number: int) -> float:
    """The classic test's p for that round."""
    return start_run("classic", puzzle(number).samples, number).result(SHUFFLES).pvalue
