"""The one experiment whose shuffles the lesson follows."""

from functools import cache

from lstt_core.permutation.result import RunResult
from lstt_core.permutation.run import PermutationRun
from lstt_core.samples.samples import as_samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.methods import start_run

ROWS = 50
# A modest shift, so that a few shuffles reach the observed PE and there is something to count.
SHIFT = 0.9
SEED = 1
SHUFFLES = 499


def start() -> PermutationRun:
    return start_run(
        "classic", as_samples(*SCENARIOS["shift"].draw(ROWS, ROWS, 2, SHIFT, SEED)), SEED
    )


@cache
def finished() -> RunResult:
    return start().result(SHUFFLES)
