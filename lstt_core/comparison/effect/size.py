"""How much the tables differ, on a scale from 0 to 1."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from lstt_core.comparison.effect.crossfit import CrossFit
from lstt_core.comparison.effect.model import row_scores

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Effect:
    """2·PE at β = ½: 0 for one distribution, and 1 for two that do not overlap.

    `low` and `high` bound its 95% interval. `accuracy` is how often the model names the table of a
    row that it has not seen, with both tables counted equally; guessing gives 0.5.
    """

    size: float
    low: float
    high: float
    accuracy: float


def measure_effect(fit: CrossFit) -> Effect:
    """Held-out rows understate the effect and training rows overstate it: one end from each."""
    m, z = len(fit.rows.a), float(special.ndtri((1 + CONFIDENCE) / 2))
    a, b = row_scores(fit.log_ratio, m)
    size = float(np.clip(a.mean() + b.mean(), 0, 1))
    error = math.sqrt(a.var(ddof=1) / len(a) + b.var(ddof=1) / len(b))
    low = min(size - z * error, _moved(size, -z, fit.rows.effective))
    high = _moved(max(size, float(fit.training_scores.mean())), z, fit.training_rows)
    votes = np.sign(fit.log_ratio)
    accuracy = 0.5 + (votes[:m].mean() - votes[m:].mean()) / 4
    return Effect(size, max(low, 0.0), high, float(accuracy))


def _moved(size: float, errors: float, rows: float) -> float:
    """A score's variance is at most about 4·size·(1 − size)/rows, so arcsin √size has 1/rows.

    Unlike the rows' own variance, this does not vanish when the model finds nothing.
    """
    angle = math.asin(math.sqrt(min(size, 1.0))) + errors / math.sqrt(rows)
    return math.sin(min(max(angle, 0.0), math.pi / 2)) ** 2
