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

    @property
    def valid(self) -> BoolArray:
        return np.logical_or.reduce([~np.isnan(values) for values in self.readings.values()])

    @property
    def ambiguous(self) -> BoolArray:
        """Cells such as 1,234 or 01/02/2024."""
        first, second = self.readings.values()
        return (first < second) | (first > second)

    @property
    def shown(self) -> str | None:
        """The convention under which most cells can be read, unless both read the same ones."""
        failures = {way: np.isnan(values) for way, values in self.readings.items()}
        alike = np.array_equal(*failures.values())
        return None if alike else min(failures, key=lambda way: failures[way].sum())

    # The names under which numbers and dates know it.
    decimal = order = shown

    def values(self, way: str) -> NDArray[Any]:
        """In this way where a cell allows it, and in the other where it does not."""
        first = self.readings[way]
        return np.where(np.isnan(first), np.fmax(*self.readings.values()), first)
