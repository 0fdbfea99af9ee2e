"""The one way from a file to a table."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from lstt_core.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: tuple[str, ...]
    name: str


def read_table(source: Any, **options: Any) -> Table:
    """Read a path, bytes or a file."""
    try:
        frame = pd.read_csv(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (OSError, ValueError) as error:
        raise InputError(f"The file cannot be read: {error}") from None
    return Table(frame, (), Path(source).name if isinstance(source, str | Path) else "table")
