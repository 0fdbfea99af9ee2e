"""The experiments that the lesson runs: the test used well, and the ways it is misused."""

import itertools
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import Work
from lstt_core.design.of_arrays import collection_of
from lstt_core.lesson.example import AXIS
from lstt_core.permutation.result import RunResult
from lstt_core.permutation.run import PermutationRun
from lstt_core.ratio.density_ratio import fit_samples
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.scenarios import SCENARIOS, Scenario
from lstt_core.stats.methods import start_run

# All simulations take turns, so that they never hold more than one core between them.
_core = threading.Lock()

LEVEL = 0.05
# With 39 shuffles p can be exactly 0.05, and with 99 exactly any of LEVELS.
SHUFFLES = 39
LEVELS = (0.01, 0.05, 0.1, 0.2)
FINE_SHUFFLES = 99

PUZZLE_ROWS = 60
# Each run of six rounds holds these in a new order. The differences are near the eye's limit.
_CASES = (
    ("shift", 0.7, "P is Q moved to the right."),
    ("scale", 0.45, "P is more spread out than Q."),
    ("correlation", 0.75, "P is slanted, and Q is round."),
    *[("none", 0.0, "Any difference that you saw came from chance.")] * 3,
)

# A modest shift, so that a few shuffles reach the observed PE and there is something to count.
FOLLOWED_ROWS, FOLLOWED_SHIFT = 50, 0.9
FOLLOWED_SEED, FOLLOWED_SHUFFLES = 1, 499

ROWS = 30
SHIFT = 1.2
# The more cells there are to choose from, the more a frozen choice flatters the observed split.
WIDE_GRID: dict[str, Any] = {"sigma_scale": (0.25, 0.5, 1, 2), "lam": (0.001, 0.01, 0.1, 1)}
PEOPLE = 15
VISITS = 3
VISIT_NOISE = 0.4
EXTRA_SPREAD = 0.8
TINY_SHIFT = 0.1
HUGE_ROWS = (100, 1000, 5000)
# A few wide bumps are enough for a shift, and keep thousands of rows quick.
_SMALL_MODEL: dict[str, Any] = {"sigma_scale": 2, "lam": 0.001, "n_centers": 5}
CHOICE_ROWS = 80
CHOICE_EFFECTS = {"shift": 0.6, "blobs": 0.95}
NARROW, WIDE = 0.15, 2.0


@dataclass(frozen=True)
class Arm:
    """One way to test. `start(i)` is experiment i, which depends on the seed i alone.

    Unless P and Q `differ`, a rejection is a false alarm.
    """

    title: str
    differ: bool
    start: Callable[[int], PermutationRun]


class Simulation(Work):
    """A whole experiment, repeated a few trials at a time. Visitors share the results."""

    def __init__(self, *arms: Arm, trials: int, shuffles: int = SHUFFLES) -> None:
        super().__init__()
        self.arms, self.trials, self.shuffles = arms, trials, shuffles
        self._pvalues: list[list[float]] = []

    @property
    def done(self) -> int:
        return len(self._pvalues)

    def step(self, total: int, units: int) -> None:
        with self.pace.timing():
            runs = (arm.start(self.done) for arm in self.arms)
            self._pvalues.append([run.result(self.shuffles).pvalue for run in runs])

    def pvalues(self, count: int, seconds: float = 0.0) -> FloatArray:
        """(trials, arms): up to `count` trials, after about `seconds` of work on those missing."""
        count = min(count, self.trials)
        if seconds and self.done < count and _core.acquire(timeout=seconds):
            try:
                self.extend_for(seconds, count)
            finally:
                _core.release()
        return np.array(self._pvalues[:count]).reshape(-1, len(self.arms))


def _draw(key: str, rows: int, d: int, effect: float, seed: int) -> Samples:
    return as_samples(*SCENARIOS[key].draw(rows, rows, d, effect, seed))


def _start(
    key: str,
    rows: int,
    d: int,
    effect: float,
    seed: int,
    /,
    method: str = "classic",
    **options: Any,
) -> PermutationRun:
    return start_run(method, _draw(key, rows, d, effect, seed), seed, **options)


@dataclass(frozen=True, eq=False)
class Puzzle:
    """A round of the game: do two clouds of points come from the same distribution?"""

    number: int
    scenario: Scenario
    effect: float
    explanation: str
    samples: Samples

    @property
    def differ(self) -> bool:
        return self.effect > 0


def puzzle(number: int) -> Puzzle:
    """Round `number`, counted from 0. Everyone gets the same rounds."""
    run, place = divmod(number, len(_CASES))
    key, effect, explanation = _CASES[np.random.default_rng(run).permutation(len(_CASES))[place]]
    samples = _draw(key, PUZZLE_ROWS, 2, effect, number)
    return Puzzle(number, SCENARIOS[key], effect, explanation, samples)


@lru_cache(maxsize=256)
def puzzle_pvalue(number: int) -> float:
    """The classic test's p for that round."""
    return start_run("classic", puzzle(number).samples, number).result(FINE_SHUFFLES).pvalue


def followed_run() -> PermutationRun:
    """The one experiment whose shuffles the lesson follows."""
    return _start("shift", FOLLOWED_ROWS, 2, FOLLOWED_SHIFT, FOLLOWED_SEED)


@cache
def followed_result() -> RunResult:
    return followed_run().result(FOLLOWED_SHUFFLES)


_tuned_anew = partial(_start, "none", ROWS, 2, 0.0, **WIDE_GRID)


def _frozen(seed: int) -> PermutationRun:
    """With the observed split's σ and λ in every shuffle."""
    ratio = fit_samples(samples := _draw("none", ROWS, 2, 0.0, seed), seed, **WIDE_GRID)
    return start_run("classic", samples, seed, sigma=ratio.sigma, lam=ratio.lam)


@cache
def frozen_false_alarm() -> tuple[RunResult, RunResult]:
    """Both tests in the first experiment where only the frozen one raises an alarm."""
    pairs = ((_tuned_anew(seed), _frozen(seed)) for seed in itertools.count())
    anew, frozen = next(
        (anew, frozen)
        for anew, frozen in pairs
        if frozen.rejects(LEVEL, SHUFFLES) and not anew.rejects(LEVEL, SHUFFLES)
    )
    return anew.result(SHUFFLES), frozen.result(SHUFFLES)


def visits(seed: int) -> FloatArray:
    """Two groups from one population: (groups, people, visits)."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(2, PEOPLE, 1)) + VISIT_NOISE * rng.normal(size=(2, PEOPLE, VISITS))


def _visits(seed: int, whole_people: bool = False) -> PermutationRun:
    rows = as_samples(*visits(seed).reshape(2, -1))
    if whole_people:
        people = np.repeat(np.arange(2 * PEOPLE), VISITS).reshape(2, -1)
        rows = rows.under(collection_of(rows.m, rows.n, cluster=people))
    return start_run("classic", rows, seed)


def _averages(seed: int) -> PermutationRun:
    return start_run("classic", as_samples(*visits(seed).mean(axis=2)), seed)


def wide_over_narrow() -> FloatArray:
    """The true p/q along `AXIS` when P is the wider one."""
    return SCENARIOS["scale"].true_ratio(AXIS, EXTRA_SPREAD)


def tiny_difference() -> tuple[FloatArray, FloatArray, float]:
    """The densities along `AXIS` that the huge samples come from, and their true PE."""
    p, q = np.exp(SCENARIOS["shift"].log_densities(AXIS, TINY_SHIFT))
    return p, q, SCENARIOS["shift"].true_divergence(1, TINY_SHIFT)


def choice_samples(key: str, seed: int) -> Samples:
    return _draw(key, CHOICE_ROWS, 2, CHOICE_EFFECTS[key], seed)


def _choices(key: str) -> Simulation:
    start = partial(_start, key, CHOICE_ROWS, 2, CHOICE_EFFECTS[key])
    return Simulation(
        Arm("Narrow bumps", True, partial(start, sigma_scale=NARROW, lam=0.1)),
        Arm("Wide bumps", True, partial(start, sigma_scale=WIDE, lam=0.1)),
        Arm("Aggregated", True, partial(start, method="aggregated")),
        trials=50,
    )


_wider = partial(_start, "scale", 2 * ROWS, 1, EXTRA_SPREAD)
_tiny = partial(_start, "shift", **_SMALL_MODEL)

SIMULATIONS = {
    "errors": Simulation(
        Arm("P equals Q", False, partial(_start, "shift", ROWS, 1, 0.0)),
        Arm("P is shifted", True, partial(_start, "shift", ROWS, 1, SHIFT)),
        trials=100,
        shuffles=FINE_SHUFFLES,
    ),
    "frozen": Simulation(
        Arm("Tuned again in every shuffle", False, _tuned_anew),
        Arm("Tuned only once", False, _frozen),
        trials=200,
    ),
    "dependent": Simulation(
        Arm("Shuffling single visits", False, _visits),
        Arm("One average per person", False, _averages),
        Arm("Shuffling whole people", False, partial(_visits, whole_people=True)),
        trials=100,
    ),
    "direction": Simulation(
        Arm("p/q: wide over narrow", True, _wider),
        Arm("q/p: narrow over wide", True, partial(_wider, direction="q/p")),
        trials=100,
    ),
    "huge": Simulation(
        *(Arm(f"{n:,} rows each", True, partial(_tiny, n, 1, TINY_SHIFT)) for n in HUGE_ROWS),
        trials=50,
    ),
    **{key: _choices(key) for key in CHOICE_EFFECTS},
}
