"""The estimated Pearson divergence beside the true one, as P moves away from Q."""

from dataclasses import dataclass
from functools import lru_cache

from lstt_core.lesson.example import HILL, draw
from lstt_core.ratio.density_ratio import FittedRatio, fit_samples
from lstt_core.samples.samples import Samples

ROWS = 200
EFFECTS = tuple(tenths / 10 for tenths in range(round(10 * HILL.effect.maximum) + 1))


@dataclass(frozen=True, eq=False)
class Reading:
    effect: float
    samples: Samples
    ratio: FittedRatio
    true: float


@lru_cache(maxsize=32)
def readings(seed: int) -> dict[float, Reading]:
    """One for each of `EFFECTS`. They share their randomness, so the points only slide."""
    drawn = {effect: draw(ROWS, seed, effect) for effect in EFFECTS}
    return {
        effect: Reading(
            effect, samples, fit_samples(samples, seed), HILL.true_divergence(1, effect)
        )
        for effect, samples in drawn.items()
    }
