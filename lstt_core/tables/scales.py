"""Levels that have an order of their own: answer scales, weekdays, months, before and after."""

import re
from collections.abc import Sequence

from lstt_core.base.wording import match_key

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = "january february march april may june july august september october november december"
_CALENDAR = [
    {spelling: place for place, word in enumerate(row.split()) for spelling in (word, word[:3])}
    for row in (_WEEKDAYS, _MONTHS)
]
_CALENDAR[0] |= {"tues": 1, "thur": 3, "thurs": 3}
_CALENDAR[1] |= {"sept": 8}
CALENDAR_WORDS = frozenset(_CALENDAR[0] | _CALENDAR[1])


def _ladder(steps: str) -> dict[str, int]:
    """Each word's steps from the middle. Words with a slash between them share a step."""
    rungs = steps.split(", ")
    return {word: at - len(rungs) // 2 for at, own in enumerate(rungs) for word in own.split("/")}


# These only have an order. None of their levels is more than another.
_SEQUENCES = [
    *_CALENDAR,
    _ladder(
        "before/pre/pretest/pre-test/baseline, during, after/post/posttest/post-test, follow-up"
    ),
    _ladder("morning, noon/midday, afternoon, evening, night"),
    _ladder("spring, summer, autumn/fall, winter"),
]
_LADDERS = [
    _ladder(steps)
    for steps in (
        "never, rarely/seldom, occasionally, sometimes, often/frequently, "
        "usually/most of the time/most of time, always",
        "never, yearly, monthly, weekly, daily",
        "none, low/small/mild/short, medium/moderate/middle/mid/normal, high/large/severe/long, "
        "critical/extreme",
        "terrible/awful, poor/bad, fair/average/ok/okay/neutral, good, excellent",
        "worse/less/lower, same/about the same/no change/unchanged, better/more/higher",
        "oppose/negative/difficult, neutral, support/favor/favour/positive/easy",
        "xs, s, m, l, xl",
    )
]
# How far each word moves an answer from the middle, as a factor.
_DEGREES = {
    "not at all": -1.4,
    "not very": -0.6,
    "not too": -0.6,
    "not": -1.0,
    "slightly": 0.6,
    "a little": 0.6,
    "somewhat": 0.7,
    "tend to": 0.7,
    "moderately": 0.8,
    "fairly": 0.8,
    "pretty": 0.8,
    "mostly": 0.9,
    "quite": 0.9,
    "very": 1.2,
    "much": 1.2,
    "strongly": 1.3,
    "extremely": 1.4,
    "completely": 1.4,
}
_ANSWER = re.compile(rf"(?:({'|'.join(_DEGREES)})(?: |$))?(.*?)(?: (strongly))?")
_MIDDLE = re.compile(r"neutral|undecided|neither\b.*")
FEWEST_STEPS, MOST_LEVELS = 3, 14
# Such as "Don't know" and "Refused".
MOST_OFF_SCALE = 2


def scale_places(levels: Sequence[str]) -> dict[int, float]:
    """The place of each level that lies on a usual answer scale; empty if they make none."""
    if not FEWEST_STEPS <= len(levels) <= MOST_LEVELS:
        return {}
    keys = [match_key(level).replace("_", " ") for level in levels]
    parsed = [found.groups() for key in keys if (found := _ANSWER.fullmatch(key))]
    stems = sorted({stem for _, stem, _ in parsed})
    # Any word makes a scale with its opposite, or with words of degree: unsafe, safe, very safe.
    own = [{s: 1, **{no + s: -1 for no in ("dis", "un", "in", "im")}} for s in stems]
    best: dict[int, float] = {}
    for ladder in (*_LADDERS, *own):
        places = {
            at: 0.0 if _MIDDLE.fullmatch(stem) else ladder[stem] * _DEGREES.get(first or last, 1.0)
            for at, (first, stem, last) in enumerate(parsed)
            if stem in ladder or _MIDDLE.fullmatch(stem)
        }
        if len(set(places.values())) == len(places) > len(best):
            best = places
    return best if len(best) >= max(FEWEST_STEPS, len(levels) - MOST_OFF_SCALE) else {}


def usual_order(levels: Sequence[str]) -> list[int]:
    """Positions in `levels`. Those that are on no scale come last, in the order that they have."""
    places = scale_places(levels)
    if not places and len(levels) <= MOST_LEVELS:
        keys = [match_key(level) for level in levels]
        known = (one for one in _SEQUENCES if all(key in one for key in keys))
        if sequence := next(known, None):
            places = {at: sequence[key] for at, key in enumerate(keys)}
    return sorted(range(len(levels)), key=lambda at: places.get(at, float("inf")))


def counting_order(level: str) -> list[tuple[float, str]]:
    """A key that puts "5-9" before "10-14", and "week 2" before "week 10"."""
    pieces = re.findall(r"(\d{1,15})|(\D+)", match_key(level))
    return [(int(digits), "") if digits else (float("inf"), text) for digits, text in pieces]
