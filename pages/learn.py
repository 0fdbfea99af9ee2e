"""The Learn screen: the test, one idea at a time."""

from pathlib import Path

import streamlit as st

from pages.ui.lesson.outline import current_card, footer, stepper

st.html(Path(__file__).parent / "ui" / "lesson" / "lesson.css")
card = current_card()
stepper(card)
st.header(card.title, anchor=False)
footer(card)
card.show()
