"""The margin of equivalence that a user asks for."""

from collections.abc import Mapping, Sequence
from numbers import Real

import numpy as np

from lstt_core.base.errors import InputError
from lstt_core.base.matching import find_name
from lstt_core.base.wording import printable, quoted
from lstt_core.tables.column import Column

# In standard deviations, or for each named column in its own units.
Margin = float | Mapping[str, float]


def check_margin(margin: object, columns: Sequence[Column]) -> Margin | None:
    """As plain numbers, and with each name as the tables spell it."""
    if margin is None:
        return None
    if not isinstance(margin, Mapping):
        return _amount(margin)
    if not margin:
        raise InputError("margin names no column. Give a number of SDs, or {column: amount}.")
    checked = {}
    for name, amount in margin.items():
        column = columns[find_name(name, [column.name for column in columns])]
        if not column.used:
            raise InputError(
                f"{quoted(column.name)} has a margin, but it is not compared: {column.reason}."
            )
        checked[column.name] = _amount(amount)
    return checked


def _amount(given: object) -> float:
    if isinstance(given, bool) or not isinstance(given, Real) or not 0 < float(given) < np.inf:
        raise InputError(f"A margin must be a number above 0, not {printable(repr(given), 40)}.")
    return float(given)
