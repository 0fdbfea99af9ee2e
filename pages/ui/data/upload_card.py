"""The place for one file: to drop or paste it, and then to see, replace or remove it."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from lstt_core.base.wording import count, printable
from lstt_core.reading.read import Table
from lstt_core.tables.summary import size
from pages.ui.common.component import mount
from pages.ui.common.text import plain, show_error
from pages.ui.data.upload_preview import choose_sheet, preview
from pages.ui.data.upload_slot import Attempt, Slot, any_loaded, slot

FORMATS = "CSV or other text, Excel, ODS, Parquet, JSON Lines or .npy."
# A pasted text shares one message with the other controls, and a message too large is dropped.
PASTE_SHARE = 0.8


def card(place: Slot, label: str) -> None:
    """While nothing is loaded, it takes both files at once."""
    st.html(Path(__file__).with_suffix(".css"))
    # A fresh key after each upload empties the uploader, so the card alone says what is loaded.
    key = f"upload-{place.side}-file-{place.uploads}"
    with st.container(border=True, gap="xsmall", key=f"upload-card-{place.side}"):
        if place.table is not None:
            _loaded(place, place.table)
        zone = st.container(key=f"upload-{'again' if place.loaded else 'new'}-{place.side}")
        zone.file_uploader(
            "Replace it" if place.loaded else label,
            accept_multiple_files=place.side == "A" and not any_loaded(),
            key=key,
            on_change=_take,
            args=(place, key),
            help=None if place.loaded else FORMATS,
        )
        if too_many := st.session_state.pop("upload-too-many", 0):
            show_error(f"These are {too_many} files. Give two, or one that holds both groups.")
        if place.failed:
            _failure(place, place.failed)
        if place.previous:
            back = plain(f"Go back to {printable(place.previous.name, 24)}")
            st.button(
                back, icon=":material/undo:", on_click=place.go_back, key=f"back-{place.side}"
            )
        if not place.loaded and st.button(
            "Paste instead",
            icon=":material/content_paste:",
            type="tertiary",
            key=f"paste-{place.side}",
        ):
            _paste(place)


def _take(place: Slot, key: str) -> None:
    places, given = (place, slot("B")), st.session_state.get(key)
    # A rerun that overtakes this one calls again, and is then told of deleted files.
    files = [
        f for f in (given if isinstance(given, list) else [given]) if isinstance(f, UploadedFile)
    ]
    if not files:
        return
    if len(files) <= len(places):
        for target, file in zip(places, files, strict=False):
            target.load(file.name, file.getvalue())
    place.uploads += 1
    for file in files:
        _release(file)
    if len(files) > len(places):
        st.session_state["upload-too-many"] = len(files)


def _release(file: UploadedFile) -> None:
    """Streamlit would keep its own hold on the bytes until the visit ends."""
    run = get_script_run_ctx()
    if run and isinstance(run.uploaded_file_mgr, MemoryUploadedFileManager):
        run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)


def _loaded(place: Slot, table: Table) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.text(printable(table.name, 28), width="stretch")
        st.button("Remove", type="tertiary", on_click=place.clear, key=f"remove-{place.side}")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        notes = f" · {count(len(table.notes), 'note')}" if table.notes else ""
        st.caption(size(table) + notes, width="stretch")
        if st.button("Preview", type="tertiary", key=f"preview-{place.side}"):
            place.dismiss()
            preview(place)
    if not place.failed:
        choose_sheet(place, "card")


def _failure(place: Slot, attempt: Attempt) -> None:
    show_error(attempt.error + (" The table loaded before is kept." if place.loaded else ""))
    with st.container(horizontal=True):
        readable = attempt.found.format == "text" or attempt.found.sheets
        if readable and st.button("Change how it is read", key=f"mend-{place.side}"):
            preview(place)
        st.button("Dismiss", type="tertiary", on_click=place.dismiss, key=f"dismiss-{place.side}")


@st.dialog("Paste a table", width="medium")
def _paste(place: Slot) -> None:
    limit = PASTE_SHARE * st.get_option("server.maxWidgetStateSize")
    sent = mount("data/paste", key="paste", data={"megabytes": limit}, on_text_change=lambda: None)
    if isinstance(text := sent.get("text"), str):
        place.load(f"pasted-{place.side}.txt", text.encode(errors="replace"))
        st.rerun()
