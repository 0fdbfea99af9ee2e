"""The home screen: choose two samples, watch the null distribution grow, and see the ratio."""

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.workbench.sources import Drawn, Generated
from lstt_core.workbench.view import View
from pages.ui.common.text import show_error
from pages.ui.data.chooser import choose_data, chosen_kind, chosen_source
from pages.ui.data.example_picker import credit
from pages.ui.player.player import player, unpick
from pages.ui.workbench import pictures
from pages.ui.workbench.bench import choose_columns, set_up
from pages.ui.workbench.display import choose_display, talk_bar, talking
from pages.ui.workbench.layout import Layout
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
    data = choose_data(pad=screen.pad)
    try:
        with st.sidebar:
            plan = choose_columns(data) if data else None
            st.divider()
            settings = choose_settings(chosen_source())
        if data is None:
            follow_view(View(chosen_source(), settings))
            st.stop()
        with st.spinner("Fitting the observed samples", show_time=True):
            bench = set_up(data, plan, settings)
    except InputError as error:
        show_error(error)
        st.stop()

player_key = "talk-player" if screen.talk else "player"
with screen.watch.container(key="watch"):
    shuffle = player(
        bench.live,
        key=player_key,
        total=settings.shuffles,
        level=settings.level,
        notes=bench.notes,
        talk=screen.talk,
        autoplay=not screen.talk,
        on_pick=pictures.end_preview,
    )


def back_to_observed() -> None:
    unpick(player_key)
    pictures.end_preview()


cell, tuned = pictures.previewed_cell(bench), bench.tuned_ratio
places = screen.panels(truth=isinstance(data.spec, Generated), cv_map=tuned is not None)
with places[0]:
    heading = pictures.heading_row("estimate")
    title = heading.container(width="stretch")
    with heading:
        if shuffle or cell:
            st.button("Back", icon=":material/undo:", type="tertiary", on_click=back_to_observed)
        display = choose_display(bench)
    pictures.show(
        pictures.estimate(bench, display, shuffle, cell), "estimate", title, large=screen.talk
    )

view = View(data.spec, settings, display)
follow_view(view)
if not screen.talk:
    if truth := pictures.truth(bench, display):
        with places[1]:
            pictures.show(truth, "truth")
    if tuned is not None:
        with places[-1]:
            pictures.show_cv_map(bench, tuned, on_preview=lambda: unpick(player_key))
    with screen.toolbar:
        toolbar(bench, view, shuffle)
    credit(data.spec)
