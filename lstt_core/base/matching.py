"""Finding a column by its name, however it is cased or padded."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from lstt_core.base.errors import InputError
from lstt_core.base.wording import match_key, names, quoted


def _loose_key(name: str) -> str:
    """R turns "body mass" into body.mass, and databases into body_mass."""
    return re.sub(r"[\s_.]+", " ", match_key(name)).strip()


_KEYS: tuple[Callable[[str], str], ...] = (str, match_key, _loose_key)


def match_names(first: Sequence[str], second: Sequence[str]) -> dict[int, int]:
    """Positions in `second` by position in `first`. A closer match goes before a looser one."""
    matched: dict[int, int] = {}
    for key in _KEYS:
        taken = set(matched.values())
        left = {i: key(name) for i, name in enumerate(first) if i not in matched}
        right = {j: key(name) for j, name in enumerate(second) if j not in taken}
        counts = Counter(left.values()), Counter(right.values())
        positions = {text: j for j, text in right.items()}
        for i, text in left.items():
            if counts[0][text] == counts[1][text] == 1:
                matched[i] = positions[text]
    return matched


def find_name(wanted: object, available: Iterable[object]) -> int:
    known = [str(name) for name in available]
    if str(wanted) in known:
        return known.index(str(wanted))
    if matched := match_names([str(wanted)], known):
        return matched[0]
    raise InputError(f"There is no column {quoted(wanted)}. The columns are {names(known, 30)}.")
