"""A planned column as plain numbers, for ranking, describing and drawing it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.tables.plan import Column

MISSING = "(missing)"
OTHER = "(other)"
SECONDS_A_DAY = 86_400


@dataclass(frozen=True, eq=False)
class Variable:
    """`values` holds numbers, seconds since 1970, or positions in `levels`; NaN is missing."""

    name: str
    values: FloatArray  # (m + n,)
    m: int
    levels: tuple[str, ...] | None = None
    is_date: bool = False
    unit: str = ""

    @classmethod
    def of(cls, column: Column, m: int) -> "Variable":
        series = column.values
        if isinstance(series.dtype, pd.CategoricalDtype):
            codes = series.cat.codes.to_numpy()
            levels = tuple(map(str, series.cat.categories))
            return cls(column.name, np.where(codes < 0, np.nan, codes), m, levels)
        if pd.api.types.is_datetime64_any_dtype(series):
            seconds = (series - pd.Timestamp(0, unit="s", tz=series.dt.tz)).dt.total_seconds()
            return cls(column.name, seconds.to_numpy(float), m, is_date=True)
        return cls(column.name, series.to_numpy(float), m, unit=column.unit)

    def known(self) -> tuple[FloatArray, FloatArray]:
        """Each table's values that are not missing."""
        a, b = self.values[: self.m], self.values[self.m :]
        return a[~np.isnan(a)], b[~np.isnan(b)]

    def missing(self) -> tuple[float, float]:
        blank = np.isnan(self.values)
        return float(blank[: self.m].mean()), float(blank[self.m :].mean())

    def counts(self) -> IntArray:
        """(2, levels): how often each level occurs in each table."""
        size = len(self.levels or ())
        return np.stack(
            [np.bincount(side.astype(np.intp), minlength=size) for side in self.known()]
        )

    def indicator(self, level: int) -> "Variable":
        """1 in the rows that hold this level, and 0 in those that hold another."""
        levels = self.levels or ()
        other = levels[1 - level] if len(levels) == 2 else OTHER
        values = np.where(np.isnan(self.values), np.nan, self.values == level)
        return Variable(self.name, values, self.m, (other, levels[level]))

    def presence(self) -> "Variable":
        return Variable(self.name, np.isnan(self.values) * 1.0, self.m, ("(present)", MISSING))

    def condensed(self, most: int) -> "Variable":
        """At most `most` levels, and one for missing cells. Those that changed least are merged."""
        counts, levels = self.counts(), self.levels or ()
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        kept = np.flatnonzero(counts.any(axis=0))
        merged = len(kept) > most
        if merged:
            # Among levels that hardly changed, the commoner are kept.
            change = (np.abs(shares[0] - shares[1]) + shares.sum(axis=0) / 20)[kept]
            kept = np.sort(kept[np.argsort(-change, kind="stable")[: most - 1]])
        labels = [levels[code] for code in kept] + [OTHER] * merged
        positions = np.full(len(levels) + 1, float(len(kept)))
        positions[kept], positions[-1] = np.arange(len(kept)), len(labels)
        blank = np.isnan(self.values)
        values = positions[np.where(blank, -1, self.values).astype(np.intp)]
        return Variable(self.name, values, self.m, (*labels, *[MISSING] * bool(blank.any())))
