"""The lesson's cards in order, and moving through them. The address holds the place."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from pages.ui.common.state import bound
from pages.ui.lesson import beyond, deciding, guessing, measuring, practice, traps


@dataclass(frozen=True)
class Card:
    """One idea. `key` stands in links (`/learn?step=KEY`), so it must never change."""

    key: str
    label: str
    title: str
    show: Callable[[], None]


STEPS: dict[str, tuple[Card, ...]] = {
    "Guess": (Card("guess", "Guess", "Same or different?", guessing.guess),),
    "Ratio": (
        Card("ratio", "The ratio", "Divide one density by the other", measuring.ratio),
        Card("direct", "Estimating it", "Fit the ratio directly", measuring.direct),
    ),
    "Model": (Card("model", "The model", "Build the ratio from bumps", measuring.model),),
    "Tuning": (Card("tuning", "Tuning", "Let cross-validation choose", measuring.tuning),),
    "PE": (Card("divergence", "PE", "Turn the ratio into one number", measuring.divergence),),
    "Shuffle": (Card("shuffle", "Shuffling", "See what chance alone gives", deciding.shuffle),),
    "p-value": (
        Card("p-value", "The p-value", "Turn the shuffles into a decision", deciding.pvalue),
        Card("errors", "False alarms and misses", "The test is sometimes wrong", deciding.errors),
    ),
    "Traps": (
        Card("frozen", "Tuning once", "Trap: tuning only once", traps.frozen),
        Card("dependent", "Dependent rows", "Trap: rows that are not independent", traps.dependent),
        Card("direction", "Direction", "Trap: p/q is not q/p", traps.direction),
        Card("huge", "Huge samples", "Trap: significant does not mean large", traps.huge),
    ),
    "Beyond": (
        Card("cost", "The cost", "How long the test takes", beyond.price),
        Card("aggregated", "No tuning", "Use every σ and λ at once", beyond.aggregated),
        Card("recap", "Recap", "The whole test in five lines", beyond.recap),
    ),
    "Practice": (Card("practice", "Practice", "Practise on mystery pairs", practice.practice),),
}
CARDS = [card for cards in STEPS.values() for card in cards]
NAME_CARD = """{
    const url = new URL(location);
    url.searchParams.set("step", "%s");
    history.replaceState(history.state, "", url);
}"""


def find_card(step: str) -> Card | None:
    """By its key, or by the number of its step."""
    firsts = {str(number): cards[0] for number, cards in enumerate(STEPS.values(), 1)}
    return ({card.key: card for card in CARDS} | firsts).get(step)


def _step_of(card: Card) -> tuple[Card, ...]:
    return next(cards for cards in STEPS.values() if card in cards)


def current_card() -> Card:
    """The card in the address, or else where this visitor left off."""
    asked = st.query_params.get("step", st.session_state.get("lesson-card", CARDS[0].key))
    card = find_card(asked)
    if card is None:
        st.info("That link names no step of the lesson, so here is the first one.")
        card = CARDS[0]
    st.session_state["lesson-card"] = card.key
    return card


def stepper(card: Card) -> None:
    steps = {cards[0].key: f"**{n}** {name}" for n, (name, cards) in enumerate(STEPS.items(), 1)}
    with st.container(horizontal=True, horizontal_alignment="distribute", key="lesson-top"):
        _jumps(st.pills, "Step", steps, _step_of(card)[0], "lesson-step")
        # A link without a card's key gets it in the same step of the history, or Back would
        # return to an address that leads forward again.
        arrive = "" if st.query_params.get("step") == card.key else NAME_CARD % card.key
        # Streamlit keeps the scroll position, which on a phone is the end of the last card.
        scroll = f"/* {card.key} */ document.querySelector('.stMain')?.scrollTo(0, 0)"
        st.html(f"<script>{arrive}{scroll}</script>", unsafe_allow_javascript=True)


def footer(card: Card) -> None:
    place, parts = CARDS.index(card), _step_of(card)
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
        _jumps(bar.segmented_control, "Part of this step", labels, card, "lesson-part")
    onward = partial(bar.button, icon=":material/arrow_forward:", icon_position="right")
    if place + 1 < len(CARDS):
        following = CARDS[place + 1]
        go = partial(_go, following.key)
        onward(f"Next: {following.label}", type="primary", key="lesson-next", on_click=go)
    elif onward("Open the Workbench", key="lesson-end"):
        st.switch_page("pages/workbench.py")


def _jumps(
    widget: Callable[..., Any], label: str, titles: dict[str, str], at: Card, key: str
) -> None:
    """A control that leads to the cards whose keys `titles` holds."""
    look = {"format_func": titles.__getitem__, "label_visibility": "collapsed"}
    widget(label, titles, required=True, **look, **bound(key, at.key, _go))


def _go(key: str) -> None:
    if st.query_params.get("step") != key:
        st.query_params["step"] = key
