"""Change over time, in words: which column, which way, by how much and since when."""

import math
import re
from collections.abc import Sequence
from itertools import groupby

from lstt_core.base.wording import listing, printable, quoted
from lstt_core.findings.groups import GroupPair, GroupsOutcome
from lstt_core.findings.shifts import Change, Measure, Shift, Track
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.verdict import NOT_THE_SAME, format_pvalue
from lstt_core.tables.many_groups import PREVIOUS, YEAR_BEFORE, GroupsPlan

# The locale's names would be in another language than the sentence.
MONTHS = "January February March April May June July August September October November December"
# Beyond this ratio, a percentage is harder to picture than the amount.
MOST_RATIO = 3
_PLURAL = re.compile(r"[a-z]{2,}[^isu\W]s$", re.IGNORECASE)


def period(name: str, plan: GroupsPlan, brief: bool = False) -> str:
    """A month by its name, and with its year only if there are several."""
    if plan.every != "month":
        return name
    year, month = name.split("-")
    word = MONTHS.split()[int(month) - 1][: 3 if brief else None]
    return word if all(other.startswith(year) for other in plan.sizes) else f"{word} {year}"


def reference(plan: GroupsPlan) -> str:
    moving = {PREVIOUS: f"the {plan.every} before", YEAR_BEFORE: "a year before"}
    return moving.get(str(plan.reference)) or period(str(plan.reference), plan)


def runs(names: Sequence[str], plan: GroupsPlan) -> str:
    """Periods in order of time, as in "March and August to December"."""
    found: list[str] = []
    for is_named, run in groupby(plan.sizes, set(names).__contains__):
        words = [period(name, plan) for name in run] * is_named
        found += [f"{words[0]} to {words[-1]}"] if len(words) > 2 else words
    return listing(found, 6)


def title(measure: Measure) -> str:
    name = printable(measure.title)
    return {
        "share": f"{name}: {printable(measure.level)}",
        "missing": f"{name}: missing",
        "extremes": f"{name}: extremes",
    }.get(measure.aspect, name)


def story(track: Track, result: GroupsOutcome) -> str:
    """Of a column that differs somewhere: its one lasting change, or else its largest."""
    plan, measure, breaks = result.plan, track.measure, result.breaks_of(track)
    if len(breaks) == 1 and breaks[0].holds:
        before, after = breaks[0].means
        by = amount(measure, after - before)
        if measure.is_amount and measure.aspect == "mean" and 0 < after < MOST_RATIO * before:
            by = f"{formats.number(100 * abs(after / before - 1), 2)}%"
        return f"From {period(breaks[0].period, plan)} on, {_moved(measure, after > before, by)}"
    run, top = _clearest_run(track)
    first, last, pairs = run[0].pair, run[-1].pair, list(track.changes)
    start, end = (period(second, plan) for _, second in (first, last))
    when = f"From {start} on" if last == pairs[-1] else f"From {start} to {end}"
    words = _against(_told(top, track), plan, "up to " * (first != last))
    return f"{f'In {start}' if first == last else when}, {words}"


def evidence(track: Track, result: GroupsOutcome) -> str:
    """The figures behind a `story`."""
    breaks = result.breaks_of(track)
    if len(breaks) == 1 and breaks[0].holds and track.measure.is_plain:
        before, after = values(track.measure, *breaks[0].means)
        return f"The {track.measure.aspect} went from {before} to {after}."
    _, top = _clearest_run(track)
    starts = listing((period(one.period, result.plan) for one in breaks), 6)
    moves = f"It moves to a new level in {starts}." * bool(breaks)
    return f"{figures(_told(top, track), top.pair, result.plan)} {moves}".strip()


def wanderer(result: GroupsOutcome) -> Track | None:
    """The column that moved most, if it looks like a random walk."""
    return next((one for one in result.tracks[:1] if one.wanders and one.measure.is_plain), None)


def wandering(track: Track, result: GroupsOutcome) -> str:
    known = ((pair, one) for pair, one in track.shifts.items() if one.is_known)
    pair, shift = max(known, key=lambda item: abs(item[1].difference))
    (a, b), (first, second) = values(track.measure, *shift.means), pair
    return (
        f"Its {track.measure.aspect} went from {a} in {period(first, result.plan)} to {b} in "
        f"{period(second, result.plan)}. But it moves like a random walk, which can go that far "
        "with no cause."
    )


def cell_headline(change: Change, track: Track, result: GroupsOutcome) -> str:
    plan, name = result.plan, printable(track.measure.column)
    first, second = (period(one, plan) for one in change.pair)
    if change.differs:
        return f"In {second}, {_against(_told(change, track), plan)}"
    found = "No difference found" if result.by_names[change.pair].decided else "No verdict"
    return f"{found} in {name} between {first} and {second}"


def cell_verdict(change: Change, track: Track, result: GroupsOutcome) -> str:
    shift = _told(change, track) if change.differs else change.shift
    said = [figures(shift, change.pair, result.plan)]
    if result.by_names[change.pair].decided:
        pvalue = format_pvalue(change.pvalue, result.level)
        chance = "That is beyond chance" if change.differs else "Chance could explain that"
        said.append(f"{chance} (p = {pvalue}, adjusted for all the periods and columns).")
        said.append(NOT_THE_SAME * (not change.differs))
    return " ".join(filter(None, said))


def figures(shift: Shift, pair: tuple[str, str], plan: GroupsPlan) -> str:
    """Both means, and their difference with its interval. Blank where they mean little."""
    measure = shift.measure
    if not shift.is_known or measure.aspect in ("extremes", "relation"):
        return ""
    what = {"mean": "mean", "missing": "share of missing cells"}.get(measure.aspect)
    (a, b), (first, second) = values(measure, *shift.means), (period(one, plan) for one in pair)
    gap, low, high = _signed(shift)
    return (
        f"The {what or f'share of {quoted(measure.level)}'} is {b} in {second} and {a} in {first}: "
        f"{gap} (95% interval {low} to {high})."
    )


def lead_difference(pair: GroupPair, result: GroupsOutcome) -> str:
    """Of the pair's leading column, for a table."""
    for track in (one for one in result.tracks if one.measure.column == pair.column):
        change = track.changes[pair.first, pair.second]
        shift = _told(change, track) if change.differs else change.shift
        if shift.is_known and shift.measure.aspect != "extremes":
            which = title(shift.measure).removeprefix(printable(pair.column)).strip(": ")
            return "{} {} ({} to {})".format(which, *_signed(shift)).strip()
    return "–"


def _signed(shift: Shift) -> list[str]:
    """The difference and the ends of its interval."""
    # Two digits of the interval's reach are all that is known.
    places = 1 - math.floor(math.log10((shift.interval[1] - shift.interval[0]) / 2 or 1e-12))
    ends = enumerate(round(value, places) for value in (shift.difference, *shift.interval))
    return ["+−"[end < 0] + amount(shift.measure, end, bare=place == 1) for place, end in ends]


def values(measure: Measure, first: float, second: float) -> tuple[str, str]:
    if measure.aspect in ("share", "missing"):
        return formats.two_shares(*(min(max(share, 0.0), 1.0) for share in (first, second)))
    if measure.in_seconds and not measure.is_amount and min(first, second) > 0:
        return formats.date(first), formats.date(second)
    return (formats.two_durations if measure.in_seconds else formats.two_numbers)(first, second)


def amount(measure: Measure, difference: float, bare: bool = False) -> str:
    size = abs(difference)
    if measure.aspect in ("share", "missing"):
        return formats.number(100 * size, 2) + " points" * (not bare)
    return formats.two_durations(size, size)[0] if measure.in_seconds else formats.number(size)


def _told(change: Change, track: Track) -> Shift:
    """What to say of a cell that differs: the track's own measure, if that moved there."""
    own = track.shifts.get(change.pair, change.shift)
    return own if own.is_clear or own.pvalue <= change.pvalue else change.cause


def _clearest_run(track: Track) -> tuple[list[Change], Change]:
    """Of neighbouring periods that differ in the same way; and its largest change."""

    def way(change: Change) -> tuple[Measure, bool, bool] | None:
        shift = _told(change, track)
        return (shift.measure, shift.is_clear, shift.score > 0) if change.differs else None

    def weight(run: list[Change]) -> tuple[bool, bool, float]:
        shifts = [_told(change, track) for change in run]
        return (
            shifts[0].is_clear,
            shifts[0].measure == track.measure,
            sum(s.score**2 for s in shifts),
        )

    run = max((list(run) for key, run in groupby(track.changes.values(), way) if key), key=weight)
    return run, max(run, key=lambda change: abs(_told(change, track).difference))


def _against(shift: Shift, plan: GroupsPlan, bound: str = "") -> str:
    measure, base = shift.measure, reference(plan)
    if measure.is_plain and not shift.is_clear:
        return f"{_is(measure.title)} different from {base}, but not clearly on average"
    moved = _moved(measure, shift.difference > 0, bound + amount(measure, shift.difference))
    return f"{moved} than {'in ' * (plan.reference != YEAR_BEFORE)}{base}"


def _moved(measure: Measure, is_up: bool, by: str) -> str:
    name, higher = printable(measure.title), "higher" if is_up else "lower"
    more = "more" if is_up else "less"
    return {
        "mean": f"{_is(measure.title)} {by} {higher}",
        "share": f"the share of {quoted(measure.level)} in {name} is {by} {higher}",
        "missing": f"{_is(measure.title)} missing {more} often",
        "extremes": f"{_is(measure.title)} {more} often far from the usual",
        "relation": f"the correlation of {name} is {higher}",
    }[measure.aspect]


def _is(name: str) -> str:
    return f"{printable(name)} {'are' if _PLURAL.search(name) else 'is'}"
