"""A study: which tests run on which samples, how often, and from which seed."""

import hashlib
import json
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from lstt_core.base.checks import check_level, one_of, whole_number
from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.experiments.samplers import SAME, Point, Sampler, ScenarioSampler
from lstt_core.permutation.pvalue import rejection_rank, too_few_shuffles
from lstt_core.permutation.run import check_resamples
from lstt_core.ratio.settings import ClassicSettings
from lstt_core.stats.methods import METHODS, start_run
from lstt_core.version import __version__

# The titles of the tests that a study can run, by keys that are stable: study files hold them.
CONTENDERS = {"classic": METHODS["classic"].title, "holdout": "Held-out LSTT"} | {
    name: statistic.title for name, statistic in METHODS.items()
}
# The classic test runs as two contenders, which differ in this setting alone.
_ESTIMATORS = {"classic": "plugin", "holdout": "holdout"}
MAX_TRIALS = 100_000
PVALUE_BINS = 20
# The distribution of p is the rejection rate at every level.
PVALUE_LEVELS = tuple(edge / PVALUE_BINS for edge in range(1, PVALUE_BINS))


@dataclass(frozen=True)
class Count:
    """The rejections at each of a study's levels, in a stretch of trials by one version."""

    trials: int = 0
    rejections: tuple[int, ...] = ()
    version: str = __version__

    def __add__(self, other: "Count") -> "Count":
        pairs = zip_longest(self.rejections, other.rejections, fillvalue=0)
        return Count(self.trials + other.trials, tuple(a + b for a, b in pairs))


@dataclass(frozen=True)
class Cell:
    """One test at one point."""

    point: Point
    method: str


@dataclass(frozen=True, eq=False)
class Study:
    """With `target_power`, the sizes are tried in turn, and only as far as the target needs."""

    sampler: Sampler
    methods: tuple[str, ...]
    trials: int = 200
    n_resamples: int = 199
    levels: tuple[float, ...] = (0.05,)
    seed: int = 0
    target_power: float | None = None

    def __post_init__(self) -> None:
        if not self.methods:
            raise InputError("Choose at least one test.")
        for method in self.methods:
            one_of("A method", method, CONTENDERS)
        whole_number("The number of trials", self.trials, 1, MAX_TRIALS)
        whole_number("The seed", self.seed, 0)
        check_resamples(self.n_resamples)
        for level in self.levels:
            if rejection_rank(check_level(level), self.n_resamples) == 0:
                raise InputError(too_few_shuffles(level, self.n_resamples))
        if self.levels == PVALUE_LEVELS and (self.n_resamples + 1) % PVALUE_BINS:
            raise InputError(
                f"For {PVALUE_BINS} equal bins of p, the number of shuffles must be one less "
                f"than a multiple of {PVALUE_BINS}, such as 99 or 199, not {self.n_resamples}."
            )
        if self.target_power is not None:
            self._check_target(self.target_power)

    @cached_property
    def options(self) -> dict[str, dict[str, Any]]:
        """Each chosen test, in the usual order, with its keywords. Only the classic has any."""
        classic = {
            name: ClassicSettings(**self.sampler.grid, estimator=estimator).to_dict()
            for name, estimator in _ESTIMATORS.items()
        }
        return {name: classic.get(name, {}) for name in CONTENDERS if name in self.methods}

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(
            Cell(point, method) for point in self.sampler.points for method in self.options
        )

    @property
    def settings(self) -> dict[str, Any]:
        """All that the results depend on, as plain JSON values."""
        return self.sampler.settings | {
            "methods": list(self.options),
            "options": self.options,
            "trials": self.trials,
            "n_resamples": self.n_resamples,
            "levels": list(self.levels),
            "seed": self.seed,
            "target_power": self.target_power,
        }

    def trial(self, cell: Cell, index: int) -> list[bool]:
        """Whether the test rejects at each level. It shuffles only until that is settled."""
        data_seed, shuffle_seed = trial_seeds(self.seed, cell.point, index)
        samples = self.sampler.draw(cell.point, data_seed)
        if samples.design.least_pvalue == 1:
            # No shuffle can change these samples, as when they share no stratum.
            return [False] * len(self.levels)
        method = "classic" if cell.method in _ESTIMATORS else cell.method
        run = start_run(method, samples, shuffle_seed, **self.options[cell.method])
        return [run.rejects(level, self.n_resamples) for level in self.levels]

    def _check_target(self, target: float) -> None:
        points = self.sampler.points
        if not isinstance(self.sampler, ScenarioSampler) or len({p.effect for p in points}) > 1:
            raise InputError("The rows needed can be found for one scenario at one effect size.")
        if len(self.levels) > 1:
            raise InputError("The rows needed can be found at one level only.")
        if points[0].truth == SAME:
            raise InputError(
                "P equals Q here, so no number of rows gives power. "
                "Choose a scenario and an effect size at which they differ."
            )
        if not self.levels[0] < target < 1:
            raise InputError(
                f"The target power must lie between the level ({self.levels[0]:g}) and 1, "
                f"such as 0.8, not {target:g}."
            )


def trial_seeds(seed: int, point: Point, index: int) -> tuple[int, int]:
    """The seeds of a trial's samples and of its shuffles. Study files depend on this recipe.

    The test is no part of it, so all tests meet the same samples. Nor are the other points.
    """
    name = json.dumps([seed, point.truth, point.m, point.n, point.eta, point.effect, index])
    words = np.frombuffer(hashlib.sha256(name.encode()).digest(), dtype="<u8")
    return int(words[0]), int(words[1])
