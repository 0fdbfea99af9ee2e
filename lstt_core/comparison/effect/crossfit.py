"""Each row's density ratio, from a model that neither fitted nor tuned on that row."""

import numpy as np

from lstt_core.base.design import Rows
from lstt_core.base.samples import Samples
from lstt_core.comparison.effect.model import BLOCK_ROWS, Warp, divergence, fit_best
from lstt_core.comparison.effect.screening import screen

FOLDS = 5
MIN_ROWS = 10
MAX_TRAINING_ROWS = 10_000


class CrossFit:
    """Call `step` until `done` is FOLDS."""

    def __init__(self, samples: Samples, rows: Rows) -> None:
        self.samples, self.rows = samples, rows
        self.done = 0
        self.log_ratio = np.zeros(len(rows))
        # How each fold's model does on its own training rows, which flatter it.
        self.training_scores = np.zeros(FOLDS)
        self.training_rows = 0.0
        self.notes = []
        if len(rows.fold(FOLDS - 1, FOLDS)[0]) > MAX_TRAINING_ROWS:
            self.notes.append(
                f"The ratio behind the effect size, the map and the weights was fitted on "
                f"{MAX_TRAINING_ROWS:,} random rows, drawn from the seed. All rows were scored."
            )

    def step(self) -> None:
        rest, held = self.rows.fold(self.done, FOLDS)
        training = rest.turned(self.done / FOLDS).at_most(MAX_TRAINING_ROWS)
        m, values = len(training.a), self.samples.pooled[training.both]
        warp = Warp(values)
        points = warp(values)
        screening = screen(points, m)
        fit = fit_best(points, m, screening.column_sets)
        for block in np.array_split(np.sort(held.both), len(held) // (8 * BLOCK_ROWS) + 1):
            self.log_ratio[block] = fit.log_ratio(warp(self.samples.pooled[block]))
        own = float(divergence(fit.log_ratio(points), m))
        self.training_scores[self.done] = max(own, screening.strongest)
        self.training_rows = self.rows.at_most(MAX_TRAINING_ROWS).effective
        self.done += 1
