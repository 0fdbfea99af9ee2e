"""The pictures of change over time: all columns and periods at once, and one column's course.

A click on a cell stands for its place among the cells, row by row.
"""

from functools import partial
from typing import Any

import numpy as np

from lstt_core.base.wording import count, printable, wrapped
from lstt_core.findings.groups import GroupsOutcome
from lstt_core.findings.search import Finding
from lstt_core.findings.shifts import Change, Track
from lstt_core.phrasebook import formats
from lstt_core.phrasebook import periods as say
from lstt_core.phrasebook.verdict import format_pvalue
from lstt_core.plots.marks import ACCENT, NEUTRAL, Axis, Chart, Mark, Rule, number_ticks
from lstt_core.report.axes import named
from lstt_core.report.charts import finding_chart
from lstt_core.report.model import Card, Cards, Picture, Report, Section
from lstt_core.samples.variables import Variable

# Red and purple stay apart for the colour-blind, and are not the two tables' colours.
UP, DOWN = "#d6453d", "#6a5acd"
MOST_ROWS, MOST_TICKS = 30, 13
ROW_PIXELS, TILE = 34, 0.92
# A difference of this many standard errors gets the full colour.
FULL_SCORE = 8
BAND = (
    "Dots are the periods' means. One that is like its reference falls in the grey band 19 times "
    "in 20. A dashed line marks where a lasting change begins."
)


def changes_section(result: GroupsOutcome) -> Section:
    hidden = len(result.tracks) - MOST_ROWS
    key = (
        f"Each {result.plan.every} against {say.reference(result.plan)}: red is higher and purple "
        "lower. ▲ and ▼ mark what is beyond chance, and ★ a change that is not in the mean."
    ) + f" The {count(hidden, 'column')} with the least evidence are not shown." * (hidden > 0)
    picture = Picture("What changed", partial(changes_chart, result), key="changes", caption=key)
    cards = Cards(
        [_card(track, result) for track in result.tracks if track.marked],
        key="courses",
        caption=BAND,
    )
    return Section("what", "What changed, and when", "", [picture, cards])


def cells(result: GroupsOutcome) -> list[tuple[Track, Change]]:
    return [(track, one) for track in result.tracks[:MOST_ROWS] for one in track.changes.values()]


def changes_chart(result: GroupsOutcome) -> Chart:
    periods, tracks = list(result.plan.sizes), result.tracks[:MOST_ROWS]
    x, y, colors, opacities, labels, hover = zip(
        *(
            (periods.index(change.pair[1]), tracks.index(track), *_tile(track, change, result))
            for track, change in cells(result)
        ),
        strict=True,
    )
    look: dict[str, Any] = {
        "size": TILE,
        "base": np.subtract(y, TILE / 2),
        "opacity": opacities,
        "color": colors,
    }
    look |= {"labels": labels, "hover": hover, "picks": range(len(x))}
    tiles = Mark("bars", x, np.full(len(x), TILE), **look)
    rows = Axis((len(tracks) - 0.5, -0.5), named([say.title(one.measure) for one in tracks], 30))
    fixed = [place for place, name in enumerate(periods) if name == result.plan.reference]
    rules = [Rule(place, "reference", dashed=True) for place in fixed]
    return Chart([tiles], _time_axis(result), rows, rules, ROW_PIXELS * len(tracks) + 80)


def course_chart(
    track: Track, result: GroupsOutcome, height: int | None = None, chosen: str = ""
) -> Chart:
    periods, measure = list(result.plan.sizes), track.measure
    shifts = {pair: shift for pair, shift in track.shifts.items() if shift.is_known}
    places = [periods.index(second) for _, second in shifts]
    means = {n: m for pair, one in shifts.items() for n, m in zip(pair, one.means, strict=True)}
    widths = np.array([np.ptp(shift.interval) for shift in shifts.values()])
    floors = np.array([shift.means[0] for shift in shifts.values()]) - widths / 2
    marks = [Mark("bars", places, widths, size=1.0, base=floors, opacity=0.22)]
    shown = [*means.values(), *floors, *(floors + widths)]
    if result.series is not None:
        x, y = result.series.course(measure)
        marks.append(Mark("line", x, y, size=0.8))
        shown += np.nanquantile(y, [0.005, 0.995]).tolist()
    heights, moved = [means.get(name, np.nan) for name in periods], track.changes
    is_up = {pair[1]: one.difference > 0 for pair, one in shifts.items() if moved[pair].differs}
    colors = [(DOWN, UP)[is_up[name]] if name in is_up else NEUTRAL for name in periods]
    texts = {pair[1]: say.figures(shift, pair, result.plan) for pair, shift in shifts.items()}
    hover = [wrapped(texts.get(name) or say.period(name, result.plan), "") for name in periods]
    size = [(10 if len(periods) <= 2 * MOST_TICKS else 6) + 7 * (n == chosen) for n in periods]
    across = range(len(periods))
    marks.append(Mark("dots", across, heights, color=colors, opacity=1, size=size, hover=hover))
    breaks = [one.period for one in result.breaks_of(track)]
    label = "a lasting change" * (len(breaks) == 1)
    rules = [Rule(periods.index(name) - 0.5, label, ACCENT, dashed=True) for name in breaks]
    low, high = min(shown, default=0.0), max(shown, default=1.0)
    ticks = number_ticks(low, high, lambda value: say.values(measure, value, value)[0])
    margin = (high - low) / 12 or 0.5
    up = Axis((low - margin, high + margin), ticks, grid=True)
    return Chart(marks, _time_axis(result), up, rules, height)


def cell_report(track: Track, change: Change, result: GroupsOutcome) -> Report:
    """Two periods as two tables. Every verdict in it is that of the whole series."""
    plan = result.plan.of_pair(*change.pair)
    names = say.period(change.pair[0], result.plan), say.period(change.pair[1], result.plan)
    columns = {column.name: column.typed(plan.m) for column in plan.used}
    cards = []
    for own in sorted(result.tracks, key=lambda other: other is not track):
        if (column := columns.get(own.measure.column)) and (one := own.changes.get(change.pair)):
            told = one.shift.measure
            parts = (
                p
                for p in column.parts
                if p.part and (p.part == told.level or p.title == told.title)
            )
            part = next(parts, column.parts[0])
            words = say.figures(one.shift, one.pair, result.plan) or "It has no mean to compare."
            pvalue = format_pvalue(one.pvalue, result.level)
            chart = partial(_both_tables, part, names)
            cards.append(Card(printable(column.name), words, pvalue, one.differs, chart))
    cards[1:] = sorted(cards[1:], key=lambda card: not card.differs)
    return Report(
        headline=say.cell_headline(change, track, result),
        opening=say.cell_verdict(change, track, result),
        differs=change.differs,
        pvalue=change.pvalue,
        names=names,
        sides=list(zip(names, (count(plan.m, "row"), count(plan.n, "row")), strict=True)),
        about=f"Judged among all {count(len(result.plan.sizes), result.plan.noun)}",
        sections=[Section("what", "The columns in both", "", [Cards(cards)])],
    )


def _both_tables(variable: Variable, names: formats.Names) -> Chart:
    return finding_chart(Finding((variable,), 1.0, False, (), variable), names, "row")


def _card(track: Track, result: GroupsOutcome) -> Card:
    pvalue = format_pvalue(min(change.pvalue for change in track.marked), result.level)
    chart, aside = partial(course_chart, track, result), say.evidence(track, result)
    words = say.story(track, result)
    return Card(printable(track.measure.column), words, pvalue, True, chart, aside=aside)


def _tile(track: Track, change: Change, result: GroupsOutcome) -> tuple[str, float, str, str]:
    """Its colour, opacity, label and hover text."""
    shift = track.shifts.get(change.pair, change.shift)
    words = say.cell_headline(change, track, result), say.cell_verdict(change, track, result)
    hover = "\n".join(wrapped(text, "") for text in words)
    if not result.by_names[change.pair].decided:
        return NEUTRAL, 0.1, "?", hover
    is_up, strength = shift.difference > 0, min(abs(shift.score) / FULL_SCORE, 1)
    label = "▼▲"[is_up] if shift.is_clear else "★"
    color = (DOWN, UP)[is_up] if shift.is_known else NEUTRAL
    return color, 0.05 + 0.45 * strength + 0.25 * change.differs, label * change.differs, hover


def _time_axis(result: GroupsOutcome) -> Axis:
    names = [say.period(name, result.plan, brief=True) for name in result.plan.sizes]
    ticks = dict(list(named(names).items())[:: -(-len(names) // MOST_TICKS)])
    return Axis((-0.5, len(names) - 0.5), ticks)
