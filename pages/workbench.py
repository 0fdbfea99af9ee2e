"""The home screen: choose two samples, and watch their labels being shuffled."""

from pathlib import Path

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.stats.methods import BESIDES
from lstt_core.workbench.sources import Drawn
from lstt_core.workbench.view import View
from pages.ui.common.text import show_error
from pages.ui.data.chooser import choose_data, chosen_kind, chosen_source
from pages.ui.data.design_question import ask_first, given_answer
from pages.ui.data.example_picker import credit
from pages.ui.player.player import player
from pages.ui.workbench.bench import choose_columns, set_up, show_basis
from pages.ui.workbench.display import choose_display, scene_of, take_view, talk_bar, talking
from pages.ui.workbench.share import follow_view, open_link, toolbar
from pages.ui.workbench.tuning import choose_settings

link_notes = open_link()
talk = talking()
st.html(Path(__file__).parent / "ui" / "workbench" / "workbench.css")
# The places on the screen come first, and are filled as their contents become known.
notes = st.container()
bar = st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall")
summary = bar.container(key="summary", width="stretch")
tools = bar.container(horizontal=True, wrap=False, width="content")
pad = None
if chosen_kind() == Drawn.kind and not talk:
    # The pad must not move under the pointer when a result appears, so the toolbar's line is held
    # from the start.
    summary.space(1)
    pad, stage = st.container(key="panels").columns([1, 2], gap="medium")
else:
    stage = st.container()
if talk:
    talk_bar()
for note in link_notes:
    notes.warning(note, icon=":material/link:")

with stage:
    data = choose_data(pad=pad, designs=True)
    try:
        with st.sidebar:
            plan = choose_columns(data) if data else None
            st.divider()
            settings = choose_settings(chosen_source())
        if data is None or (plan and ask_first(data.spec, plan)):
            follow_view(View(chosen_source(), settings, answer=given_answer(chosen_source())))
            st.stop()
        with st.spinner("Fitting the observed samples", show_time=True):
            bench = set_up(data, plan, settings)
    except InputError as error:
        show_error(error)
        st.stop()

with tools:
    display = choose_display(bench)
with stage:
    with st.container(key="advice"):
        if not talk:
            show_basis(bench)
    player(
        bench.live,
        scene_of(bench, display),
        key="talk-player" if talk else "player",
        three_d=display.three_d,
        axis=display.histogram,
        total=settings.shuffles,
        level=settings.level,
        notes=bench.notes,
        talk=talk,
        question="Do these two samples come from the same distribution?",
        besides=tuple(BESIDES),
        view={"tab": display.tab, "beside": display.beside},
        on_view=take_view,
        on_moves=bench.take_moves,
    )

view = View(data.spec, settings, display, given_answer(data.spec), bench.rows.made)
follow_view(view)
if not talk:
    summary.markdown(f"**{data.spec.title}** · {bench.summary}")
    with tools:
        toolbar(bench, view)
    credit(data.spec)
