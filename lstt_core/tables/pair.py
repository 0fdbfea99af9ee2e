"""The two tables to compare."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd


@dataclass(frozen=True, eq=False)
class TablePair:
    """Tables A and B, what to call them, and what the user should know about their origin."""

    a: pd.DataFrame = field(repr=False)
    b: pd.DataFrame = field(repr=False)
    names: tuple[str, str] = ("A", "B")
    notes: tuple[str, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a name or a cell does."""
        digest = hashlib.sha256(repr(self.names).encode())
        for frame in (self.a, self.b):
            digest.update(repr((list(frame.columns), len(frame))).encode())
            digest.update(pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes())
        return digest.hexdigest()
