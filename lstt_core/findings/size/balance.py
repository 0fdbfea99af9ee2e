"""Every column on both sides, how far apart they are, and how near the weights bring them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import checkpoint
from lstt_core.findings.size.model import MAX_RATIO
from lstt_core.findings.size.strata import Strata
from lstt_core.findings.size.tilt import tilted
from lstt_core.numerics.scaling import scaling_of
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import MISSING, Variable

# The usual bound on a standardised mean difference that counts as balanced (Austin, 2009).
BALANCED = 0.1
# What is left when A is weighted, and when B is.
WEIGHTED = ("smd_weighted_a", "smd_weighted")
# A line that hardly varies must not be balanced at the cost of all the others.
LEAST_SPREAD = 0.05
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
            checkpoint()
            if variable.levels is None:
                blank = np.isnan(variable.values)
                scaling = scaling_of(variable.values[~blank, None])
                places[:, j] = len(self.all) + blank
                entries[:, j] = np.where(blank, 1, scaling(variable.values))
                units = float(scaling.shift[0]), float(scaling.scale[0])
                self.all.append(Line(variable.title, None, variable.is_date, *units))
                self.all.append(Line(variable.title, MISSING))
            else:
                variable = variable.condensed(MOST_LEVELS)
                places[:, j] = len(self.all) + variable.values
                self.all += [Line(variable.title, level) for level in variable.levels or ()]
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


@dataclass(frozen=True)
class Weighting:
    """What the weights of one table achieve."""

    rows: int
    effective_rows: float  # Kish's (Σw)² / Σw²
    clipped: int
    largest_smd: float  # the absolute value
    largest_in: str  # its column

    @property
    def balances(self) -> bool:
        return self.largest_smd <= BALANCED


@dataclass(frozen=True, eq=False)
class Balance:
    """`lines` has column, level, is_date, mean_a, sd_a, mean_b, sd_b, smd and the WEIGHTED."""

    lines: pd.DataFrame
    weights: FloatArray | None  # (m + n,)
    sides: tuple[Weighting, ...]  # A's and B's; none without weights
    within: bool  # whether the figures before weighting are with the strata evened out


def measure_balance(samples: Samples, log_ratio: FloatArray | None) -> Balance:
    """An SMD is B's mean less A's, over the root of their mean variance before any weighting.

    A weighted table is held against the other as that is, so the weights alone give its SMDs.
    """
    m, n, variables, strata = samples.m, samples.n, samples.summarised, Strata(samples.design)
    base, within = 2 * samples.design.weights, bool(strata.count)
    # The strata are balanced too, or the weights could match a mean by changing their mix.
    lines, parts = Lines([*variables, *strata.variables]), (slice(m), slice(m, None))
    shown = lines.starts[len(variables)]
    cells = [lines.matrix[part] for part in parts]
    means, variances = np.stack(
        [lines.moments(own, base[part]) for own, part in zip(cells, parts, strict=True)], axis=1
    )
    spread = np.sqrt(variances.mean(axis=0))
    table = _values(lines, means, variances)
    table["smd"] = _standardised(means[1] - means[0], spread)
    table[list(WEIGHTED[::-1])] = np.nan
    if log_ratio is None:
        return Balance(_told(table[:shown]), None, (), within)
    weights, sides = np.empty(m + n), []
    cases = np.split(np.ones(m + n) if samples.design.cases is None else samples.design.cases, [m])
    even, scale = [own / own.sum() for own in cases], np.fmax(spread, LEAST_SPREAD)
    log_ratio = log_ratio + strata.log_mix
    for side, (part, sign) in enumerate(zip(parts, (-1, 1), strict=True)):
        other, target = cells[1 - side], even[1 - side] @ cells[1 - side]
        weights[part] = own = tilted(sign * log_ratio[part], even[side], cells[side], target, scale)
        counted = np.multiply(own, cases[side], dtype=float)
        gaps = lines.moments(cells[side], counted)[0] - lines.moments(other, even[1 - side])[0]
        table[WEIGHTED[side]] = left = _standardised(sign * gaps, spread)
        worst = int(np.fmax(np.abs(left[:shown]), 0).argmax())
        effective, clipped = float(counted.sum() ** 2 / (counted @ own)), own >= MAX_RATIO
        largest = float(np.fmax(abs(left[worst]), 0)), lines.all[worst].column
        sides.append(
            Weighting(samples.design.sizes[side], effective, int(cases[side] @ clipped), *largest)
        )
    return Balance(_told(table[:shown]), weights, tuple(sides), within)


def _values(lines: Lines, means: FloatArray, variances: FloatArray) -> pd.DataFrame:
    table = pd.DataFrame([vars(line) for line in lines.all])
    shift, scale = table.pop("shift"), table.pop("scale")
    for side, mean, variance in zip("ab", means, variances, strict=True):
        # Sums of weights miss 0 and 1 in their last digits.
        table[f"mean_{side}"] = (shift + scale * mean).where(table["level"].isna(), mean.round(9))
        table[f"sd_{side}"] = (scale * np.sqrt(variance)).where(table["level"].isna())
    return table


def _standardised(gaps: FloatArray, spread: FloatArray) -> FloatArray:
    """Infinite where each table holds one value of its own."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.abs(gaps) < 1e-9, 0, gaps / np.where(spread < 1e-5, 0, spread))


def _told(table: pd.DataFrame) -> pd.DataFrame:
    """Without what says nothing: that no cell is missing, or the first of two levels."""
    table = table[(table["level"] != MISSING) | (table["mean_a"] + table["mean_b"] > 0)]
    by_column = table.groupby("column", sort=False)["level"]
    mirrored = (by_column.transform("count") == 2) & (by_column.cumcount() == 0)
    return table[~mirrored].reset_index(drop=True)
