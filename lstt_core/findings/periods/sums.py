"""The one pass over the rows: each measure's mean in each step, and how noisy that mean is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.findings.shifts import Measure, watched
from lstt_core.numerics.scaling import midranks, standardized
from lstt_core.samples.variables import Variable
from lstt_core.tables.steps import Steps

# Relations are watched between the most correlated of the first numbers, judged on some rows.
MOST_RELATIONS, RELATED_NUMBERS, SAMPLED_ROWS = 10, 30, 20_000


@dataclass(frozen=True, eq=False)
class Sums:
    """A column of each array is a series. A number has two: it is tested by its normal scores,
    which no wild value can sway, and shown by its values."""

    measures: list[Measure]
    tested: list[int]  # each measure's series
    shown: list[int]
    rows: FloatArray  # (steps,)
    centres: FloatArray  # (series,); the rest is in standard deviations from these
    scales: FloatArray
    cells: FloatArray  # (steps, series): how many are not missing
    means: FloatArray  # of those, or 0
    squares: FloatArray  # about those means

    @property
    def within(self) -> FloatArray:
        """Each series' variance among the rows of one step."""
        return np.asarray(self.squares.sum(axis=0) / (self.cells - 1).clip(0).sum(axis=0).clip(1))

    def by_period(self, period: IntArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """The steps' means, filled in so that, weighted by the rows, they give the mean of each
        period's known cells. And for each period, the share of those, and their variance over
        the usual one."""
        member = 1.0 * (period == np.arange(period.max() + 1)[:, None])
        count = member @ self.cells
        known = count / (member @ self.rows)[:, None]
        levels = (member @ (self.cells * self.means) / count.clip(1))[period]
        off = self.means - levels
        filled = levels + off * self.cells / np.maximum(self.rows[:, None] * known[period], 1e-9)
        squares, freedom = member @ (self.squares + self.cells * off**2), (count - 1).clip(0)
        usual = squares.sum(axis=0) / freedom.sum(axis=0).clip(1) + 1e-12
        return filled, known, squares / freedom.clip(1) / usual


def sums_of(variables: Sequence[Variable], steps: Steps) -> Sums:
    rows = np.bincount(steps.of_row).astype(float)
    measures, tested, shown, series = [], [], [], list[tuple[Any, ...]]()
    for measure, values in _measures(variables, steps):
        measures.append(measure)
        tested.append(len(series))
        series += [_summed(one, steps, rows) for one in values]
        shown.append(len(series) - 1)
    arrays = (np.stack(part, axis=-1) for part in zip(*series, strict=True))
    return Sums(measures, tested, shown, rows, *arrays)


def _measures(
    variables: Sequence[Variable], steps: Steps
) -> Iterator[tuple[Measure, list[FloatArray]]]:
    """Nothing here sees which period a row is in."""
    numbers: list[tuple[Variable, FloatArray]] = []
    for variable in variables:
        values, plain = variable.values, Measure.of(variable)
        known = ~np.isnan(values)
        if variable.levels is None:
            # A strong rhythm would take up the ranks.
            scores = values.copy()
            for rhythm in steps.rhythms.values():
                scores -= (
                    pd.Series(scores).groupby(rhythm[steps.of_row]).transform("median").to_numpy()
                )
            scores[known] = standardized(special.ndtri(midranks(scores[known, None])))[:, 0]
            yield plain, [scores, values]
            yield replace(plain, aspect="extremes", in_seconds=False), [np.abs(scores)]
            numbers += [(variable, scores)] * (len(numbers) < RELATED_NUMBERS)
        else:
            for code in watched(variable):
                yield Measure.of(variable, code), [variable.indicator(code or 0).values]
        if not known.all():
            yield replace(plain, aspect="missing", in_seconds=False), [1.0 * ~known]
    if len(numbers) < 2:
        return
    some = np.nan_to_num([scores[:: len(scores) // SAMPLED_ROWS + 1] for _, scores in numbers])
    pairs = np.transpose(np.triu_indices(len(numbers), 1))
    strongest = np.argsort(-np.abs(some @ some.T)[tuple(pairs.T)], kind="stable")
    for (a, x), (b, y) in ((numbers[i], numbers[j]) for i, j in pairs[strongest[:MOST_RELATIONS]]):
        if a.name != b.name and not np.isnan(x * y).all():
            names = f"{a.title} × {b.title}", f"{a.title} and {b.title}"
            yield Measure(*names, "relation", between=(a.name, b.name)), [x * y]


def _summed(values: FloatArray, steps: Steps, rows: FloatArray) -> tuple[Any, ...]:
    """The fields of `Sums`, from `centres` on, for one series."""
    known = ~np.isnan(values)
    values, step, hour = values[known], steps.of_row[known], steps.hour[known]
    centre, scale = values.mean(), values.std() or 1.0
    values, cells = (values - centre) / scale, np.bincount(step, minlength=len(rows))
    means = np.bincount(step, values, len(rows)) / cells.clip(1)
    inside = values - means[step]
    if steps.unit == "day" and hour.any():
        # The first and the last day may be cut short, and so hold only the night.
        for end in (step == step.min(), step == step.max()):
            if end.sum() < 0.8 * np.median(cells):
                usual = np.bincount(hour, inside) / np.bincount(hour).clip(1)
                means[step[end][0]] -= usual[hour[end]].mean()
    return centre, scale, 1.0 * cells, means, np.bincount(step, inside**2, len(rows))
