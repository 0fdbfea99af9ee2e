"""What to draw, as plain values. `paint_plotly` and `paint_svg` only paint them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

# Orange and blue stay apart under the common kinds of colour blindness.
P_COLOR = "#e0700d"
Q_COLOR = "#2f7fdb"
ACCENT = "#14958a"
NEUTRAL = "#8793a1"
REACHING = "#9a5fd0"  # stands out from NEUTRAL on a light page and on a dark one
MOST_TICKS = 5


@dataclass(frozen=True, eq=False)
class Mark:
    """Bars stand at x and are y long; lying ones stand at y. A NaN breaks a line. Words end at x.

    A mark of one `side` has its colour, and a second cue: B's is hatched, dashed or a triangle.
    `color`, `opacity` and `size` are one value, or one for each point.
    """

    shape: Literal["bars", "lying bars", "area", "line", "dots", "words"]
    x: ArrayLike
    y: ArrayLike
    side: int | None = None
    color: str | Sequence[str] = NEUTRAL
    opacity: ArrayLike = 0.8
    size: ArrayLike = 0.8  # a bar's thickness in the axis's units; otherwise pixels
    base: ArrayLike = 0.0  # where bars begin
    symbols: Sequence[str] = ()  # of dots, by Plotly's names
    name: str = ""  # for a legend
    labels: Sequence[str] = ()  # written at each point
    hover: Sequence[str] = ()
    picks: Sequence[int] = ()  # what a click on each point stands for

    @property
    def colors(self) -> list[str]:
        color = self.color if self.side is None else (P_COLOR, Q_COLOR)[self.side]
        return list(np.broadcast_to(color, np.shape(self.x)).tolist())


@dataclass(frozen=True)
class Rule:
    """An upright line, up to this share of the height. It may shade what lies to its right."""

    x: float
    label: str
    color: str = NEUTRAL
    height: float = 1.0
    dashed: bool = False
    shades: bool = False


@dataclass(frozen=True)
class Axis:
    """The range runs from the left, or from the bottom."""

    range: Sequence[float]
    ticks: Mapping[float, str] = field(default_factory=dict)
    title: str = ""
    grid: bool = False


@dataclass(frozen=True, eq=False)
class Chart:
    marks: Sequence[Mark]
    x: Axis
    y: Axis
    rules: Sequence[Rule] = ()
    height: int | None = None  # in pixels, if it needs a certain one
    surface: Any = None  # a `Field`, which lies under the marks


def number_ticks(low: float, high: float, label: Callable[[float], str]) -> dict[float, str]:
    """At round values."""
    if not high > low:
        return {low: label(low)}
    power = 10.0 ** math.floor(math.log10((high - low) / MOST_TICKS))
    step = next(k * power for k in (1, 2, 5, 10) if (high - low) / (k * power) <= MOST_TICKS)
    places = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
    return {place: label(place) for place in places.tolist()}


def log_ticks(low: float, high: float, label: Callable[[float], str]) -> dict[float, str]:
    """For an axis of logarithms to the base 10."""
    factors = (1,) if high - low > 2 else (1, 2, 5) if high - low > 0.6 else range(1, 10)
    powers = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / 6) or 1)
    values = (factor * 10.0**power for power in powers for factor in factors)
    return {math.log10(v): label(v) for v in values if low <= math.log10(v) <= high}
