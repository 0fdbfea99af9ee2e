"""Cells that each hold a list of numbers of one length, such as embeddings."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import linalg

from lstt_core.base.arrays import FloatArray
from lstt_core.reading.values.cells import MISSING
from lstt_core.samples.samples import MAX_MAGNITUDE
from lstt_core.samples.variables import Extras, TypedColumn, Variable

COMPONENTS = 8
# Longer vectors are turned to their leading axes first, which keeps most of their spread.
MOST_ITEMS = 1024
SHOWN_ITEMS = 3
_ITEM = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_FRACTION = r"[-+]?\d*\.\d+(?:[eE][-+]?\d+)?"
# Without brackets, 1;2;3 may be answers, and 1,234.5 is one number.
_START = re.compile(rf"\s*(?:[\[({{]\s*{_ITEM}[,;\s]+[-+.\d]|{_FRACTION}(?:[,;\s]+{_ITEM}){{2}})")
_BLANKED = str.maketrans("[](){},;", " " * 8)


def stacked(sides: Sequence[pd.Series]) -> FloatArray | None:
    """(rows, items), with NaN for a blank. None unless all other cells are such lists."""
    if all(side.dtype.kind != "O" for side in sides):
        return None
    table, total, row = None, sum(map(len, sides)), 0
    for side in sides:
        for at, cell in zip(np.flatnonzero(side.notna()), side.dropna(), strict=True):
            if isinstance(cell, str) and cell.strip() in ("", "[]", *MISSING):
                continue
            if (items := _items(cell, is_first=table is None)) is None:
                return None
            if len(items):
                table = np.full((total, len(items)), np.nan) if table is None else table
                if not 2 <= len(items) == table.shape[1]:
                    return None
                table[row + at] = np.where(np.abs(items) < MAX_MAGNITUDE**0.5, items, np.nan)
        row += len(side)
    return table


def _items(cell: object, is_first: bool) -> FloatArray | None:
    if isinstance(cell, str) and (not is_first or _START.match(cell)):
        cell = cell.translate(_BLANKED).split()
    elif not isinstance(cell, list | tuple | np.ndarray) or any(
        isinstance(x, str) for x in cell[:1]
    ):
        return None
    try:
        items = np.asarray(cell, dtype=np.float64)
    except (ValueError, TypeError):
        return None
    return items.ravel()


def vary(vectors: FloatArray, most_levels: int) -> bool:
    """Whether they are more than a few lists that repeat, which would be a category."""
    known = vectors[~np.isnan(vectors).all(axis=1)][: 20 * most_levels]
    distinct = len({row.tobytes() for row in known})
    return distinct > min(most_levels, len(known) / 2) or vectors.shape[1] > most_levels


def abridged(vectors: FloatArray) -> pd.Series:
    """Such as "[0.12, -1.3, 0.5, …]"."""
    end = ", …]" if vectors.shape[1] > SHOWN_ITEMS else "]"
    starts = vectors[:, :SHOWN_ITEMS].tolist()
    texts = ["[" + ", ".join(f"{item:.6g}" for item in start) + end for start in starts]
    return pd.Series(texts, dtype=object).mask(np.isnan(vectors).all(axis=1))


def typed_vectors(name: str, vectors: FloatArray, m: int) -> TypedColumn:
    """The leading components of the pooled rows, the distance from them, and every item."""
    # A table in single precision must not differ from one in double by its last digits.
    centred = vectors.astype(np.float32) if np.nanmax(np.abs(vectors)) < 1e30 else vectors
    known = ~np.isnan(centred)
    blank, means = ~known.any(axis=1), np.nansum(vectors, axis=0) / np.maximum(known.sum(0), 1)
    centred = np.where(known, centred - means.astype(centred.dtype), 0).astype(np.float64)
    axes = _leading_axes(centred, COMPONENTS)
    scores = centred @ axes
    parts = {f"component {j + 1}": own for j, own in enumerate(scores.T)}
    squares = np.einsum("ij,ij->i", centred, centred)
    rest = np.maximum(squares - (scores**2).sum(axis=1), 0)
    if rest.sum() > 1e-6 * squares.sum():
        parts["distance from the leading components"] = np.sqrt(rest)
    labels = [f"item {j + 1}" for j in range(vectors.shape[1])]
    items = np.where(known, vectors, means)
    if len(labels) > MOST_ITEMS:
        items = centred @ _leading_axes(centred, MOST_ITEMS)
        labels = [f"component {j + 1}" for j in range(items.shape[1])]
    variables = (
        # Equal vectors must stay tied, whatever the rounding of a product of matrices.
        Variable(name, np.where(blank, np.nan, _rounded(values).astype(float)), m, part=part)
        for part, values in parts.items()
    )
    return TypedColumn(name, "vector", tuple(variables), Extras(tuple(labels), _rounded(items)))


def _rounded(values: FloatArray) -> FloatArray:
    return values.astype(np.float32) if np.abs(values).max() < 1e30 else values


def _leading_axes(centred: FloatArray, most: int) -> FloatArray:
    """(items, axes). Each points the way in which the items grow on the whole."""
    is_wide = centred.shape[1] > len(centred)
    products = centred @ centred.T if is_wide else centred.T @ centred
    size = len(products)
    variances, axes = linalg.eigh(products, subset_by_index=(max(size - most, 0), size - 1))
    axes = axes[:, variances >= 1e-9 * variances[-1]][:, ::-1]
    if is_wide:
        axes = centred.T @ axes
        axes /= np.maximum(np.linalg.norm(axes, axis=0), 1e-300)
    return np.asarray(axes * np.where(axes.sum(axis=0) < 0, -1, 1))
