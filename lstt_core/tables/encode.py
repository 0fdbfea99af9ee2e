"""The used columns of a plan as one array. Nothing here sees which table a row came from."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lstt_core.base.arrays import BoolArray, FloatArray
from lstt_core.base.errors import InputError
from lstt_core.base.samples import Samples
from lstt_core.base.wording import listing, quoted
from lstt_core.reading import limits
from lstt_core.tables.column import Column
from lstt_core.tables.plan import MAX_ENCODED_LEVELS, ColumnPlan

# A category weighs as much as one standardised number: its 0/1 columns together get a variance
# of 1. Scaled one by one, fifty levels would weigh like fifty numbers. A lopsided category gets
# less, or a single blank cell or rare level would become the farthest outlier in the table.
MIN_VARIANCE = 0.5  # that of two equally frequent levels
FLAG_SCALE = 0.5  # the same rule, for two levels in one column

# An array column: its name, its values, and the divisor that standardises it.
Feature = tuple[str, FloatArray | BoolArray, float]


def encode(plan: ColumnPlan) -> Samples:
    """`sources[j]` is the position in `plan.used` of the column behind array column j."""
    if not plan.used:
        reasons = listing(f"{quoted(column.name)} is {column.reason}" for column in plan.columns)
        raise InputError(f"No column is left to compare: {reasons}. Include one that varies.")
    features = []
    for source, column in enumerate(plan.used):
        features += [(source, *feature) for feature in _features(column)]
        if len(features) * (plan.m + plan.n) > limits.MAX_ENCODED_CELLS:
            raise InputError(
                "With a column for each level of a category, the tables have more than the limit "
                f"of {limits.MAX_ENCODED_CELLS:,} cells. Leave out some columns."
            )
    sources, names, values, scale = zip(*features, strict=True)
    pooled = np.stack(values, axis=1, dtype=np.float64)
    return plan.arranged.collection.apply(Samples(pooled, plan.m, names, sources, np.array(scale)))


def _features(column: Column) -> Iterator[Feature]:
    values = column.values
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _levels(column.name, values)
    if values.dtype.kind == "M":
        days = (values.to_numpy() - np.datetime64(0, "us")) / np.timedelta64(1, "D")
        return _numbers(column.name, days)
    return _numbers(column.name, values.to_numpy())


def _numbers(name: str, values: FloatArray) -> Iterator[Feature]:
    missing = np.isnan(values)
    known = values[~missing]
    # The rounding error of equal values must not be blown up into a spread.
    scale = float(known.std()) if np.ptp(known) else 1.0
    if not missing.any():
        yield name, values, scale or 1.0
        return
    yield name, np.where(missing, np.median(known), values), scale or 1.0
    yield f"{name} is missing", missing, FLAG_SCALE


def _levels(name: str, values: pd.Series) -> Iterator[Feature]:
    codes, levels = values.cat.codes.to_numpy(), values.cat.categories
    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    kept = np.flatnonzero(counts)
    crowded = len(kept) > MAX_ENCODED_LEVELS
    if crowded:
        # Ties fall to the levels' alphabetical order; order of appearance would favour table A.
        kept = np.sort(np.argsort(-counts, kind="stable")[: MAX_ENCODED_LEVELS - 1])
    flags = [(f"{name} = {levels[code]}", codes == code) for code in kept]
    if crowded:
        flags.append((f"{name} is a rarer level", (codes >= 0) & ~np.isin(codes, kept)))
    if (codes < 0).any():
        flags.append((f"{name} is missing", codes < 0))
    if len(flags) == 2:
        yield *flags[1], FLAG_SCALE
    else:
        variance = 1 - sum(float(rows.mean()) ** 2 for _, rows in flags)
        yield from ((*flag, max(variance, MIN_VARIANCE) ** 0.5) for flag in flags)
