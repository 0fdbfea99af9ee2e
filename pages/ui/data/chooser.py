"""The chosen samples, which all screens share: generated, examples, uploaded or drawn."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.errors import InputError
from lstt_core.base.wording import printable
from lstt_core.design.free import MIN_ROWS
from lstt_core.design.roles import ROLES
from lstt_core.tables.from_files import two_tables_of
from lstt_core.tables.two_tables import TwoTables
from lstt_core.workbench.sources import Drawn, FromExample, Generated, Source, Uploaded, own_columns
from lstt_core.workbench.view import OPENING_SOURCE
from pages.ui.common.component import mount
from pages.ui.common.state import PRIVATE_KEY, remember
from pages.ui.common.text import plain, show_error
from pages.ui.common.visits import close_when_over, visit_token
from pages.ui.common.widgets import segments
from pages.ui.data import drawing, example_picker, scenario_picker
from pages.ui.data.design_question import ask
from pages.ui.data.upload_card import card
from pages.ui.data.upload_choices import follow_uploads
from pages.ui.data.upload_groups import choose_groups, offer_groups
from pages.ui.data.upload_slot import LOST_KEY, any_loaded, note_changes, slot, swap_slots

KINDS = {
    Generated.kind: "Generate",
    FromExample.kind: "Examples",
    Uploaded.kind: "Upload",
    Drawn.kind: "Draw",
}
KIND_KEY = "data-kind"
# Until a visitor chooses, each screen opens on the kind of data that suits it.
UNCHOSEN_KEY = "data-unchosen"


@dataclass(frozen=True)
class Data:
    spec: Source
    tables: TwoTables
    design: dict[str, Any] = field(default_factory=dict)  # keywords of `plan_columns`

    @property
    def columns(self) -> tuple[str, ...] | None:
        return own_columns(self.spec)


def chosen_kind() -> str:
    return st.session_state.get(KIND_KEY, Generated.kind)


def chosen_source() -> Source:
    """What the controls said when they were last drawn, even if that gave no tables."""
    return st.session_state["data-source"]


def choose_data(
    pad: DeltaGenerator | None = None, door: Callable[[], None] | None = None, designs: bool = False
) -> Data | None:
    """The controls, in the sidebar. With nothing to test yet, says why and returns None.

    `pad` is the place for the drawing pad, if not the sidebar. A screen with a `door` opens on
    Upload, and draws that while no table is loaded. One that follows `designs` asks how the rows
    were collected.
    """
    state = st.session_state
    note_changes()
    follow_uploads()
    if any_loaded():
        _note_choice()
    if state.setdefault(UNCHOSEN_KEY, KIND_KEY not in state):
        state[KIND_KEY] = Uploaded.kind if door else Generated.kind
    look = {"label_visibility": "collapsed", "width": "stretch"}
    with st.sidebar:
        kind = segments("Data", KINDS, KIND_KEY, Generated.kind, on_change=_note_choice, **look)
    state[PRIVATE_KEY] = kind == Uploaded.kind
    try:
        data = _uploaded(door) if kind == Uploaded.kind else _picked(kind, pad, designs)
    except InputError as error:
        show_error(error)
        return None
    return _designed(data) if data and designs else data


def restore_data(spec: Source) -> None:
    """Set the controls. Call this before they are drawn."""
    _note_choice()
    st.session_state[KIND_KEY] = spec.kind
    st.session_state[LOST_KEY] = isinstance(spec, Uploaded) and not any_loaded()
    if isinstance(spec, Generated):
        scenario_picker.restore(spec)
    elif isinstance(spec, FromExample):
        example_picker.restore(spec)
    elif isinstance(spec, Drawn):
        drawing.restore(spec)


def _note_choice() -> None:
    st.session_state[UNCHOSEN_KEY] = False


def _picked(kind: str, pad: DeltaGenerator | None, designs: bool) -> Data | None:
    spec: Generated | FromExample | Drawn
    if kind == Drawn.kind:
        with pad or st.sidebar:
            spec = drawing.draw_samples()
    else:
        with st.sidebar:
            spec = (
                scenario_picker.pick(designs) if kind == Generated.kind else example_picker.pick()
            )
    st.session_state["data-source"] = spec
    if spec != OPENING_SOURCE:
        _note_choice()
    if isinstance(spec, Drawn) and not spec.ready:
        st.info(f"Draw at least {MIN_ROWS} points for each of P and Q.", icon=":material/draw:")
        return None
    return Data(spec, remember("tables", spec, spec.tables))


def _designed(data: Data) -> Data | None:
    with st.sidebar:
        answer = ask(data.spec, data.tables)
    for part in answer.open_roles:
        st.info(
            f"In the sidebar, choose the column that {ROLES[part].does}.",
            icon=":material/view_column:",
        )
    return None if answer.open_roles else replace(data, design=answer.keywords)


def _uploaded(door: Callable[[], None] | None) -> Data | None:
    st.session_state["data-source"] = Uploaded()
    if st.session_state.get(LOST_KEY):
        st.warning(
            "The uploaded tables are gone, because a link or a reloaded page does not keep them. "
            "Upload them again to see the same result.",
            icon=":material/upload_file:",
        )
    if door and not any_loaded():
        door()
        return None
    with st.sidebar:
        tables = upload_tables()
    if tables is None:
        _ask_for_more()
        return None
    return Data(Uploaded(), tables)


def upload_tables() -> TwoTables | None:
    """The controls of two files, or of one with both groups. None until they give two tables."""
    first, second = slot("A"), slot("B")
    card(first, "Table")
    between = st.container()
    if first.loaded or second.latest:
        card(second, "Second table" if second.loaded else "Or compare with a second table")
    a, b = first.table, second.table
    if a and b:
        between.button(
            "Swap them", icon=":material/swap_vert:", type="tertiary", on_click=swap_slots
        )
        return remember("upload-tables", (a, b), lambda: two_tables_of(a, b))
    with between:
        return choose_groups(a) if a else None


def _ask_for_more() -> None:
    """Say what is missing, when `upload_tables` gave nothing."""
    first, second = slot("A"), slot("B")
    for place in (first, second):
        if place.failed:
            name = printable(place.failed.name)
            st.warning(plain(f"{name} could not be read. The sidebar says why."))
    if first.table:
        offer_groups(first.table)
        return
    lack = "In the sidebar, upload two tables, or one table with a column that names the groups."
    if second.loaded:
        lack = "The first table is missing. Upload it in the sidebar."
    st.info(lack, icon=":material/upload_file:")


def guard_uploads() -> None:
    """Uploads live only as long as the visit. The browser asks before it ends, and tells the next.

    Call this at the start of every run, on every screen.
    """
    st.session_state[PRIVATE_KEY] = False
    if any(slot(side).latest for side in "AB"):
        close_when_over()
    data = {
        "visit": visit_token(),
        "holding": any_loaded(),
        "chosen": chosen_kind() == Uploaded.kind,
    }
    mount("data/upload_guard", key="unseen-guard", data=data, on_lost_change=_report_loss)


def _report_loss() -> None:
    restore_data(Uploaded())
