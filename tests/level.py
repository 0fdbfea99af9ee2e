"""The check of a level test: under H₀, p is as often small as it says, in the tail and beyond."""

import numpy as np

from tests.binomial import at_least, at_most

# With 20 shuffles, p ≤ 0.05 takes the very top rank, and a p that lacks its +1 takes two ranks.
SHUFFLES = 20
LEVELS = (0.05, 0.25, 0.5)


def assert_level(pvalues, shuffles=SHUFFLES, levels=LEVELS, ties=False):
    """Ties may make a test reject less often, but never more."""
    trials = len(pvalues)
    for level in levels:
        rate = int(level * (shuffles + 1)) / (shuffles + 1)
        found = int(np.less_equal(pvalues, level).sum())
        least = 0 if ties else at_least(trials, rate)
        assert least <= found <= at_most(trials, rate), f"{found} of {trials} at level {level}"
