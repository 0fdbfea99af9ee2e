"""The used columns of a plan as one array. Nothing here sees which table a row came from."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lstt_core.arrays import BoolArray, FloatArray
from lstt_core.errors import InputError
from lstt_core.samples import Samples
from lstt_core.tables.plan import Column, ColumnPlan

# Two standardised numbers lie at a squared distance of 2 on average. Two different levels are put
# at just that distance, so a category never outweighs a number, however many levels it has.
ONE_HOT_SCALE = 1.0
FLAG_SCALE = 0.5**0.5
MAX_ENCODED_LEVELS = 50

# An array column: its name, its values, and the divisor that standardises it.
Feature = tuple[str, FloatArray | BoolArray, float]


def encode(plan: ColumnPlan) -> Samples:
    """`sources[j]` is the position in `plan.used` of the column behind array column j."""
    if not plan.used:
        raise InputError("No column is left to compare.")
    features = [
        (source, *feature)
        for source, column in enumerate(plan.used)
        for feature in _features(column)
    ]
    sources, names, values, scale = zip(*features, strict=True)
    pooled = np.column_stack(values).astype(np.float64, copy=False)
    return Samples(pooled, plan.m, names, sources, np.array(scale))


def _features(column: Column) -> Iterator[Feature]:
    if isinstance(column.values.dtype, pd.CategoricalDtype):
        codes = column.values.cat.codes.to_numpy()
        for code in np.unique(codes):
            level = column.values.cat.categories[code] if code >= 0 else "(missing)"
            yield f"{column.name} = {level}", codes == code, ONE_HOT_SCALE
        return
    values = column.values.to_numpy(float)
    missing = np.isnan(values)
    known = values[~missing]
    yield column.name, np.where(missing, np.median(known), values), float(known.std()) or 1.0
    if missing.any():
        yield f"{column.name} is missing", missing, FLAG_SCALE
