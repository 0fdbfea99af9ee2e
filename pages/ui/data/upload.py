"""The user's own tables: two files, or one with a group column. Made for the sidebar."""

from pathlib import Path

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.base.wording import count, printable
from lstt_core.reading.read import Table
from lstt_core.tables.from_files import split_table, two_tables_of
from lstt_core.tables.groups import group_candidates, group_sizes
from lstt_core.tables.summary import size
from lstt_core.tables.two_tables import TwoTables
from pages.ui.common.state import kept, remember
from pages.ui.common.text import show_error
from pages.ui.data.upload_preview import choose_sheet, preview
from pages.ui.data.upload_slot import Attempt, Slot, slot

GROUP_KEY, VALUES_KEY = "upload-group", "upload-values"
MAX_OFFERED_GROUPS = 1000


def upload_tables() -> TwoTables | None:
    """Draw the controls. Returns None until they give two tables."""
    st.html(Path(__file__).with_suffix(".css"))
    first, second = slot("A"), slot("B")
    _file(first, "Table")
    place = st.container()
    if first.loaded or second.latest:
        _file(second, "Second table" if second.loaded else "Or compare with a second table")
    try:
        if (a := first.loaded) and (b := second.loaded):
            return remember("upload-tables", (a, b), lambda: _two_files(a, b))
        with place:
            return _two_groups(first.table) if first.table else None
    except InputError as error:
        show_error(error)
        return None


def _file(place: Slot, label: str) -> None:
    # A fresh key after each upload empties the uploader, so the card alone says what is loaded.
    key = f"upload-{place.side}-file-{place.uploads}"

    def take() -> None:
        if (file := st.session_state.get(key)) is not None:
            place.uploads += 1
            place.load(file.name, file.getvalue())

    with st.container(border=True, gap="xsmall", key=f"upload-card-{place.side}"):
        if place.table is not None:
            _loaded(place, place.table)
        zone = st.container(key=f"upload-{'again' if place.loaded else 'new'}-{place.side}")
        zone.file_uploader(
            "Replace it" if place.loaded else label,
            key=key,
            on_change=take,
            help=None if place.loaded else "CSV or other text, Excel, ODS, Parquet or .npy.",
        )
        if place.failed:
            _failure(place, place.failed)
        if not place.loaded and st.button(
            "Paste instead",
            icon=":material/content_paste:",
            type="tertiary",
            key=f"paste-{place.side}",
        ):
            _paste(place)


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
    with st.form(f"paste-form-{place.side}", border=False):
        text = st.text_area("Cells copied from a spreadsheet, or any text table", height=260)
        if st.form_submit_button("Use this table", type="primary"):
            place.load(f"pasted-{place.side}.txt", text.encode(errors="replace"))
            st.rerun()


def _two_files(first: Attempt, second: Attempt) -> TwoTables:
    a, b = first.table, second.table
    assert a is not None and b is not None
    return two_tables_of(a, b)


def _two_groups(table: Table) -> TwoTables | None:
    likely = remember("upload-candidates", table, lambda: group_candidates(table.frame))
    columns = list(dict.fromkeys([*likely, *table.frame.columns]))
    if st.session_state.get(GROUP_KEY) not in columns:
        st.session_state[GROUP_KEY] = None
    column = st.selectbox(
        "Group column", columns, index=None, placeholder="Split the rows by…", **kept(GROUP_KEY)
    )
    if column is None:
        return None
    sizes = remember("upload-sizes", (table, column), lambda: group_sizes(table.frame, column))
    values = tuple(_choose_values(sizes)) if len(sizes) > 2 else None
    if values is not None and len(values) < 2:
        return None
    return remember(
        "upload-tables", (table, column, values), lambda: split_table(table, column, values)
    )


def _choose_values(sizes: dict[str, int]) -> list[str]:
    largest = set(sorted(sizes, key=lambda group: -sizes[group])[:MAX_OFFERED_GROUPS])
    st.session_state[VALUES_KEY] = [g for g in st.session_state.get(VALUES_KEY, []) if g in largest]
    return st.multiselect(
        "Which two groups?",
        [group for group in sizes if group in largest],
        format_func=lambda group: f"{group} ({sizes[group]:,})",
        max_selections=2,
        placeholder=f"Choose two of {len(sizes):,}",
        **kept(VALUES_KEY, []),
    )
