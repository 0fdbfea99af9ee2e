"""How a ratio or a witness function becomes a colour and a height."""

import math
from dataclasses import dataclass

import numpy as np
from plotly.colors import hex_to_rgb

from lstt_core.base.arrays import FloatArray
from lstt_core.plots.marks import NEUTRAL, P_COLOR, Q_COLOR

# Colours run over the heights from −COLORED to COLORED in every picture, so any two compare.
COLORED = 2.0
# A ratio near 0 is drawn at the height of ⅛. An estimate below 0 lies a step lower, and is darker.
FLOOR, BELOW_ZERO = -3.0, -4
_DARKER = (0.45, 0.45, 0.6, 0.95)
_FRACTIONS = {BELOW_ZERO: "<0", -3: "≤⅛", -2: "¼", -1: "½"}
_STOPS = ((0.0, Q_COLOR, 0.55), (0.5, NEUTRAL, 0.1), (1.0, P_COLOR, 0.55))


@dataclass(frozen=True)
class Scale:
    """A ratio's height is log₂ r. A witness function has the `limit` at which its colours end.

    `reverse` is for q/p, so that each sample's colour still marks where it is the denser.
    """

    limit: float | None = None
    reverse: bool = False

    @property
    def name(self) -> str:
        return "witness" if self.limit else "ratio"

    def height(self, values: FloatArray) -> FloatArray:
        if self.limit:
            return COLORED * values / self.limit
        return np.where(values < 0, BELOW_ZERO, np.log2(np.maximum(values, 2**FLOOR)))

    def label(self, height: int) -> str:
        if self.limit:
            return f"{height * self.limit / COLORED:.3g}".replace("-", "−")
        return _FRACTIONS.get(height, f"{2**height:,}")

    @property
    def labels(self) -> list[str]:
        """Of the colour bar."""
        low, *middle, high = (self.label(height) for height in range(-2, 3))
        return [f"≤{low}", *middle, f"≥{high}"]

    def span(self, values: FloatArray) -> tuple[float, float]:
        """The heights of all the values, and at least the colours', so that flat looks flat."""
        heights = np.nan_to_num(self.height(values))
        return float(heights.min(initial=-COLORED)), float(heights.max(initial=COLORED))

    def ticks(self, low: float, high: float) -> dict[int, str]:
        step = math.ceil((high - low) / 6)
        heights = list(range(math.ceil(low / step) * step, math.floor(high) + 1, step))
        if low == BELOW_ZERO and not self.limit:
            heights = sorted({BELOW_ZERO, *(h for h in heights if h - BELOW_ZERO >= step / 2)})
        return {height: self.label(height) for height in heights}

    def colors(self, heights: FloatArray) -> FloatArray:
        """Red, green, blue and opacity, from 0 to 255, along a new last axis."""
        place = ((-1 if self.reverse else 1) * heights / COLORED + 1) / 2
        # Colours are mixed weighted by their opacity, or the faint grey would muddy both arms.
        stops = [stop for stop, _, _ in _STOPS]
        weighted = np.array(
            [[*(alpha * np.array(hex_to_rgb(color))), alpha] for _, color, alpha in _STOPS]
        )
        *color, alpha = (np.interp(place, stops, channel) for channel in weighted.T)
        colors = np.stack([*(channel / alpha for channel in color), 255 * alpha], axis=-1)
        if not self.limit:
            colors[heights < FLOOR] *= _DARKER
        return colors

    def ramp(self, count: int) -> FloatArray:
        """The colours from the lowest height to the highest."""
        return self.colors(np.linspace(-COLORED, COLORED, count))


RATIO_SCALE = Scale()
