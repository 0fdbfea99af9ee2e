"""One uploaded file. The uploader forgets its file on a page change, so the bytes are kept here."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.base.wording import printable
from lstt_core.design.free import MIN_ROWS
from lstt_core.reading.options import ReadOptions, Trace
from lstt_core.reading.read import Table, read_named
from pages.ui.common.state import changed, forget_private

LOST_KEY = "upload-lost"


@dataclass(frozen=True, eq=False)
class Attempt:
    """A file read with some overrides, and the table or the error that came of it."""

    name: str
    data: bytes = field(repr=False)
    options: ReadOptions
    found: Trace
    table: Table | None = None
    error: str = ""
    width: int = 0  # the number of columns that it gave


@dataclass
class Slot:
    """A failure stands beside the last success, and never replaces it.

    Nearly any text can be read as some table. So when a new file lacks columns of the old one, the
    old one's bytes stay in `previous`, for the visitor to go back to.
    """

    side: str
    loaded: Attempt | None = None
    failed: Attempt | None = None
    previous: Attempt | None = None
    uploads: int = 0
    revision: int = 0  # counts the changes of `loaded`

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
            self._keep_previous(data, table)
            self.revision += 1
            self.loaded = replace(attempt, table=table, width=table.frame.shape[1])
            self.failed = None

    def go_back(self) -> None:
        if old := self.previous:
            self.load(old.name, old.data, old.options)
            self.previous = None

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
        self.loaded = self.failed = self.previous = None
        self.revision += 1

    def _keep_previous(self, data: bytes, table: Table) -> None:
        old = self.loaded
        if old is None or old.table is None or old.data is data:
            return
        if not set(old.table.frame.columns) <= set(table.frame.columns):
            # After two wrong files in a row, the one to go back to is still the first.
            wider = self.previous and self.previous.width > old.width
            self.previous = self.previous if wider else replace(old, table=None)
        elif self.previous and len(table.frame.columns) >= self.previous.width:
            self.previous = None


def slot(side: str) -> Slot:
    return st.session_state.setdefault(f"upload-{side}", Slot(side))


def any_loaded() -> bool:
    return any(slot(side).loaded for side in "AB")


def note_changes() -> None:
    """After a table has come or gone, let go of all that was made from the earlier ones."""
    if changed("upload-revisions", tuple(slot(side).revision for side in "AB")):
        forget_private()
    if any_loaded():
        st.session_state[LOST_KEY] = False


def swap_slots() -> None:
    first, second = slot("A"), slot("B")
    for part in ("loaded", "failed", "previous"):
        held = getattr(first, part)
        setattr(first, part, getattr(second, part))
        setattr(second, part, held)
