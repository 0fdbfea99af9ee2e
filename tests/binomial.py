"""Bounds for seeded simulations, from the binomial error."""

from scipy.stats import binom

# The chance that a correct implementation falls outside a bound, for a seed picked at random.
MISS = 0.001


def at_most(trials, rate):
    """The most successes that a true rate of `rate` or less plausibly gives."""
    return int(binom.isf(MISS, trials, rate))


def at_least(trials, rate):
    """The fewest successes that a true rate of `rate` or more plausibly gives."""
    return int(binom.ppf(MISS, trials, rate))
