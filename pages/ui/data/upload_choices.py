"""What a visitor chose for uploaded tables ends with them, and outlasts only a corrected file."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from lstt_core.base.matching import match_names
from lstt_core.design.roles import DesignColumns
from lstt_core.workbench.sources import Uploaded
from pages.ui.common.state import changed
from pages.ui.data.design_question import given_answer, set_answer
from pages.ui.data.plan_editor import choices_key
from pages.ui.data.upload_groups import KEY_STARTS
from pages.ui.data.upload_slot import slot

# A corrected file and its forerunner share more than this of their columns.
SHARED = 2 / 3
# The choices for so many earlier files wait for Go back, or for a reading option to be undone.
MOST_WAITING = 4


@dataclass
class Chosen:
    columns: list[str]  # of the table that they were made for
    state: dict[str, Any] = field(default_factory=dict)
    answer: DesignColumns | None = None

    def fits(self, columns: list[str]) -> bool:
        shared = len(match_names(self.columns, columns))
        return shared > SHARED * max(len(self.columns), len(columns))


def follow_uploads() -> None:
    """Call this before any control of the uploads is drawn."""
    loaded = [list(table.frame.columns) for side in "AB" if (table := slot(side).table)]
    # The first are in force.
    history: list[Chosen] = st.session_state.setdefault("upload-chosen", [])
    if not changed("upload-columns", repr(loaded)):
        return
    if not history:
        if loaded:
            history.append(Chosen(loaded[0]))
            _drop_foreign_answer(loaded[0])
        return
    fitting = ((old, columns) for old in history for columns in loaded if old.fits(columns))
    chosen, columns = next(fitting, None) or (Chosen([]), loaded[0] if loaded else [])
    chosen.columns = columns
    if chosen is not history[0]:
        _exchange(history[0], chosen)
        waiting = [old for old in history if old is not chosen][:MOST_WAITING]
        history[:] = [chosen, *waiting] if loaded else []


def _exchange(old: Chosen, new: Chosen) -> None:
    # The last are the columns that stay picked for other answers than the one given.
    state, starts = st.session_state, (*KEY_STARTS, choices_key(True, None), "answer-upload-")
    old.state = {str(key): state.pop(key) for key in list(state) if str(key).startswith(starts)}
    old.answer = given_answer(Uploaded())
    state.update(new.state)
    set_answer(Uploaded(), new.answer)


def _drop_foreign_answer(columns: list[str]) -> None:
    """A link's answer waits for the first upload, which may be of other data."""
    answer = given_answer(Uploaded())
    named = [name for name in answer.reasons if isinstance(name, str)] if answer else []
    if len(match_names(named, columns)) < len(named):
        set_answer(Uploaded(), None)
