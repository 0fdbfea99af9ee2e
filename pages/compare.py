"""Compare tables: whether they differ, in which columns, where, and by how much."""

from pathlib import Path

import streamlit as st

from lstt_core.render.html import part
from pages.ui.compare.asks import choose_held
from pages.ui.compare.door import door, introduce
from pages.ui.compare.groups import show_groups
from pages.ui.compare.link import follow_view, open_link
from pages.ui.compare.overview import choose_overview
from pages.ui.compare.run import choose_test, while_wanted
from pages.ui.compare.two_tables import show_comparison
from pages.ui.data.chooser import choose_data

st.html(part("style"))
st.html(Path(__file__).parent / "ui" / "compare" / "compare.css")
with st.container(key="compare-data"):
    for note in open_link():
        st.warning(note, icon=":material/link:")
    data = choose_data(door=door, designs=True)
data = data and choose_held(data)
margins = st.sidebar.container()
test = choose_test()
split = choose_overview(data, test) if data else None
follow_view(data, test)
# Not st.stop(): only a run that ends by itself makes Streamlit let go of the last result.
with while_wanted():
    if data and split:
        show_groups(split, data, test)
    elif data:
        introduce(data.spec)
        show_comparison(data, test, margins)
