"""The lines of a summary table: one for a number's mean, and one for each level's share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lstt_core.base.arrays import FloatArray
from lstt_core.numerics.scaling import scaling_of
from lstt_core.samples.variables import MISSING, Variable

# The levels that changed least are merged beyond this.
MOST_LEVELS = 12


@dataclass(frozen=True)
class Line:
    column: str
    level: str | None = None  # None for a number's mean
    is_date: bool = False
    shift: float = 0.0  # a number is held as (value − shift) / scale
    scale: float = 1.0


class Lines:
    """`matrix` is (rows, lines), with one entry for each cell of the tables.

    A number's line is followed by the line of its missing cells, even if it has none.
    """

    def __init__(self, variables: Sequence[Variable]) -> None:
        self.all: list[Line] = []
        self.starts = [0]  # each variable's first line, and the end
        rows, d = len(variables[0].values), len(variables)
        places, entries = np.empty((rows, d), dtype=np.int32), np.ones((rows, d))
        for j, variable in enumerate(variables):
            if variable.levels is None:
                blank = np.isnan(variable.values)
                scaling = scaling_of(variable.values[~blank, None])
                places[:, j] = len(self.all) + blank
                entries[:, j] = np.where(blank, 1, scaling(variable.values))
                units = float(scaling.shift[0]), float(scaling.scale[0])
                self.all.append(Line(variable.name, None, variable.is_date, *units))
                self.all.append(Line(variable.name, MISSING))
            else:
                variable = variable.condensed(MOST_LEVELS)
                places[:, j] = len(self.all) + variable.values
                self.all += [Line(variable.name, level) for level in variable.levels or ()]
            self.starts.append(len(self.all))
        starts = np.arange(0, rows * d + 1, d, dtype=np.int32)
        self.matrix = sparse.csr_array(
            (entries.ravel(), places.ravel(), starts), shape=(rows, len(self.all))
        )
        self.numbers = np.flatnonzero([line.level is None for line in self.all])

    def moments(self, rows: sparse.csr_array, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Each line's mean and variance in these rows. Missing numbers are skipped."""
        weights = weights / weights.sum()
        means, squares = weights @ rows, weights @ rows.power(2)
        known = np.ones(len(means))
        known[self.numbers] -= means[self.numbers + 1]
        known[known < 1e-9] = np.nan
        means, squares = means / known, squares / known
        # A number's variance is the sample's, with n − 1, as papers give it.
        count = known[self.numbers] / (weights @ weights)
        variances = np.maximum(squares - means**2, 0)
        variances[self.numbers] *= count / np.maximum(count - 1, 1)
        return means, variances
