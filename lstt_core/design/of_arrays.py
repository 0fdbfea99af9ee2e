"""The design keywords of the tests on arrays, which go by the rows' order or by labels."""

from typing import Any

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.base.errors import InputError
from lstt_core.design.collection import Collection
from lstt_core.design.roles import ROLES, check_combination


def collection_of(m: int, n: int, **keywords: Any) -> Collection:
    codes: dict[str, IntArray] = {}
    settings: dict[str, Any] = {}
    for key in filter(keywords.__contains__, ROLES):
        given = keywords[key]
        if ROLES[key].by_order:
            if not isinstance(given, bool | np.bool_):
                raise InputError(
                    f"{key} must be True or False, and goes by the order of the rows. To name a "
                    "column, use compare()."
                )
            if given:
                codes[key], settings[key] = codes_by_order(key, m, n), True
        elif given is not None:
            codes[key] = own = _codes(key, given, m, n)
            # Numbers stand for the labels, so that a stored result holds none of the data.
            settings[key] = [
                [None if c < 0 else c for c in side.tolist()] for side in (own[:m], own[m:])
            ]
    check_combination(codes)
    return Collection(m, codes, settings=settings)


def codes_by_order(role: str, m: int, n: int) -> IntArray:
    if role != "paired":
        return np.arange(m + n)
    if m != n:
        raise InputError(
            f"Pairing by the order of the rows needs as many in both samples, not {m:,} and "
            f"{n:,}. With a column that names the subject, compare() can match them."
        )
    return np.tile(np.arange(m), 2)


def _codes(name: str, labels: Any, m: int, n: int) -> IntArray:
    try:
        sides = (
            [] if isinstance(labels, str) else [np.asarray(side, dtype=object) for side in labels]
        )
        sizes = [len(side) for side in sides]
    except TypeError:
        sizes = []
    if sizes != [m, n]:
        raise InputError(
            f"{name} must be a pair: {m:,} labels for the rows of x, and {n:,} for those of y. "
            "To name a column, use compare()."
        )
    seen: dict[Any, int] = {}
    rows = (tuple(row) for side in sides for row in side.reshape(len(side), -1).tolist())
    return np.array(
        [-1 if all(map(_is_missing, row)) else seen.setdefault(row, len(seen)) for row in rows]
    )


def _is_missing(label: Any) -> bool:
    # NaN and NaT differ from themselves, and pandas' NA will not say.
    return label is None or ((label == label) is not True and (label == label) is not np.True_)
