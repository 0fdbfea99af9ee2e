"""A file's first and last rows, beside the overrides that change how it is read."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from lstt_core.reading.options import DATE_ORDERS, DECIMALS, QUOTES, SEPARATORS
from lstt_core.tables.summary import how_read, size
from pages.ui.common.text import plain, show_error, show_notes
from pages.ui.common.widgets import download
from pages.ui.data.upload_slot import Attempt, Slot

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 200
RAW_LINES, RAW_BYTES = 12, 3000
AUTOMATIC = "automatic"
ENCODINGS = ("utf-8", "cp1252", "cp1250", "cp1251", "mac_roman", "utf-16", "cp932", "gb18030")
YES_NO = {True: "yes", False: "no"}


@st.dialog("How the file is read", width="large", on_dismiss="rerun")
def preview(slot: Slot) -> None:
    attempt = slot.latest
    if attempt is None:
        return
    overrides, result = st.columns([2, 3], gap="medium")
    with overrides:
        _overrides(slot, attempt)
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
            st.button("Back to automatic", on_click=slot.load, args=(attempt.name, attempt.data))


def choose_sheet(slot: Slot, place: str) -> None:
    attempt = slot.latest
    if attempt is not None and len(attempt.found.sheets) > 1:
        current = attempt.found.options.get("sheet", attempt.options.sheet)
        st.selectbox("Sheet", attempt.found.sheets, **_bound(slot, "sheet", current, place=place))


def _bound(
    slot: Slot,
    option: str,
    value: Any,
    parse: Callable[[Any], Any] = lambda value: value,
    place: str = "preview",
) -> dict[str, Any]:
    """Keywords for a widget that shows one of the slot's options, and changes it."""
    key = f"upload-{slot.side}-{place}-{option}"
    st.session_state[key] = value
    return {
        "key": key,
        "on_change": lambda: slot.override(**{option: parse(st.session_state[key])}),
    }


def _overrides(slot: Slot, attempt: Attempt) -> None:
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
            **_bound(slot, option, value),
            **extras,
        )

    def lines(label: str, option: str) -> None:
        bound = _bound(slot, option, getattr(given, option))
        st.number_input(label, 0, value=None, step=1, placeholder=AUTOMATIC, **bound)

    choose_sheet(slot, "preview")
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
    st.text_input(
        "Also count as missing",
        placeholder="such as: -999; not asked",
        **_bound(slot, "missing", "; ".join(given.missing), _spellings),
    )


def _inverse(marks: Mapping[str, str]) -> dict[str, str]:
    return {mark: word for word, mark in marks.items()}


def _spellings(text: str) -> tuple[str, ...]:
    return tuple(part for part in text.split(";") if part.strip())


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
