"""The place for one file: to drop or paste it, to see and change how it is read, to remove it."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.typing import UploadedFile

from lstt_core.base.wording import count, printable
from lstt_core.reading.options import DATE_ORDERS, DECIMALS, QUOTES, SEPARATORS
from lstt_core.reading.read import Table
from lstt_core.tables.summary import how_read, size
from pages.ui.common.component import mount
from pages.ui.common.state import bound
from pages.ui.common.text import plain, show_error, show_notes
from pages.ui.common.widgets import download
from pages.ui.data.upload_slot import Attempt, Slot, any_loaded, slot

FORMATS = "CSV or other text, Excel, ODS, Parquet, JSON, Stata, SPSS, SAS or .npy."
# A pasted text shares one message with the other controls, and a message too large is dropped.
PASTE_SHARE = 0.8

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 200
RAW_LINES, RAW_BYTES = 12, 3000
AUTOMATIC = "automatic"
ENCODINGS = ("utf-8", "cp1252", "cp1250", "cp1251", "mac_roman", "utf-16", "cp932", "gb18030")
YES_NO = {True: "yes", False: "no"}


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
    """Streamlit would keep its own hold on the bytes until the visit ends.

    It has no public way to let go sooner, so a version that lacks this one must not stop the app.
    """
    with suppress(AttributeError, TypeError):
        run: Any = st.runtime.scriptrunner.get_script_run_ctx()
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
            _preview(place)
    if not place.failed:
        _choose_sheet(place, "card")


def _failure(place: Slot, attempt: Attempt) -> None:
    show_error(attempt.error + (" The table loaded before is kept." if place.loaded else ""))
    with st.container(horizontal=True):
        readable = attempt.found.format == "text" or attempt.found.sheets
        if readable and st.button("Change how it is read", key=f"mend-{place.side}"):
            _preview(place)
        st.button("Dismiss", type="tertiary", on_click=place.dismiss, key=f"dismiss-{place.side}")


@st.dialog("Paste a table", width="medium")
def _paste(place: Slot) -> None:
    limit = PASTE_SHARE * st.get_option("server.maxWidgetStateSize")
    sent = mount("data/paste", key="paste", data={"megabytes": limit}, on_text_change=lambda: None)
    if isinstance(text := sent.get("text"), str):
        place.load(f"pasted-{place.side}.txt", text.encode(errors="replace"))
        st.rerun()


@st.dialog("How the file is read", width="large", on_dismiss="rerun")
def _preview(place: Slot) -> None:
    """The first and last rows, beside the overrides."""
    attempt = place.latest
    if attempt is None:
        return
    overrides, result = st.columns([2, 3], gap="medium")
    with overrides:
        _overrides(place, attempt)
    with result:
        if attempt.table is None:
            show_error(attempt.error)
            _first_lines(attempt)
        else:
            st.markdown(plain(f"{attempt.name}: {size(attempt.table)}"))
            st.caption(plain(f"Read as {how_read(attempt.table)}."))
            _rows(attempt.table.frame)
            show_notes(attempt.table.notes)
    with st.container(horizontal=True):
        if st.button("Done", type="primary"):
            st.rerun()
        download("Save this file", lambda: attempt.data, attempt.name)
        if attempt.options.given():
            st.button("Back to automatic", on_click=place.load, args=(attempt.name, attempt.data))


def _choose_sheet(place: Slot, where: str) -> None:
    attempt = place.latest
    if attempt is not None and len(attempt.found.sheets) > 1:
        current = attempt.found.options.get("sheet", attempt.options.sheet)
        st.selectbox("Sheet", attempt.found.sheets, **_bound(place, "sheet", current, where))


def _bound(place: Slot, option: str, value: Any, where: str = "preview") -> dict[str, Any]:
    """Keywords for a widget that shows one of the slot's options, and changes it."""
    key = f"upload-{place.side}-{where}-{option}"
    return bound(key, value, lambda new: place.override(**{option: new}))


def _overrides(place: Slot, attempt: Attempt) -> None:
    given, found = attempt.options, attempt.found

    def choice(label: str, option: str, words: Mapping[Any, str], **extras: Any) -> None:
        value = getattr(given, option)
        if value is not None and value not in words:
            words = {**words, value: value}
        seen = words.get(found.options.get(option)) if value is None else None
        st.selectbox(
            label,
            list(words),
            format_func=lambda option: words.get(option, option),
            index=None,
            placeholder=f"auto: {seen}" if seen else AUTOMATIC,
            **_bound(place, option, value),
            **extras,
        )

    def lines(label: str, option: str) -> None:
        state = _bound(place, option, getattr(given, option))
        st.number_input(label, 0, value=None, step=1, placeholder=AUTOMATIC, **state)

    def take_missing(text: str) -> None:
        place.override(missing=tuple(part for part in text.split(";") if part.strip()))

    _choose_sheet(place, "preview")
    left, right = st.columns(2)
    if found.format == "text":
        with left:
            choice("Separator", "separator", _inverse(SEPARATORS), accept_new_options=True)
            choice("Quotes", "quote", _inverse(QUOTES))
        with right:
            choice(
                "Encoding", "encoding", {name: name for name in ENCODINGS}, accept_new_options=True
            )
            choice("Pad short rows", "pad_rows", YES_NO)
    if found.format in ("text", "workbook"):
        with left:
            choice("Decimal mark", "decimal", DECIMALS)
            choice("Header row", "header", YES_NO)
            lines("Skip rows at the top", "skip_rows")
        with right:
            choice("Date order", "date_order", DATE_ORDERS)
            choice("Row names", "row_names", YES_NO)
            lines("Skip rows at the bottom", "skip_footer")
    state = bound(f"upload-{place.side}-preview-missing", "; ".join(given.missing), take_missing)
    st.text_input("Also count as missing", placeholder="such as: -999; not asked", **state)


def _inverse(marks: Mapping[str, str]) -> dict[str, str]:
    return {mark: word for word, mark in marks.items()}


def _rows(frame: pd.DataFrame) -> None:
    """The end is shown too, since that is where totals and notes hide."""
    shown = frame.iloc[:, :PREVIEW_COLUMNS]
    if len(frame) > 2 * PREVIEW_ROWS:
        shown = pd.concat([shown.head(PREVIEW_ROWS), shown.tail(PREVIEW_ROWS)])
    st.container(key="user-grid-preview").dataframe(
        shown, height=300, placeholder="—", alt="The table as it was read"
    )
    if shown.shape != frame.shape:
        rows = f"the first and last {PREVIEW_ROWS} rows" if len(shown) < len(frame) else "all rows"
        st.caption(f"Showing {rows} of {shown.shape[1]} columns.")


def _first_lines(attempt: Attempt) -> None:
    if "separator" not in attempt.found.options:
        return
    text = attempt.data[:RAW_BYTES].decode(attempt.found.options["encoding"], errors="replace")
    if "\0" not in text:
        st.caption("The file begins:")
        st.code("\n".join(text.splitlines()[:RAW_LINES]), language=None, line_numbers=True)
