"""A column read under each convention that its writer may have followed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lstt_core.base.arrays import BoolArray


@dataclass(frozen=True, eq=False)
class Readings:
    """By decimal mark or by date order; NaN or NaT where a cell cannot be read in that way."""

    readings: dict[str, NDArray[Any]]
    symbol: str = ""  # the currency, unit or percent sign that was taken off numbers
    bare: int = 0  # how many numbers other than 0 lacked that symbol
    flags: tuple[str, ...] = ()  # the marks that were taken off some numbers
    multiplied: bool = False  # letters such as K and M stood for powers of ten

    @property
    def valid(self) -> BoolArray:
        return ~np.isnan(np.fmax.reduce([*self.readings.values()]))

    @property
    def best(self) -> list[str]:
        """The conventions under which most cells can be read."""
        failures = {way: int(np.isnan(values).sum()) for way, values in self.readings.items()}
        return [way for way in failures if failures[way] == min(failures.values())]

    @property
    def shown(self) -> str | None:
        return best[0] if len(best := self.best) == 1 else None

    @property
    def ambiguous(self) -> BoolArray:
        """Cells such as 1,234 or 01/02/2024."""
        readings = [*self.readings.values()]
        return np.fmin.reduce(readings) < np.fmax.reduce(readings)

    def values(self, way: str) -> NDArray[Any]:
        """In this way where a cell allows it, and in another where it does not."""
        first = self.readings[way]
        return np.where(np.isnan(first), np.fmax.reduce([*self.readings.values()]), first)
