"""The user's own tables."""

import streamlit as st

from lstt_core.tables.pair import TablePair
from lstt_core.tables.read import read_table


def upload_tables() -> TablePair | None:
    files = [st.file_uploader(f"Table {side}") for side in "AB"]
    if files[0] is None or files[1] is None:
        return None
    return TablePair(read_table(files[0].getvalue()).frame, read_table(files[1].getvalue()).frame)
