"""The experiments that the lesson runs: the test used well, and the ways it is misused."""

import itertools
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, cast

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import Work
from lstt_core.design.of_arrays import collection_of
from lstt_core.lesson.example import AXIS
from lstt_core.permutation.result import RunResult
from lstt_core.permutation.run import PermutationRun
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.scenarios import SCENARIOS, Scenario
from lstt_core.stats.classic import ClassicResult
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
    *[("none", 0.0, "Whatever you saw was chance.")] * 3,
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


class Simulation(Work):
    """A whole experiment, repeated a few trials at a time.

    `trial(i)` gives one p for each arm from the seed i, so visitors can share the results.
    `arms` says by title whether P and Q differ. Where they do not, a rejection is a false alarm.
    """

    def __init__(
        self, arms: dict[str, bool], trial: Callable[[int], Sequence[float]], trials: int
    ) -> None:
        super().__init__()
        self.arms, self.trial, self.trials = arms, trial, trials
        self._pvalues: list[Sequence[float]] = []

    @property
    def done(self) -> int:
        return len(self._pvalues)

    def step(self, total: int, units: int) -> None:
        with self.pace.timing():
            self._pvalues.append(self.trial(self.done))

    def pvalues(self, count: int, seconds: float = 0.0) -> FloatArray:
        """(trials, arms): up to `count` trials, after about `seconds` of work on those missing."""
        count = min(count, self.trials)
        if seconds and self.done < count and _core.acquire(timeout=seconds):
            try:
                self.extend_for(seconds, count)
            finally:
                _core.release()
        return np.array(self._pvalues[:count]).reshape(-1, len(self.arms))


def _draw(key: str, rows: int, d: int, effect: float | None, seed: int) -> Samples:
    return as_samples(*SCENARIOS[key].draw(rows, rows, d, effect, seed))


def _test(
    samples: Samples, seed: int, method: str = "classic", shuffles: int = SHUFFLES, **options: Any
) -> RunResult:
    return start_run(method, samples, seed, **options).result(shuffles)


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
    return _test(puzzle(number).samples, number, shuffles=FINE_SHUFFLES).pvalue


def followed_run() -> PermutationRun:
    """The one experiment whose shuffles the lesson follows."""
    samples = _draw("shift", FOLLOWED_ROWS, 2, FOLLOWED_SHIFT, FOLLOWED_SEED)
    return start_run("classic", samples, FOLLOWED_SEED)


@cache
def followed_result() -> RunResult:
    return followed_run().result(FOLLOWED_SHUFFLES)


def _errors(seed: int) -> list[float]:
    worlds = (_draw("shift", ROWS, 1, shift, seed) for shift in (0.0, SHIFT))
    return [_test(samples, seed, shuffles=FINE_SHUFFLES).pvalue for samples in worlds]


def _frozen_tests(seed: int) -> tuple[RunResult, RunResult]:
    """The test as it should be, and with the observed split's σ and λ in every shuffle."""
    samples = _draw("none", ROWS, 2, None, seed)
    honest = cast(ClassicResult, _test(samples, seed, **WIDE_GRID))
    return honest, _test(samples, seed, sigma=honest.ratio.sigma, lam=honest.ratio.lam)


def _frozen(seed: int) -> list[float]:
    return [result.pvalue for result in _frozen_tests(seed)]


@cache
def frozen_false_alarm() -> tuple[RunResult, RunResult]:
    """Both tests in the first experiment where only the frozen one raises an alarm."""
    pairs = map(_frozen_tests, itertools.count())
    return next(pair for pair in pairs if pair[1].pvalue <= LEVEL < pair[0].pvalue)


def visits(seed: int) -> FloatArray:
    """Two groups from one population: (groups, people, visits)."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(2, PEOPLE, 1)) + VISIT_NOISE * rng.normal(size=(2, PEOPLE, VISITS))


def _dependent(seed: int) -> list[float]:
    values = visits(seed)
    rows, averages = as_samples(*values.reshape(2, -1)), as_samples(*values.mean(axis=2))
    people = np.repeat(np.arange(2 * PEOPLE), VISITS).reshape(2, -1)
    clustered = rows.under(collection_of(rows.m, rows.n, cluster=people))
    return [_test(samples, seed).pvalue for samples in (rows, averages, clustered)]


def wide_over_narrow() -> FloatArray:
    """The true p/q along `AXIS` when P is the wider one."""
    return SCENARIOS["scale"].true_ratio(AXIS, EXTRA_SPREAD)


def _direction(seed: int) -> list[float]:
    samples = _draw("scale", 2 * ROWS, 1, EXTRA_SPREAD, seed)
    return [_test(samples, seed, direction=direction).pvalue for direction in ("p/q", "q/p")]


def tiny_difference() -> tuple[FloatArray, FloatArray, float]:
    """The densities along `AXIS` that the huge samples come from, and their true PE."""
    p, q = np.exp(SCENARIOS["shift"].log_densities(AXIS, TINY_SHIFT))
    return p, q, SCENARIOS["shift"].true_divergence(1, TINY_SHIFT)


def _huge(seed: int) -> list[float]:
    sizes = (_draw("shift", rows, 1, TINY_SHIFT, seed) for rows in HUGE_ROWS)
    return [_test(samples, seed, **_SMALL_MODEL).pvalue for samples in sizes]


def choice_samples(key: str, seed: int) -> Samples:
    return _draw(key, CHOICE_ROWS, 2, CHOICE_EFFECTS[key], seed)


def _choice(key: str, seed: int) -> list[float]:
    samples = choice_samples(key, seed)
    fixed = [_test(samples, seed, sigma_scale=width, lam=0.1).pvalue for width in (NARROW, WIDE)]
    return [*fixed, _test(samples, seed, "aggregated").pvalue]


_CHOICES = dict.fromkeys(("Narrow bumps", "Wide bumps", "Aggregated"), True)

SIMULATIONS = {
    "errors": Simulation({"P equals Q": False, "P is shifted": True}, _errors, trials=100),
    "frozen": Simulation(
        {"Tuned anew in every shuffle": False, "Tuned once, then frozen": False},
        _frozen,
        trials=200,
    ),
    "dependent": Simulation(
        dict.fromkeys(
            ("Shuffling single visits", "One average per person", "Shuffling whole people"), False
        ),
        _dependent,
        trials=100,
    ),
    "direction": Simulation(
        {"p/q: wide over narrow": True, "q/p: narrow over wide": True}, _direction, trials=100
    ),
    "huge": Simulation({f"{rows:,} rows a side": True for rows in HUGE_ROWS}, _huge, trials=50),
    **{key: Simulation(_CHOICES, partial(_choice, key), trials=50) for key in CHOICE_EFFECTS},
}
