"""Where a study's samples come from: a scenario, or the rows of a labelled table."""

import hashlib
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any, Self

import numpy as np

from lstt_core.base.checks import one_of, whole_number
from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.design.free import MIN_ROWS
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.tables.plan import ColumnPlan

SAME = "same"
DIFFERENT = "different"
MAX_ROWS = 1_000_000
MAX_DIMENSION = 1000


@dataclass(frozen=True)
class Point:
    """One place on a curve. `truth` says whether P and Q are the same or different."""

    truth: str
    m: int
    n: int
    eta: float | None = None
    effect: float | None = None


@dataclass(frozen=True)
class ScenarioSampler:
    """Every size at every effect. A size is m, and n is `size_ratio` times that."""

    scenario: str
    sizes: tuple[int, ...]
    effects: tuple[float, ...] = ()
    dimension: int = 2
    size_ratio: float = 1.0

    def __post_init__(self) -> None:
        one_of("The scenario", self.scenario, SCENARIOS)
        whole_number("The dimension", self.dimension, 1, MAX_DIMENSION)
        if not 0 < self.size_ratio <= MAX_ROWS:
            raise InputError(f"The size ratio n/m must be above 0, not {self.size_ratio:g}.")
        if not self.points:
            raise InputError("Give at least one sample size.")

    @property
    def name(self) -> str:
        return self.scenario

    @property
    def grid(self) -> dict[str, Any]:
        return SCENARIOS[self.scenario].grid_options

    @cached_property
    def points(self) -> tuple[Point, ...]:
        check = SCENARIOS[self.scenario].check
        # Adding 0 turns −0 into 0, which would otherwise give other seeds.
        effects = {check(effect, self.dimension) + 0.0 for effect in self.effects or [None]}
        return tuple(
            Point(DIFFERENT if effect else SAME, *self._rows(size), effect=effect)
            for effect in sorted(effects)
            for size in sorted(set(self.sizes))
        )

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "scenario": self.scenario,
            "sizes": sorted({point.m for point in self.points}),
            "effects": sorted({point.effect or 0.0 for point in self.points}),
            "dimension": self.dimension,
            "size_ratio": float(self.size_ratio),
        }

    def through(self, points: Collection[Point]) -> Self:
        """With those of the points that lie on its curves."""
        sizes, effects = self.settings["sizes"], self.settings["effects"]
        fitting = [point for point in points if point.n == round(point.m * self.size_ratio)]
        return replace(
            self,
            sizes=_filled(sizes, [point.m for point in fitting if point.effect in effects]),
            effects=_filled(effects, [point.effect for point in fitting if point.m in sizes]),
        )

    def draw(self, point: Point, seed: int) -> Samples:
        scenario = SCENARIOS[self.scenario]
        return as_samples(*scenario.draw(point.m, point.n, self.dimension, point.effect, seed))

    def _rows(self, size: int) -> tuple[int, int]:
        m = whole_number("A sample size", size, MIN_ROWS, MAX_ROWS)
        n = round(m * self.size_ratio)
        return m, whole_number(f"Q's sample size beside {m:,} rows of P", n, MIN_ROWS, MAX_ROWS)


@dataclass(frozen=True, eq=False)
class TableSampler:
    """The paper's experiment: a share η of each group, and as much from the groups mixed.

    Under a design, whole units are drawn and mixed, so a point's sizes are those on average.
    """

    name: str
    table: Samples
    etas: tuple[float, ...]
    about: Mapping[str, Any] = field(default_factory=dict)  # how a study file knows the table

    @classmethod
    def of(cls, name: str, plan: ColumnPlan, etas: tuple[float, ...]) -> Self:
        about = {"kinds": plan.settings["kinds"], "design": plan.design.settings}
        return cls(name, plan.samples(), etas, about)

    def __post_init__(self) -> None:
        if self.table.design.account.too_slow:
            raise InputError(
                "This series has a trend, or remembers for too long, so no trial could give a "
                "verdict. Use a longer stretch of time, or the changes from step to step."
            )
        if not self.points:
            raise InputError("Give at least one share η.")

    @property
    def grid(self) -> dict[str, Any]:
        return {}

    @cached_property
    def points(self) -> tuple[Point, ...]:
        return tuple(
            Point(truth, *self._rows(eta), eta=float(eta))
            for truth in (DIFFERENT, SAME)
            for eta in sorted(set(self.etas))
        )

    @cached_property
    def settings(self) -> dict[str, Any]:
        digest = hashlib.sha256(np.ascontiguousarray(self.table.pooled, dtype="<f8").data)
        if self.table.scale is not None:
            # The columns' weights count too, but their last digits vary with the machine.
            digest.update(",".join(f"{scale:.6g}" for scale in self.table.scale).encode())
        for codes in self.table.design.ties(np.arange(len(self.table.pooled))).values():
            digest.update(codes.astype("<i8").data)
        return {
            "table_sha256": digest.hexdigest(),
            "group_sizes": [self.table.m, self.table.n],
            "columns": list(self.table.columns),
            "etas": sorted({float(eta) for eta in self.etas}),
            **self.about,
        }

    def through(self, points: Collection[Point]) -> Self:
        return replace(self, etas=_filled(self.etas, [point.eta for point in points]))

    def draw(self, point: Point, seed: int) -> Samples:
        """Rows are drawn without replacement, so the two samples never share one."""
        share = partial(share_of, eta=point.eta or 1.0)
        drawn = self.table.design.trial(seed, point.truth == SAME, (point.m, point.n), share)
        return self.table.take(drawn)

    def _rows(self, eta: float) -> tuple[int, int]:
        if not 0 < eta <= 1:
            raise InputError(f"η is a share of the rows, above 0 and at most 1, not {eta:g}.")
        m, n = share_of(self.table.m, eta), share_of(self.table.n, eta)
        if min(m, n) < MIN_ROWS:
            raise InputError(
                f"η = {eta:g} leaves {m:,} of {self.table.m:,} rows and {n:,} of "
                f"{self.table.n:,}. Each sample needs at least {MIN_ROWS}: use a larger η."
            )
        design = self.table.design
        if (units := share_of(design.most_folds, eta)) < MIN_ROWS:
            raise InputError(
                f"η = {eta:g} leaves {units} of a group's {design.most_folds:,} {design.noun}s. "
                f"Each sample needs at least {MIN_ROWS}: use a larger η."
            )
        return m, n


Sampler = ScenarioSampler | TableSampler


def _filled(values: Collection[Any], more: Collection[Any]) -> tuple[Any, ...]:
    return tuple(sorted({*values, *(one for one in more if min(values) < one < max(values))}))


def share_of(rows: int, eta: float) -> int:
    """⌊η·rows⌋ for η as it is written: in floating point, 0.29 · 100 falls short of 29."""
    return math.floor(Fraction(str(eta)) * rows)
