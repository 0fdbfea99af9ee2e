"""Checks on single arguments, each of which raises an InputError that states the rule."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from lstt_core.base.errors import InputError


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    span = f"from {least} up" if most is None else f"from {least} to {most:,}"
    raise InputError(f"{name} must be a whole number {span}, not {value!r}.")


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_level(level: Any) -> float:
    if isinstance(level, Real) and 0 < float(level) < 1:
        return float(level)
    raise InputError(f"The level must lie between 0 and 1, such as 0.05, not {level!r}.")


def check_relative(relative: Any) -> float:
    if isinstance(relative, Real) and 0 <= float(relative) < 1:
        return float(relative)
    raise InputError(f"relative (β) must be at least 0 and below 1, not {relative!r}.")
