"""One uploaded file. The uploader forgets its file on a page change, so the bytes are kept here."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.base.samples import MIN_ROWS
from lstt_core.base.wording import printable
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.read import Table, read_named
from lstt_core.reading.trace import Trace


@dataclass(frozen=True, eq=False)
class Attempt:
    """A file read with some overrides, and the table or the error that came of it."""

    name: str
    data: bytes = field(repr=False)
    options: ReadOptions
    found: Trace
    table: Table | None = None
    error: str = ""

    def read_again(self, changes: dict[str, Any]) -> Table:
        return read_named(self.data, self.name, replace(self.options, **changes))


@dataclass
class Slot:
    """A failure stands beside the last success, and never replaces it."""

    side: str
    loaded: Attempt | None = None
    failed: Attempt | None = None
    uploads: int = 0

    @property
    def table(self) -> Table | None:
        return self.loaded.table if self.loaded else None

    @property
    def latest(self) -> Attempt | None:
        return self.failed or self.loaded

    def load(self, name: str, data: bytes, options: ReadOptions | None = None) -> None:
        attempt = Attempt(name, data, options or ReadOptions(), Trace())
        try:
            table = read_named(data, name, attempt.options, attempt.found)
            if len(table.frame) < MIN_ROWS:
                raise InputError(f"{printable(name)}: A table needs at least {MIN_ROWS} rows.")
        except InputError as error:
            self.failed = replace(attempt, error=str(error))
        else:
            self.loaded, self.failed = replace(attempt, table=table), None

    def override(self, **changes: Any) -> None:
        if (attempt := self.latest) is None:
            return
        try:
            self.load(attempt.name, attempt.data, replace(attempt.options, **changes))
        except InputError as error:
            self.failed = replace(attempt, table=None, error=str(error))

    def dismiss(self) -> None:
        self.failed = None

    def clear(self) -> None:
        self.loaded = self.failed = None


def slot(side: str) -> Slot:
    return st.session_state.setdefault(f"upload-{side}", Slot(side))
