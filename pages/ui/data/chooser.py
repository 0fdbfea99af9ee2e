"""The chosen samples, which all screens share."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.base.errors import InputError
from lstt_core.base.samples import MIN_ROWS
from lstt_core.tables.two_tables import TwoTables
from lstt_core.workbench.sources import Drawn, FromExample, Generated, Source, Uploaded
from pages.ui.common.state import kept, remember
from pages.ui.common.text import show_error
from pages.ui.data import drawing, example_picker, scenario_picker
from pages.ui.data.upload import upload_tables

KINDS = {
    Generated.kind: "Generate",
    FromExample.kind: "Examples",
    Uploaded.kind: "Upload",
    Drawn.kind: "Draw",
}
KIND_KEY = "data-kind"
NO_UPLOAD = "In the sidebar, upload two tables, or one table with a column that names the groups."


@dataclass(frozen=True)
class Data:
    spec: Source
    tables: TwoTables

    @property
    def columns(self) -> tuple[str, ...] | None:
        """The columns picked for an example."""
        return self.spec.columns if isinstance(self.spec, FromExample) else None


def chosen_kind() -> str:
    return st.session_state.get(KIND_KEY, Generated.kind)


def choose_data(pad: DeltaGenerator | None = None) -> Data | None:
    """The controls, in the sidebar. With nothing to test yet, says why and returns None.

    `pad` is the place for the drawing pad, if not the sidebar.
    """
    kind = st.sidebar.segmented_control(
        "Data",
        KINDS,
        format_func=KINDS.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **kept(KIND_KEY, Generated.kind),
    )
    if kind == Uploaded.kind:
        with st.sidebar:
            tables = upload_tables()
        if tables is None:
            st.info(NO_UPLOAD, icon=":material/upload_file:")
        return Data(Uploaded(), tables) if tables else None
    spec: Generated | FromExample | Drawn
    if kind == Drawn.kind:
        with pad or st.sidebar:
            spec = drawing.draw_samples()
        if not spec.ready:
            st.info(f"Draw at least {MIN_ROWS} points for each of P and Q.", icon=":material/draw:")
            return None
    else:
        with st.sidebar:
            spec = scenario_picker.pick() if kind == Generated.kind else example_picker.pick()
    try:
        return Data(spec, remember("tables", spec, spec.tables))
    except InputError as error:
        show_error(error)
        return None


def restore_data(spec: Source) -> None:
    """Set the controls. Call this before they are drawn."""
    st.session_state[KIND_KEY] = spec.kind
    if isinstance(spec, Generated):
        scenario_picker.restore(spec)
    elif isinstance(spec, FromExample):
        example_picker.restore(spec)
    elif isinstance(spec, Drawn):
        drawing.restore(spec)
