"""The two tables to compare."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.lazy import cached_property
from lstt_core.base.snippets import group_lines, read_call
from lstt_core.base.wording import count, quoted
from lstt_core.design.free import MIN_ROWS

# The one column of two groups that each had a column of their own.
VALUE = "value"


@dataclass(frozen=True)
class Origin:
    """How to get two tables again from their files."""

    files: tuple[tuple[str, dict[str, Any]], ...]  # each name, and its keywords for `read_table`
    group: str | None = None
    values: tuple[str, str] | None = None
    cells: tuple[tuple[Any, ...], ...] = ()  # each way that the file writes each of the values
    columns: tuple[tuple[str, int], ...] = ()  # each side's own column, and its length
    every: str | None = None  # the periods into which `group` was cut

    @property
    def arguments(self) -> str:
        """What `compare` takes, after the lines of `code`."""
        periods = f"table, group={self.group!r}, every={self.every!r}, values={self.values!r}"
        if self.columns and len(self.files) == 1:
            return f"table, values={tuple(name for name, _ in self.columns)!r}"
        return periods if self.every else "a, b"

    def code(self) -> list[str]:
        """Lines that read the tables."""
        files = [name for name, _ in self.files]
        if len(set(files)) == 1:
            where = f"the table as {files[0]!r}"
        else:
            where = f"the first table as {files[0]!r}, and the second as {files[1]!r}"
        read = ["a", "b"] if len(files) == 2 else ["table"]
        lines = ["from lstt_core import read_table", f"# Run this in a folder that holds {where}."]
        lines += [f"{to} = {read_call(*file)}" for to, file in zip(read, self.files, strict=True)]
        if self.group is not None and not self.every:
            lines += group_lines(self.group, self.cells)
        return lines


@dataclass(frozen=True, eq=False)
class TwoTables:
    """Tables A and B, what to call them, and what the user should know about their origin."""

    a: pd.DataFrame = field(repr=False)
    b: pd.DataFrame = field(repr=False)
    names: tuple[str, str] = ("A", "B")
    notes: tuple[str, ...] = ()
    origin: Origin | None = None
    group: str | None = None  # the column whose values the names are
    aside: dict[str, str] = field(default_factory=dict)  # columns to leave out by default, and why

    def __post_init__(self) -> None:
        for name, frame in zip(self.names, (self.a, self.b), strict=True):
            if len(frame) < MIN_ROWS:
                raise InputError(
                    f"{quoted(name)} has {count(len(frame), 'row')}. "
                    f"Each side needs at least {MIN_ROWS}."
                )

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a name, a note, the origin or a cell does."""
        digest = hashlib.sha256(ascii((self.names, self.notes, self.origin)).encode())
        for frame in (self.a, self.b):
            digest.update(ascii((list(frame.columns), len(frame))).encode())
            for _, cells in frame.items():
                hashable = cells.astype(str) if cells.dtype == object else cells
                digest.update(pd.util.hash_pandas_object(hashable, index=False).to_numpy())
        return digest.hexdigest()
