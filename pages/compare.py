"""Compare tables: whether they differ, in which columns, where, and by how much."""

from pathlib import Path

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.comparison.report.page import render_part
from lstt_core.comparison.report.story import Story
from lstt_core.workbench.view import Settings
from pages.ui.common.text import show_error
from pages.ui.compare import results as show
from pages.ui.compare.balance import how_much
from pages.ui.compare.door import door, introduce
from pages.ui.compare.groups import show_groups
from pages.ui.compare.link import follow_view, open_link
from pages.ui.compare.overview import choose_overview
from pages.ui.compare.run import choose_test, run_comparison
from pages.ui.compare.where import where
from pages.ui.data.chooser import Data, choose_data
from pages.ui.data.example_picker import credit
from pages.ui.data.plan_editor import current_plan, plan_editor


def compare(data: Data, test: Settings) -> None:
    introduce(data.spec)
    # The columns stand above all that changes with them, so they stay under the pointer.
    editor = st.container()
    with st.container(key="compare-result"):
        # Both places are emptied before the run, so an old result never stands beside new settings.
        top, body = st.empty(), st.empty()
    try:
        plan = current_plan(data.tables, data.columns, **data.design)
        with editor.expander("Columns: which are compared, and as what", key="compare-plan"):
            plan_editor(data.tables, data.columns, **data.design)
        result = run_comparison(plan, test, top)
    except InputError as error:
        with top:
            show_error(error)
        return
    if result is None:
        return

    story = Story(result)
    with top.container():
        st.html(render_part("verdict", story))
        show.actions(result, data)
    with body.container():
        show.which(story)
        where(result, story)
        how_much(result)
        show.notes(story)
        credit(data.spec)


st.html(render_part("style"))
st.html(Path(__file__).parent / "ui" / "compare" / "compare.css")
with st.container(key="compare-data"):
    for note in open_link():
        st.warning(note, icon=":material/link:")
    data = choose_data(door=door, designs=True)
test = choose_test()
split = choose_overview(data, test) if data else None
follow_view(data, test)
# Not st.stop(): only a run that ends by itself makes Streamlit let go of the last result.
if data and split:
    show_groups(split, data, test)
elif data:
    compare(data, test)
