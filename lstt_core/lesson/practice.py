"""Practice: the mystery pairs of a student's seed, their truths, and links that repeat a run."""

import hashlib
import unicodedata
from dataclasses import dataclass
from typing import Any

from lstt_core.base.errors import InputError
from lstt_core.lesson.simulations import LEVEL
from lstt_core.permutation.run import PermutationRun
from lstt_core.permutation.statistic import Statistic
from lstt_core.plots.live.problem import live_problem
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.stats.familiar import KolmogorovSmirnov, MeanDifference
from lstt_core.workbench.link import write_link
from lstt_core.workbench.sources import MAX_SEED, Generated
from lstt_core.workbench.view import Display, Settings, View

# A student's stored answers belong to these pairs, so a change to what a seed deals needs a new
# version here.
VERSION = 1
PAIRS, ROWS, SHUFFLES = 8, 80, 199
MAX_SEED_LENGTH = 60
TESTS: dict[str, type[Statistic]] = {
    test.method: test for test in (MeanDifference, KolmogorovSmirnov, ClassicStatistic)
}


@dataclass(frozen=True)
class Case:
    """`kind` is "equal", "tiny" (no test is likely to find it) or "clear" (one of them is)."""

    kind: str
    scenario: str
    effect: float
    truth: str
    advice: str = ""


_CHANCE = "Any difference that you saw came from chance."
_FEW_ROWS = f"With {ROWS} rows in each sample, every test usually misses so small a difference."
EQUAL = (
    Case("equal", "none", 0.0, "Both samples come from the same round cloud.", _CHANCE),
    Case("equal", "shift", 0.0, "Both samples come from the same round cloud.", _CHANCE),
    Case("equal", "banana", 0.0, "Both samples come from the same curved cloud.", _CHANCE),
)
TINY = (
    Case("tiny", "shift", 0.1, "P is moved to the right by 0.1 standard deviations.", _FEW_ROWS),
    Case("tiny", "correlation", 0.1, "The correlation is 0.1 in P, and 0 in Q.", _FEW_ROWS),
)
CLEAR = (
    Case(
        "clear",
        "shift",
        0.6,
        "P is moved to the right by 0.6 standard deviations.",
        "The difference of means is made for such a shift, and usually finds it.",
    ),
    Case(
        "clear",
        "scale",
        0.6,
        "P has the same centre as Q, but it is 1.6 times as wide.",
        "The difference of means cannot see this. The least-squares test usually finds it.",
    ),
    Case(
        "clear",
        "correlation",
        0.85,
        "The correlation is 0.85 in P, and 0 in Q.",
        "Each column alone is the same in P and Q, so only the least-squares test can see this.",
    ),
    Case(
        "clear",
        "ring",
        0.95,
        "P is a cloud and Q is a ring, with the same means, variances and correlation.",
        "The difference of means cannot see this. The least-squares test usually finds it.",
    ),
    Case(
        "clear",
        "banana",
        0.7,
        "P and Q are two curved clouds, and one lies a little above the other.",
        "The least-squares test usually finds this.",
    ),
)


@dataclass(frozen=True)
class Mystery:
    """`seed` draws both the rows and the shuffles."""

    case: Case
    seed: int

    @property
    def source(self) -> Generated:
        return Generated(self.case.scenario, ROWS, ROWS, 2, self.case.effect, self.seed)

    @property
    def samples(self) -> Samples:
        return as_samples(*self.source.recipe.draw(ROWS, ROWS, 2, self.case.effect, self.seed))

    def run(self, test: str) -> PermutationRun:
        return PermutationRun(TESTS[test](self.samples, self.seed))

    def link(self, test: str) -> str:
        """The query of the Workbench's view in which this test has the same rows and shuffles."""
        own = test == ClassicStatistic.method
        display = Display() if own else Display(tab="beside", beside=test)
        settings = Settings(shuffles=SHUFFLES, level=LEVEL, seed=self.seed)
        return write_link(View(self.source, settings, display))


def tidy_seed(text: str) -> str:
    """Capitals, spaces and full-width digits do not count, as a teacher must type the same seed."""
    seed = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    if not 0 < len(seed) <= MAX_SEED_LENGTH or not seed.isprintable():
        raise InputError(
            f"A seed has 1 to {MAX_SEED_LENGTH} letters or digits, such as a student number."
        )
    return seed


def deal(text: str) -> list[Mystery]:
    """Two or three pairs are equal, one or two differ very little, and the others clearly."""
    seed = tidy_seed(text)

    # A hash, because numpy does not promise the same choices in every release.
    def chance(*about: object) -> int:
        return int.from_bytes(hashlib.sha256(" ".join(map(str, (seed, *about))).encode()).digest())

    def mixed(cases: tuple[Case, ...], why: str) -> tuple[Case, ...]:
        return tuple(sorted(cases, key=lambda case: chance(why, case.kind, case.scenario)))

    equal = mixed(EQUAL, "choice")[: 2 + chance("equal") % 2]
    tiny = mixed(TINY, "choice")[: 1 + chance("tiny") % 2]
    cases = mixed((*equal, *tiny, *mixed(CLEAR, "choice"))[:PAIRS], "order")
    return [Mystery(case, chance("rows", i) % (MAX_SEED + 1)) for i, case in enumerate(cases)]


def sheet(text: str) -> dict[str, Any]:
    """All that the browser needs to run a seed's practice by itself."""
    pairs = [
        vars(mystery.case)
        | {
            "problem": live_problem(mystery.run(ClassicStatistic.method).statistic),
            "links": {test: mystery.link(test) for test in TESTS},
        }
        for mystery in deal(text)
    ]
    return {"seed": tidy_seed(text), "shuffles": SHUFFLES, "level": LEVEL, "pairs": pairs}
