"""Reading a link's query one key at a time, so that one bad value spoils nothing else."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


class Query:
    """`damaged` names the keys whose values were refused, and `unread` those never asked for."""

    def __init__(self, values: Mapping[str, Sequence[str]]) -> None:
        self._values = values
        self.damaged: list[str] = []
        self.unread = set(values)

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def several(self, key: str, parse: Callable[[Sequence[str]], T], default: T) -> T:
        self.unread.discard(key)
        if key in self._values:
            try:
                return parse(self._values[key])
            except ValueError:
                self.damaged.append(key)
        return default

    def get(self, key: str, parse: Callable[[str], T], default: T) -> T:
        def only(texts: Sequence[str]) -> T:
            (text,) = texts
            return parse(text)

        return self.several(key, only, default)

    def choice(self, key: str, options: Collection[str], default: str) -> str:
        return self.get(key, lambda text: one_of(text, options), default)

    def whole(self, key: str, low: int, high: int, default: int) -> int:
        return self.get(key, lambda text: int(within(int(text), low, high)), default)

    def number(self, key: str, low: float, high: float, default: float) -> float:
        return self.get(key, lambda text: within(float(text), low, high), default)

    def flag(self, key: str, default: bool) -> bool:
        return self.choice(key, ("0", "1"), str(int(default))) == "1"


def within(value: float, low: float, high: float) -> float:
    if not low <= value <= high:
        raise ValueError(value)
    return value


def one_of(text: str, options: Collection[str]) -> str:
    if text not in options:
        raise ValueError(text)
    return text
