"""Cells that can say what they found."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.samples import Samples
from lstt_core.stats.aggregated.cells import Cells


@dataclass(frozen=True)
class Cause:
    """What a group of cells looks at in a column. `value` is in the units of `Samples.pooled`.

    "repeated": the rows that hold `value`. "high" and "low": those from `value` up, or down.
    "misfit": how far a value is from what the rest of its row predicts.
    """

    kind: Literal["repeated", "high", "low", "misfit"]
    value: float | None = None


@dataclass(frozen=True, eq=False)
class Block:
    """Each group of the cells has its table column and, if it is a tabular view's, its cause."""

    cells: Cells
    sources: IntArray
    causes: tuple[Cause, ...] = ()


def known_values(samples: Samples, column: int) -> tuple[FloatArray, BoolArray]:
    """An array column, and where it is not a stand-in for a missing cell.

    Only a number with gaps is encoded as exactly two columns: its values, and then their flag.
    """
    values, sources = np.ascontiguousarray(samples.pooled[:, column]), samples.sources
    if sources and sources.count(sources[column]) == 2 and sources.index(sources[column]) == column:
        return values, samples.pooled[:, column + 1] == 0
    return values, np.ones(len(values), dtype=bool)
