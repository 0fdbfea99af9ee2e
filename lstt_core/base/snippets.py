"""The Python lines that repeat a run. Every value is written by `repr`, so no name becomes code."""

import math
import pprint
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.wording import printable, shell_word

LINE_LENGTH = 88


def assignment(start: str, value: Any) -> str:
    """`start` and the value, whose further lines stand under its first."""
    shown = list(value) if isinstance(value, tuple) else value
    text = pprint.pformat(shown, width=LINE_LENGTH - len(start), compact=True, sort_dicts=False)
    return start + text.replace("\n", "\n" + " " * len(start))


def script(
    reading: Iterable[str], function: str, samples: str, keywords: Mapping[str, Any], shown: str
) -> str:
    """`reading` are lines, imports among them, that define the `samples` for our `function`."""
    lines = list(reading)
    imports = [line for line in lines if line.startswith(("from ", "import "))]
    return "\n".join(
        [
            f"from lstt_core import {function}",
            *imports,
            "",
            *(line for line in lines if line not in imports),
            "",
            f"result = {function}(",
            f"    {samples},",
            *(assignment(f"    {name}=", value) + "," for name, value in keywords.items()),
            ")",
            f"print({shown})",
        ]
    )


def plain(value: Any) -> Any:
    """As JSON holds it: a missing value becomes None, and whatever else it lacks becomes text."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if pd.isna(value) or (isinstance(value, float) and math.isinf(value)):
        return None
    if isinstance(value, pd.Timestamp):
        return value.isoformat()
    return value if isinstance(value, int | float) else str(value)


def name_flags(flag: str, names: Iterable[str]) -> str:
    """The command reads a list of names as a line of CSV."""
    texts = (printable(name, len(name)) for name in names)
    cells = ('"' + text.replace('"', '""') + '"' if "," in text else text for text in texts)
    return " ".join(f"{flag} {shell_word(cell)}" for cell in cells)


def read_call(name: str, keywords: Mapping[str, Any]) -> str:
    arguments = [repr(name), *(f"{key}={value!r}" for key, value in keywords.items())]
    return f"read_table({', '.join(arguments)}).frame"


def group_lines(group: str, cells: Iterable[Iterable[Any]]) -> list[str]:
    """Lines that split `table` into `a` and `b`, given each side's spellings of its group."""
    sides = [list(side) for side in cells]
    plain = all(isinstance(cell, str | int | float) for side in sides for cell in side)
    lines = [f"group = table.pop({group!r})" + ("" if plain else ".map(str)")]
    for name, side in zip("ab", sides, strict=True):
        written = side if plain else list(map(str, side))
        rows = f"group == {written[0]!r}" if len(written) == 1 else f"group.isin({written!r})"
        lines.append(f"{name} = table[{rows}]")
    return lines
