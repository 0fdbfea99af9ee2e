"""The two tables to compare."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.base.samples import MIN_ROWS
from lstt_core.base.snippets import group_lines, read_call
from lstt_core.base.wording import count, quoted


@dataclass(frozen=True)
class Origin:
    """How to get two tables again from their files."""

    files: tuple[tuple[str, dict[str, Any]], ...]  # each name, and its keywords for `read_table`
    group: str | None = None
    values: tuple[str, str] | None = None
    cells: tuple[tuple[Any, ...], ...] = ()  # each way that the file writes each of the values

    def code(self) -> list[str]:
        """Lines that leave the DataFrames in `a` and `b`."""
        names = ["table"] if self.group is not None else ["a", "b"]
        lines = [
            f"{name} = {read_call(*file)}" for name, file in zip(names, self.files, strict=True)
        ]
        if self.group is not None:
            lines += group_lines(self.group, self.cells)
        return ["from lstt_core import read_table", *lines]


@dataclass(frozen=True, eq=False)
class TwoTables:
    """Tables A and B, what to call them, and what the user should know about their origin."""

    a: pd.DataFrame = field(repr=False)
    b: pd.DataFrame = field(repr=False)
    names: tuple[str, str] = ("A", "B")
    notes: tuple[str, ...] = ()
    origin: Origin | None = None

    def __post_init__(self) -> None:
        for name, frame in zip(self.names, (self.a, self.b), strict=True):
            if len(frame) < MIN_ROWS:
                raise InputError(
                    f"{quoted(name)} has {count(len(frame), 'row')}. "
                    f"Each side needs at least {MIN_ROWS}."
                )

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a name, a note or a cell does."""
        digest = hashlib.sha256(ascii((self.names, self.notes)).encode())
        for frame in (self.a, self.b):
            digest.update(ascii((list(frame.columns), len(frame))).encode())
            for _, cells in frame.items():
                hashable = cells.astype(str) if cells.dtype == object else cells
                digest.update(pd.util.hash_pandas_object(hashable, index=False).to_numpy())
        return digest.hexdigest()
