"""No statistic favours the observed split, as one would that prepared itself from the labels.

Preparing is what costs the time, so each test takes its kinds of data in turn and counts them
together. tests/design/test_level.py has many trials of each design's own shuffles.
"""

from itertools import cycle

import numpy as np
import pytest

from lstt_core.samples.samples import as_samples
from lstt_core.stats.methods import METHODS, start_run
from tests.design.test_designs import DESIGNS, draw, start
from tests.level import SHUFFLES, assert_level

# A choice among the columns is one way to use the labels, so most of these have several.
NULLS = {
    "equal sizes": lambda rng: rng.normal(size=(2, 15, 2)),
    "unequal sizes": lambda rng: (rng.normal(size=(8, 3)), rng.normal(size=(32, 3))),
    "sorted": lambda rng: np.sort(rng.normal(size=(2, 20))),
    "ratings": lambda rng: rng.integers(1, 6, (2, 20, 2)),
}
every_test = pytest.mark.parametrize("method", METHODS)


@every_test
def test_the_level_holds(method):
    rng, found = np.random.default_rng(1), {name: [] for name in NULLS}
    for seed, name in zip(range(400), cycle(NULLS)):
        run = start_run(method, as_samples(*NULLS[name](rng)), seed)
        found[name].append(run.result(SHUFFLES).pvalue)
    assert_level(np.concatenate(list(found.values())), ties=True)
    assert_level(found.pop("ratings"), ties=True)
    assert_level(np.concatenate(list(found.values())))


@every_test
def test_the_level_holds_under_designs(method):
    rng = np.random.default_rng(1)
    runs = (start(method, draw(design, rng), seed) for seed, design in enumerate(DESIGNS * 20))
    assert_level([run.result(SHUFFLES).pvalue for run in runs])
