"""What the reader learns about a file on its way through it."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Trace:
    format: str = ""  # "text", "workbook", "parquet", "jsonl" or "npy"
    size: int = 0  # of the file as it was given, in bytes
    notes: list[str] = field(default_factory=list)
    # The reading options that the user gave.
    given: dict[str, Any] = field(default_factory=dict)
    # The value that each reading option took, whether it was given or worked out.
    options: dict[str, Any] = field(default_factory=dict)
    # The options that the file could not settle, and that a convention decided.
    guessed: set[str] = field(default_factory=set)
    sheets: tuple[str, ...] = ()
