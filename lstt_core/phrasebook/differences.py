"""Differences in their own units, and equivalence, in words. A difference is B's mean less A's."""

import math
from collections.abc import Mapping, Sequence

from lstt_core.base.wording import count, listing, quoted
from lstt_core.findings.changes import Change
from lstt_core.findings.differences import Difference
from lstt_core.findings.equivalence import Check, Equivalence, own_unit
from lstt_core.findings.search import Finding
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.findings import YES_NO, Phrases
from lstt_core.samples.variables import Variable

NAMED_WIDEST = 2


def amounts(one: Difference) -> str:
    """Such as "+1,794 (474 to 3,115)", or "-7.8 points (-13.2 to -2.4)"."""
    if math.isnan(one.estimate):
        return "not known"
    (estimate, low, high), unit = _figures(one, one.estimate, *one.interval)
    sign = "+" * (one.estimate > 0)
    return f"{sign}{estimate}{unit}" + f" ({low} to {high})" * math.isfinite(one.interval[0])


def in_full(one: Difference) -> str:
    """With both means, or beside the difference that holds nothing fixed."""
    if one.crude and math.isnan(one.estimate):
        return f"{amounts(one.crude)} crude"
    if one.crude:
        return f"{amounts(one)} adjusted, {amounts(one.crude)} crude"
    if math.isnan(one.estimate):
        return amounts(one)
    is_share = one.code is not None
    a, b = (
        formats.two_shares(*one.means) if is_share else formats.two_values(one.variable, *one.means)
    )
    return f"{amounts(one)}, {'' if is_share else 'mean '}{b} against {a}"


def with_subject(one: Difference, means: bool = True) -> str:
    """After the level or the part that it is about."""
    part = one.variable.part and f"{one.variable.part} "
    return f"{part}{_level(one)}{in_full(one) if means or one.crude else amounts(one)}"


def _level(one: Difference) -> str:
    return "" if one.level is None or one.variable.levels in YES_NO else f"{quoted(one.level)} "


def label(one: Difference) -> str:
    return one.variable.title + f" = {one.level}" * bool(_level(one))


def led_by_amount(say: Phrases, finding: Finding, one: Difference) -> str:
    """A column's finding. The amount leads, unless the change is of another kind."""
    variable, words = one.variable, say.finding(finding)
    level = _level(one)
    if not finding.differs:
        return f"no clear change: {with_subject(one)}"
    if not {"location", "share"}.intersection(finding.aspects) or math.isnan(one.estimate):
        return words
    if any(change.measure == "leans" for change in finding.changes):
        # A move along a scale is no single level's.
        return words if variable.ranked else f"{words}; {with_subject(one, False)}"
    if variable.part:
        return (
            f"{amounts(one)}: {words}" if variable.mark else f"{words}; {with_subject(one, False)}"
        )
    told = [change for change in finding.changes if change.aspect]
    rest = [change for change in told if not _repeats(change, one)]
    amount = with_subject(one)
    if len(rest) < len(told):
        rises = int(one.estimate > 0)
        way = (("lower", "higher"), ("earlier", "later"))[variable.is_date][rises]
        if one.code is not None:
            way = f"{level and level + 'is '}{('less', 'more')[rises]} common"
        amount = f"{way} in {say.b}: {in_full(one)}"
    return f"{amount}; {say.changes(rest, variable, False)}" if rest else amount


def _repeats(change: Change, one: Difference) -> bool:
    if one.code is not None:
        measures = ("level", "level steps", "inside")
        return change.measure in measures and change.about[-1] == one.code
    if change.measure == "median":
        low, high = one.interval
        return low > 0 if change.rises else high < 0
    return change.measure in ("mean", "mean step", "inside")


def margin_unit(variable: Variable) -> str:
    return "points" if variable.levels else "days" if variable.is_date else variable.unit


def could_hide(found: Sequence[Difference]) -> str:
    """The intervals that reach furthest, in standard deviations."""
    known = [one for one in found if math.isfinite(one.interval[0])]
    # A reader can picture a column, but hardly a measure that was derived from it.
    known = [one for one in known if not one.variable.part] or known
    widest = sorted(known, key=lambda one: -max(map(abs, one.interval)) / one.sd)[:NAMED_WIDEST]
    room = listing(f"{_span(one, *one.interval)} in {quoted(label(one))}" for one in widest)
    return room and f"These rows leave room for a difference of {room}."


def equivalence_headline(found: Equivalence, both: str, differing: set[str], covered: str) -> str:
    """`differing` are the columns with a finding, and `covered` says how many were compared."""
    margin = found.margin
    if isinstance(margin, Mapping):
        covered = f" in {quoted(*margin) if len(margin) == 1 else count(len(margin), 'column')}"
        covered += ", but differ elsewhere" * bool(differing - set(margin))
    return {
        "equivalent": f"{both} are equivalent within the margin{covered}",
        "differs by more": f"{both} differ by more than the margin",
        "cannot tell": f"Too few rows to say whether {both} are equivalent",
    }[found.answer]


def equivalence_reason(found: Equivalence, level: float) -> str:
    """What was shown, or what stands in its way."""
    margin, worst = found.margin, found.worst
    if found.answer == "equivalent" and isinstance(margin, Mapping):
        return (
            f"The means or shares of {listing(map(quoted, margin), 4)} are within their margins. "
            "That says nothing of their spread, or of other columns."
        )
    if found.answer == "equivalent" and not isinstance(margin, Mapping):
        return (
            f"Every mean and share is within {margin:g} SD, and every SD within a factor of "
            f"{math.exp(min(margin, 700)):.3g}. Shapes and relations are not shown to be alike."
        )
    if worst is None and found.answer == "differs by more":
        return f"Taken together, the rows differ more than by a shift of {margin:g} SD."
    if worst is None or math.isnan(worst.contrast.error + worst.contrast.difference):
        return "These rows give no interval to hold against the margin."
    may = "is" if found.answer == "differs by more" else "may be"
    return _against_margin(worst, may, level, isinstance(margin, Mapping))


def _against_margin(check: Check, verb: str, level: float, in_own_units: bool) -> str:
    name, ends = quoted(label(check.of)), check.contrast.interval(level)
    if check.measure == "spread":
        low, high, most = (f"{math.exp(min(end, 700)):.3g}" for end in (*ends, check.margin))
        return f"The ratio of the SDs of {name} {verb} {low} to {high}, against a margin of {most}."
    if in_own_units:
        (margin,), unit = _figures(check.of, check.margin)
        span, margin = _span(check.of, *ends), margin + unit
    else:
        span, margin = "{:.2f} to {:.2f} SD".format(*ends), f"{check.margin:g}"
    return (
        f"The difference in {name} {verb} {span} ({1 - 2 * level:.0%} interval), against a margin "
        f"of ±{margin}."
    )


def _span(one: Difference, low: float, high: float) -> str:
    (_, *ends), unit = _figures(one, (low + high) / 2, low, high)
    return " to ".join(ends) + unit


def _figures(one: Difference, *values: float) -> tuple[list[str], str]:
    """In one unit, and to the digit that the last two tell apart."""
    variable = one.variable
    largest = max(abs(value) for value in values if not math.isnan(value))
    unit, scale = variable.unit, 1.0
    if one.code is not None:
        unit, scale = "points", own_unit(variable)
    elif variable.is_date or unit == "s":
        unit, scale = formats.time_unit(largest)
    width = (values[-1] - values[-2]) / scale if len(values) > 1 else 0.0
    if not (width > 1e-5 and largest / scale < 1e12):
        return [formats.number(v / scale) if math.isfinite(v) else "" for v in values], _spaced(
            unit
        )
    places = max(1 - math.floor(math.log10(width / 2)), 0)
    return [f"{value / scale:z,.{places}f}" for value in values], _spaced(unit)


def _spaced(unit: str) -> str:
    return unit and f" {unit}"
