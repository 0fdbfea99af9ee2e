"""Round values for the points of a curve, for a user who picks only its two ends."""

from collections.abc import Sequence

import numpy as np

from lstt_core.base.errors import InputError
from lstt_core.design.free import MIN_ROWS
from lstt_core.experiments.samplers import share_of
from lstt_core.scenarios import Effect

CURVE_POINTS = 6
FEWEST_OPENING_SHARES = 4
SHARES = (
    *(float(f"{step}e{power}") for power in range(-7, 0) for step in (1, 1.5, 2, 3, 5, 7)),
    1.0,
)


def spread(first: float, last: float) -> tuple[float, ...]:
    """Points that lie evenly on a log axis, with two significant digits each."""
    return tuple(sorted({float(f"{x:.2g}") for x in np.geomspace(first, last, CURVE_POINTS)}))


def spread_sizes(first: int, last: int) -> tuple[int, ...]:
    return tuple(sorted({round(size) for size in spread(first, last)}))


def usable_shares(m: int, n: int, most_rows: int, units: int | None = None) -> list[float]:
    """The shares η that give samples of at least two units each and at most `most_rows` together.

    `units` are those of the group that has fewer, unless they are its rows.
    """
    shares = [
        eta
        for eta in SHARES
        if share_of(units or min(m, n), eta) >= MIN_ROWS and share_of(m + n, eta) <= most_rows
    ]
    if not shares:
        raise InputError(
            f"With groups of {m:,} and {n:,} rows, a share that leaves enough of the "
            f"smaller one has more than {most_rows:,} rows in all. Use `lstt power` for this table."
        )
    return shares


def opening_shares(shares: Sequence[float], m: int, n: int) -> tuple[float, float]:
    """A range to start from: from a handful of rows to about 200, which is quick.

    Large units can put even the least share beyond that, and then it spans a few of them.
    """
    first, last = (min(shares, key=lambda eta: abs(eta * (m + n) - rows)) for rows in (6, 200))
    return first, max(last, shares[:FEWEST_OPENING_SHARES][-1])


def effect_steps(effect: Effect, largest: float) -> tuple[float, ...]:
    """From no difference up to `largest`."""
    steps = np.linspace(effect.minimum, largest, CURVE_POINTS)
    return tuple(float(step) for step in steps.round(10))
