"""The home screen: choose two samples, and watch their labels being shuffled."""

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.workbench.sources import Drawn
from lstt_core.workbench.view import View
from pages.ui.common.text import show_error
from pages.ui.data.chooser import choose_data, chosen_kind, chosen_source
from pages.ui.data.design_question import given_answer
from pages.ui.data.example_picker import credit
from pages.ui.player.player import player
from pages.ui.workbench.bench import choose_columns, set_up, show_advice
from pages.ui.workbench.display import choose_display, talk_bar, talking
from pages.ui.workbench.layout import Layout
from pages.ui.workbench.pictures import scene_of
from pages.ui.workbench.share import follow_view, open_link
from pages.ui.workbench.toolbar import toolbar
from pages.ui.workbench.tuning import choose_settings

link_notes = open_link()
screen = Layout(drawing=chosen_kind() == Drawn.kind, talk=talking())
if screen.talk:
    talk_bar()
for note in link_notes:
    screen.notes.warning(note, icon=":material/link:")

with screen.watch:
    data = choose_data(pad=screen.pad, designs=True)
    try:
        with st.sidebar:
            plan = choose_columns(data) if data else None
            st.divider()
            settings = choose_settings(chosen_source())
        if data is None:
            follow_view(View(chosen_source(), settings, answer=given_answer(chosen_source())))
            st.stop()
        with st.spinner("Fitting the observed samples", show_time=True):
            bench = set_up(data, plan, settings)
    except InputError as error:
        show_error(error)
        st.stop()

with screen.tools:
    display = choose_display(bench)
with screen.watch:
    with st.container(key="advice"):
        advised = [] if screen.talk else show_advice(bench)
    player(
        bench.live,
        scene_of(bench, display),
        key="talk-player" if screen.talk else "player",
        three_d=display.three_d,
        axis=display.histogram,
        total=settings.shuffles,
        level=settings.level,
        notes=tuple(note for note in bench.notes if note not in advised),
        talk=screen.talk,
    )

view = View(data.spec, settings, display, given_answer(data.spec))
follow_view(view)
if not screen.talk:
    toolbar(screen, bench, view)
    credit(data.spec)
