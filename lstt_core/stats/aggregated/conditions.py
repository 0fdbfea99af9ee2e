"""The conditions that rules are made of. They come from the pooled rows, without their labels."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.samples.samples import Samples

QUANTILES = (0.25, 0.5, 0.75)
# A number with so few distinct values, such as a rating, is cut between all of them.
FEW_VALUES = 6
# A cut may move by this share of the rows to reach a rounder value.
LEEWAY = 0.025
# A condition must hold for this share of the rows, and fail for as many.
MIN_SHARE = 0.02
MAX_CONDITIONS = 1200
# Few rows could bear out no rule among more conditions than this for each of them.
CONDITIONS_A_ROW = 10


@dataclass(frozen=True)
class Condition:
    """On one array column. A missing number meets none."""

    column: int
    relation: Literal["<=", ">", "=="]
    value: float

    def met(self, samples: Samples) -> BoolArray:
        return self.holds(*samples.known(self.column))

    def holds(self, values: FloatArray, known: BoolArray) -> BoolArray:
        test = {"<=": np.less_equal, ">": np.greater, "==": np.equal}[self.relation]
        return np.asarray(test(values, self.value) & known)


def conditions_of(samples: Samples, rows: IntArray) -> tuple[list[Condition], BoolArray]:
    """The conditions, and which of these rows meet each: (conditions, rows)."""
    found: list[Condition] = []
    met = []
    most = min(MAX_CONDITIONS, CONDITIONS_A_ROW * len(rows))
    for column, feature in enumerate(samples.features):
        # By now there are enough cuts at a median, which no later one would displace.
        if len(found) >= 2 * len(QUANTILES) * most:
            break
        values, known = samples.known(column, rows)
        for condition in _candidates(column, np.sort(values[known]), feature.is_level):
            holds = condition.holds(values, known)
            if MIN_SHARE <= holds.mean() <= 1 - MIN_SHARE:
                found.append(condition)
                met.append(holds)
    table = np.reshape(met, (len(met), len(rows))).astype(bool)
    evenest = np.argsort(np.abs(table.mean(axis=1) - 0.5), kind="stable")
    kept = np.sort(evenest[:most])
    return [found[place] for place in kept], table[kept]


def _candidates(column: int, ordered: FloatArray, is_level: bool) -> Iterator[Condition]:
    distinct = np.unique(ordered)
    if len(distinct) == 2:
        # "Not this level" is left to the category's other levels.
        yield from (Condition(column, "==", float(value)) for value in distinct[int(is_level) :])
    elif len(distinct) > 2:
        quartiles = (_cut(ordered, share, distinct[-2]) for share in QUANTILES)
        for cut in sorted(
            set(distinct[:-1].tolist() if len(distinct) <= FEW_VALUES else quartiles)
        ):
            yield Condition(column, "<=", cut)
            yield Condition(column, ">", cut)


def _cut(ordered: FloatArray, share: float, highest: float) -> float:
    """The roundest value near a quantile."""
    places = np.rint((share + np.array([-LEEWAY, 0, LEEWAY])) * (len(ordered) - 1)).astype(int)
    low, middle, high = map(float, np.minimum(ordered[places], highest))
    if low == high:
        return middle
    # A multiple of the last step always lies in the range.
    coarsest = math.floor(math.log10(max(abs(low), abs(high)))) + 1
    for power in range(coarsest, math.floor(math.log10(high - low)) - 2, -1):
        for step in (5, 1):
            cut = float(f"{round(middle / max(step * 10.0**power, 1e-300)) * step}e{power}")
            if low <= cut <= high:
                return cut
    return middle
