"""The size, from each row's ratio by a model that neither fitted nor tuned on that row's unit."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.base.work import Work
from lstt_core.design.free import Design, Rows
from lstt_core.findings.size import boosting
from lstt_core.findings.size.model import BLOCK_ROWS, fit_best
from lstt_core.findings.size.screening import screen
from lstt_core.findings.size.strata import Strata
from lstt_core.findings.size.training import Labelled, Warp, row_scores
from lstt_core.samples.samples import Samples

FOLDS = 5
MIN_ROWS = 10
MAX_TRAINING_ROWS = 10_000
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


def has_size(design: Design) -> bool:
    """Whether there are enough units for a size, weights, typical rows and a map."""
    return design.most_folds >= MIN_ROWS


class CrossFit(Work):
    """Its units are the FOLDS. One that `is_quick` grows no trees, which take most of the time."""

    def __init__(self, samples: Samples, rows: Rows, is_quick: bool = False) -> None:
        super().__init__()
        self.is_quick = is_quick
        self.samples, self.rows, self._done = samples, rows, 0
        self.log_ratio = np.zeros(len(rows))
        self.notes = []
        if len(rows) * (FOLDS - 1) / FOLDS > MAX_TRAINING_ROWS:
            self.notes.append(
                f"The ratio behind the effect size, the map and the weights was fitted on "
                f"{MAX_TRAINING_ROWS:,} random rows, drawn from the seed. All rows were scored."
            )

    @property
    def done(self) -> int:
        return self._done

    def step(self, total: int, units: int) -> None:
        with self.pace.timing():
            self._fit_fold()
        self._done += 1

    def growth(self, factor: float) -> float:
        return 1.0  # it is fitted on a bounded number of rows

    def effect(self) -> Effect:
        return measure_effect(self.rows, self.log_ratio)

    def _fit_fold(self) -> None:
        rest, held = self.rows.fold(self.done, FOLDS)
        training = Labelled(rest.at_most(MAX_TRAINING_ROWS))
        strata, both = self._strata, training.rows.both
        points, offsets = self._warp(self.samples.pooled[both]), None
        if strata.count:
            offsets = strata.offsets(points, training)
            points = np.hstack([points - offsets[strata.codes[both]], strata.flags(both)])
        is_flag = np.append(self._warp.is_flag, np.ones(strata.n_flags, dtype=bool))
        ridge = fit_best(points, training, screen(points, is_flag, training))
        trees = None
        if training.effective_rows >= boosting.FEWEST_ROWS and not self.is_quick:
            trees = boosting.boost(self._bins, training, ridge.left_out)
        for block in np.array_split(np.sort(held.both), len(held) // (8 * BLOCK_ROWS) + 1):
            found = ridge.log_ratio(self._points(block, ridge.basis.columns, offsets))
            self.log_ratio[block] = trees.log_ratio(self._bins(block), found) if trees else found

    def _points(self, rows: IntArray, columns: IntArray, offsets: FloatArray | None) -> FloatArray:
        """Only these columns of what the ridge model sees. The strata's flags follow the rest."""
        is_own = columns < self.samples.d
        own = columns[is_own]
        points = np.empty((len(rows), len(columns)), dtype=np.float32)
        points[:, is_own] = self._warp(self.samples.pooled[np.ix_(rows, own)], own)
        if offsets is not None:
            points[:, is_own] -= offsets[np.ix_(self._strata.codes[rows], own)]
            points[:, ~is_own] = self._strata.flags(rows)[:, columns[~is_own] - self.samples.d]
        return np.asarray(points)

    @cached_property
    def _strata(self) -> Strata:
        return Strata(self.samples.design)

    @cached_property
    def _sampled(self) -> IntArray:
        return self.rows.at_most(MAX_TRAINING_ROWS).both

    @cached_property
    def _warp(self) -> Warp:
        return Warp(self.samples.pooled[self._sampled])

    @cached_property
    def _bins(self) -> boosting.Bins:
        return boosting.Bins([*self.samples.variables, *self._strata.variables], self._sampled)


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
