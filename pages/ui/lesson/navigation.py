"""Moving through the lesson. The address holds the place, so every card has a link."""

from functools import partial

import streamlit as st

from pages.ui.lesson.outline import CARDS, STEPS, Card, find_card, step_of


def current_card() -> Card:
    """The card in the address, or else where this visitor left off."""
    asked = st.query_params.get("step", st.session_state.get("lesson-card", CARDS[0].key))
    card = find_card(asked)
    if card is None:
        st.info("That link names no step of the lesson, so here is the first one.")
        card = CARDS[0]
    if "step" in st.query_params or card != CARDS[0]:
        _go(card.key)
    st.session_state["lesson-card"] = card.key
    return card


def stepper(card: Card) -> None:
    step, names = step_of(card), list(STEPS)
    st.session_state["lesson-step"] = step
    with st.container(horizontal=True, horizontal_alignment="distribute", key="lesson-top"):
        st.pills(
            "Step",
            names,
            format_func=lambda name: f"**{names.index(name) + 1}** {name}",
            key="lesson-step",
            on_change=lambda: _go(STEPS[st.session_state["lesson-step"]][0].key),
            required=True,
            label_visibility="collapsed",
        )
        # Streamlit keeps the scroll position, which on a phone is the end of the last card.
        st.html(
            f"<script>/* {card.key} */ document.querySelector('.stMain')?.scrollTo(0, 0)</script>",
            unsafe_allow_javascript=True,
        )


def footer(card: Card) -> None:
    place, parts = CARDS.index(card), STEPS[step_of(card)]
    bar = st.bottom.container(
        horizontal=True,
        horizontal_alignment="distribute",
        vertical_alignment="center",
        wrap=False,
        key="lesson-footer",
    )
    bar.button(
        "Back",
        icon=":material/arrow_back:",
        key="lesson-back",
        on_click=_go,
        args=(CARDS[place - 1].key,),
        disabled=place == 0,
    )
    if len(parts) > 1:
        labels = {part.key: part.label for part in parts}
        st.session_state["lesson-part"] = card.key
        bar.segmented_control(
            "Part of this step",
            labels,
            format_func=labels.__getitem__,
            key="lesson-part",
            on_change=lambda: _go(st.session_state["lesson-part"]),
            required=True,
            label_visibility="collapsed",
        )
    onward = partial(
        bar.button, type="primary", icon=":material/arrow_forward:", icon_position="right"
    )
    if place + 1 < len(CARDS):
        following = CARDS[place + 1]
        onward(f"Next: {following.label}", key="lesson-next", on_click=_go, args=(following.key,))
    elif onward("Open the workbench", key="lesson-end"):
        st.switch_page("pages/workbench.py")


def _go(key: str) -> None:
    if st.query_params.get("step") != key:
        st.query_params["step"] = key
