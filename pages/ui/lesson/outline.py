"""The lesson's steps and their cards, in order."""

from collections.abc import Callable
from dataclasses import dataclass

from pages.ui.lesson import beyond, deciding, guessing, measuring, ratios, recap, traps, verdicts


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
        Card("ratio", "The ratio", "Divide one density by the other", ratios.ratio),
        Card("direct", "Estimating it", "Fit the ratio directly", ratios.direct),
    ),
    "Model": (Card("model", "The model", "Build the ratio from bumps", measuring.model),),
    "Tuning": (Card("tuning", "Tuning", "Let cross-validation choose", measuring.tuning),),
    "PE": (Card("divergence", "PE", "Sum up the ratio in one number", measuring.divergence),),
    "Shuffle": (Card("shuffle", "Shuffling", "See what chance alone gives", deciding.shuffle),),
    "p-value": (
        Card("p-value", "The p-value", "Turn the shuffles into a verdict", verdicts.pvalue),
        Card("errors", "False alarms and misses", "The test is sometimes wrong", verdicts.errors),
    ),
    "Traps": (
        Card("frozen", "Frozen tuning", "Trap: tuning only once", traps.frozen),
        Card("dependent", "Linked rows", "Trap: rows that belong together", traps.dependent),
        Card("direction", "Direction", "Trap: p/q is not q/p", traps.direction),
        Card("huge", "Huge samples", "Trap: significant is not large", traps.huge),
    ),
    "Beyond": (
        Card("cost", "The cost", "What all this costs", beyond.price),
        Card("aggregated", "Not choosing", "Use every σ and λ at once", beyond.aggregated),
        Card("recap", "Recap", "The whole test in five lines", recap.recap),
    ),
}
CARDS = [card for cards in STEPS.values() for card in cards]


def find_card(step: str) -> Card | None:
    """By its key, or by the number of its step."""
    firsts = {str(number): cards[0] for number, cards in enumerate(STEPS.values(), 1)}
    return ({card.key: card for card in CARDS} | firsts).get(step)


def step_of(card: Card) -> str:
    return next(name for name, cards in STEPS.items() if card in cards)
