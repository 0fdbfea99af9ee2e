"""How much the tables differ, on a scale from 0 to 1."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray
from lstt_core.design.free import Rows
from lstt_core.findings.size.training import Labelled, row_scores

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Effect:
    """2·PE at β = ½ as far as a model finds it: 0 for one distribution, 1 for two far apart.

    `low` to `high` is the 95% sampling error of what the model found. The true size is at least
    `low`, and may lie above `high`. `accuracy` is how often the model names the table of a row that
    it has not seen, with both tables counted equally; guessing gives 0.5.
    """

    size: float
    low: float
    high: float
    accuracy: float


def measure_effect(scored_rows: Rows, log_ratio: FloatArray) -> Effect:
    scored, log_ratio = Labelled(scored_rows), log_ratio[scored_rows.both]
    scores = row_scores(log_ratio, scored.labels)
    size = float(np.clip(scored.weights @ scores, 0, 1))
    error, rows = _precision(scores, scored)
    errors = float(special.stdtrit(scored.groups.max(), (1 + CONFIDENCE) / 2))
    low = min(size - errors * error, _moved(size, -errors, rows))
    high = max(size + errors * error, _moved(size, errors, rows))
    accuracy = 0.5 + scored.weights @ (np.sign(log_ratio) * scored.labels) / 2
    return Effect(size, max(low, 0.0), min(high, 1.0), float(accuracy))


def _precision(scores: FloatArray, scored: Labelled) -> tuple[float, float]:
    """The mean score's standard error by whole groups, and how many independent rows they equal."""
    weights, side = scored.weights, (scored.labels < 0).astype(np.intp)
    terms = weights * (scores - 2 * np.bincount(side, weights * scores)[side])
    sums = np.bincount(scored.groups, terms)
    variance = float(sums @ sums) * len(sums) / (len(sums) - 2)
    worth = scored.effective_rows * float(terms @ terms) / variance if variance else 0.0
    return math.sqrt(variance), max(min(worth, scored.effective_rows), scored.rows.effective)


def _moved(size: float, errors: float, rows: float) -> float:
    """A score's variance is at most about 4·size·(1 − size)/rows, so arcsin √size has 1/rows.

    Unlike the rows' own variance, this does not vanish when the model finds nothing.
    """
    angle = math.asin(math.sqrt(size)) + errors / math.sqrt(rows)
    return math.sin(min(max(angle, 0.0), math.pi / 2)) ** 2
