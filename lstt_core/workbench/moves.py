"""Rows that a visitor has dragged: edits on top of their source, and the Python that makes them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lstt_core.tables.two_tables import TwoTables

# These keep a link short, and every moved value far from overflowing.
MAX_MOVES = 200
MAX_STEP = 1e100


@dataclass(frozen=True)
class Move:
    side: int  # 0 for P, and 1 for Q
    row: int | None  # its place in that table, or None for the whole sample
    by: tuple[float, ...]  # what is added to each compared column

    def __post_init__(self) -> None:
        if (
            self.side not in (0, 1)
            or (self.row or 0) < 0
            or not all(abs(step) <= MAX_STEP for step in self.by)
        ):
            raise ValueError(self)


Moves = tuple[Move, ...]


def moved(tables: TwoTables, columns: Sequence[str], moves: Moves) -> TwoTables:
    sides = [frame.astype(dict.fromkeys(columns, float)) for frame in (tables.a, tables.b)]
    values = [frame[list(columns)].to_numpy(copy=True) for frame in sides]
    for move in moves:
        values[move.side][slice(None) if move.row is None else move.row] += move.by
    for frame, cells in zip(sides, values, strict=True):
        frame[list(columns)] = cells
    return replace(tables, a=sides[0], b=sides[1])


def move_lines(moves: Moves, columns: Sequence[str] | None) -> list[str]:
    """Lines that move `a` and `b`, which are tables with these `columns`, or else arrays."""
    if not moves:
        return []
    lines = ["", "# The points that were dragged."]
    if columns is None:
        lines += ["import numpy as np", "a, b = np.array(a), np.array(b)"]
    else:
        lines += [
            f"moved = {list(columns)!r}",
            "a, b = (side.astype(dict.fromkeys(moved, float)) for side in (a, b))",
        ]
    for move in moves:
        name, whole = "ab"[move.side], move.row is None
        if columns is None:
            cells = "" if whole else f"[{move.row}]"
        else:
            cells = "[moved]" if whole else f".loc[{name}.index[{move.row}], moved]"
        lines.append(f"{name}{cells} += {list(move.by)!r}")
    return lines
