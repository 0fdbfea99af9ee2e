"""Uploads live only as long as the visit. The browser asks before it ends, and tells the next."""

import uuid

import streamlit as st

from lstt_core.workbench.sources import Uploaded
from pages.ui.common.component import mount
from pages.ui.common.state import PRIVATE_KEY
from pages.ui.data.chooser import chosen_kind, restore_data
from pages.ui.data.upload_slot import any_loaded


def guard_uploads() -> None:
    """Call this at the start of every run, on every screen."""
    st.session_state[PRIVATE_KEY] = False
    data = {
        "visit": st.session_state.setdefault("visit", uuid.uuid4().hex),
        "holding": any_loaded(),
        "chosen": chosen_kind() == Uploaded.kind,
    }
    mount("data/upload_guard", key="unseen-guard", data=data, on_lost_change=_report_loss)


def _report_loss() -> None:
    restore_data(Uploaded())
