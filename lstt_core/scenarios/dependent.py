"""Scenarios whose rows are not independent. They stand apart, since no study can use them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.scenarios.gallery import SCENARIOS
from lstt_core.scenarios.scenario import Effect, Scenario

CLUSTER_ROWS = 10


@dataclass(frozen=True, kw_only=True)
class DependentScenario(Scenario):
    """A shift of normal rows, in which the rows of one unit share a part of their noise.

    Each row alone is distributed as in the plain shift, so the true ratio is the same.
    """

    design: str  # the keyword of `compare` that fits: "paired" or "cluster"
    unit: str  # the column that it names
    correlation: float  # between two rows of one unit

    def units(self, m: int, n: int) -> tuple[IntArray, IntArray]:
        """Each row's unit, from 0. No cluster lies in both samples, and every pair does."""
        if self.design == "paired":
            return np.arange(m), np.arange(n)
        return 2 * (np.arange(m) // CLUSTER_ROWS), 2 * (np.arange(n) // CLUSTER_ROWS) + 1

    def draw(
        self, m: int, n: int, d: int = 2, effect: float | None = None, seed: int = 0
    ) -> tuple[FloatArray, FloatArray]:
        shift = self.check(effect, d) * np.eye(1, d)
        own, units = super().draw(m, n, d, 0.0, seed), self.units(m, n)
        # One stream for each column, as for the rows' own noise, which has the keys 0 and 1.
        streams = (np.random.SeedSequence(seed, spawn_key=(2, column)) for column in range(d))
        shared = np.column_stack([np.random.default_rng(s).standard_normal(m + n) for s in streams])
        x, y = (
            np.sqrt(self.correlation) * shared[unit] + np.sqrt(1 - self.correlation) * noise
            for unit, noise in zip(units, own, strict=True)
        )
        return x + shift, y

    def tables(
        self, m: int, n: int, d: int = 2, effect: float | None = None, seed: int = 0
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows of `draw` as x1, x2, …, after a column that names each one's unit."""
        names = [f"x{j + 1}" for j in range(d)]
        a, b = (pd.DataFrame(rows, columns=names) for rows in self.draw(m, n, d, effect, seed))
        for table, units in zip((a, b), self.units(m, n), strict=True):
            table.insert(0, self.unit, [f"{self.unit[0].upper()}{unit + 1:04}" for unit in units])
        return a, b


_SHIFT = SCENARIOS["shift"]
_DEPENDENT = (
    DependentScenario(
        "pairs",
        "Pairs",
        "Each person is measured twice. People differ a lot, but each one changes only a little.",
        Effect("Change, in standard deviations", maximum=1.0, default=0.2, opening=0.4),
        _SHIFT.shapes,
        design="paired",
        unit="subject",
        correlation=0.95,
    ),
    DependentScenario(
        "classes",
        "Classes",
        f"The rows are pupils in classes of {CLUSTER_ROWS}. Classmates are alike, so chance alone "
        "can make P and Q look different.",
        Effect("Shift, in standard deviations", maximum=2.0, default=0.0),
        _SHIFT.shapes,
        design="cluster",
        unit="class",
        correlation=0.8,
    ),
)

ALL_SCENARIOS: dict[str, Scenario] = SCENARIOS | {one.key: one for one in _DEPENDENT}
