"""Reading a link's query one key at a time, so that one bad value spoils nothing else."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any


class Query:
    """`damaged` names the keys whose values were refused, and `unread` those never asked for."""

    def __init__(self, values: Mapping[str, Sequence[str]]) -> None:
        self._values = values
        self.damaged: list[str] = []
        self.unread = set(values)

    def get(self, key: str, parse: Callable[..., Any], default: Any) -> Any:
        """`parse` is given each text of the key as an argument, so most refuse a repeated key."""
        self.unread.discard(key)
        if key in self._values:
            try:
                return parse(*self._values[key])
            except (KeyError, TypeError, ValueError):
                self.damaged.append(key)
        return default


def between(low: float, high: float) -> Callable[[Any], float]:
    """A parser for numbers of the type of `high`."""

    def parse(text: Any) -> float:
        if not low <= (value := type(high)(text)) <= high:
            raise ValueError(value)
        return value

    return parse


def among(options: Collection[str]) -> Callable[[str], str]:
    return {option: option for option in options}.__getitem__
