"""The picture of a finding, and the map of where two tables differ."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import printable
from lstt_core.findings.by_design import Gaps, Parts, Steps, UnitMeans
from lstt_core.findings.pairs import Pair
from lstt_core.findings.search import Finding
from lstt_core.findings.size.surface import Surface
from lstt_core.numerics.scaling import group_means, midranks
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.formats import Names
from lstt_core.plots.marks import NEUTRAL, P_COLOR, Q_COLOR, Axis, Chart, Mark, number_ticks
from lstt_core.plots.plane import some_rows
from lstt_core.report import axes
from lstt_core.samples.variables import SECONDS_A_DAY, Variable

JITTER = 0.28
MOST_LEVELS = 8
MOST_STEPS = 12  # of a scale
MOST_DOTS = 200
MOST_BOUNDS = 3  # that get bars of their own
TREND_POINTS = 5


def has_dots(finding: Finding) -> bool:
    is_plane = isinstance(finding.detail, Parts) and not finding.variables[0].mark
    return is_plane or isinstance(finding.detail, Pair | Gaps | UnitMeans)


def finding_chart(finding: Finding, names: Names, noun: str) -> Chart:
    """`noun` is what the design calls its units."""
    variable = finding.variables[0]
    match finding.detail:
        case Pair(first, second):
            return _relation(first.variable, second.variable, names)
        case Steps(values):
            return _steps(values, variable, f"{names[1]} less {names[0]}, in each {noun}", noun)
        case UnitMeans(sides):
            return _unit_means(sides, variable, names, f"the mean of each {noun}")
        case Gaps() as gaps:
            return _gaps(gaps, variable, names)
        case Parts(parts):
            return _marks(parts, names) if variable.mark else _plane(parts, names)
        case seen if seen.mark:
            return _marks([seen], names)
        case seen if seen.levels is not None:
            return _levels(
                seen.condensed(max(MOST_LEVELS, min(seen.ranked + 2, MOST_STEPS))), names
            )
        case seen:
            return _histograms(seen, names)


def map_chart(surface: Surface, names: Names) -> Chart:
    # Imported here, so that a result that is only printed does not wait for Plotly.
    from lstt_core.plots.field import ratio_field

    samples = replace(surface.samples, pooled=_jittered(surface.samples.pooled, surface.axes))
    field = ratio_field(surface, samples, names=names)
    x, y, *_ = (
        *(
            axes.value_axis(variable, *extent, "")
            if variable.levels or variable.is_date
            else Axis(())
            for variable, extent in zip(surface.axes, field.extent, strict=True)
        ),
        Axis(()),
    )
    return Chart((), x, y, surface=field)


def _share_bars(shape: Any, side: int, places: Any, shares: Any, width: float, name: str) -> Mark:
    """Of one table, beside the other's."""
    places, hover = np.add(places, (side - 0.5) * width), [f"{share:.1%}" for share in shares]
    x, y = (places, shares) if shape == "bars" else (shares, places)
    return Mark(shape, x, y, side, size=width, name=name, hover=hover)


def _levels(variable: Variable, names: Names) -> Chart:
    counts = variable.counts()
    return _shares(counts / counts.sum(axis=1, keepdims=True), variable.levels or (), names)


def _marks(marks: Sequence[Variable], names: Names) -> Chart:
    """The share of each table's rows that has each word, option or level."""
    shares = np.array([[side.mean() for side in one.known()] for one in marks]).T
    return _shares(shares, [one.part for one in marks], names)


def _shares(shares: FloatArray, levels: Sequence[str], names: Names) -> Chart:
    places = range(len(levels))
    bars = [_share_bars("lying bars", s, places, shares[s], 0.35, names[s]) for s in (0, 1)]
    return Chart(
        bars, axes.share_axis(shares.max()), Axis((len(levels) - 0.5, -0.5), axes.named(levels))
    )


def _histograms(variable: Variable, names: Names) -> Chart:
    """Heights are shares of each table's rows, so tables of unequal size compare."""
    sides, sizes = variable.known(), np.array([variable.m, len(variable.values) - variable.m])
    apart = {"missing": np.array(variable.missing())} if any(variable.missing()) else {}
    inside = [side[~np.isin(side, list(dict(variable.bounds)))] for side in sides]
    if (
        0 < len(variable.bounds) <= MOST_BOUNDS
        and len(np.unique(np.concatenate(inside))) > axes.MOST_BARS
    ):
        beyond_range = {
            str(formats.bounded(variable, value)): np.array([(s == value).sum() for s in sides])
            / sizes
            # Each is set further out than the one before.
            for value, _ in sorted(variable.bounds, key=lambda b: b[1] * np.sign(b[0] - b[1]))
        }
        sides, apart = (inside[0], inside[1]), beyond_range | apart
    distinct = np.unique(np.concatenate(sides))
    is_few, is_log = len(distinct) <= axes.MOST_BARS, axes.is_long_tailed(variable)
    if is_few:
        edges = np.append(distinct, np.inf)
    elif is_log:
        edges = np.geomspace(distinct[0], distinct[-1], axes.bin_count(sides) + 1)
    else:
        edges = axes.bin_edges(sides, distinct)
    bins = (np.searchsorted(edges[1:-1], values, "right") for values in sides)
    shares = np.array([np.bincount(own, None, len(edges) - 1) for own in bins]) / sizes[:, None]
    if is_few:
        labels = [_label(variable, value) for value in distinct.tolist()]
        across, places = Axis((-0.5, len(labels) - 0.5), axes.named(labels)), range(len(labels))
        marks = [_share_bars("bars", s, places, shares[s], 0.4, names[s]) for s in (0, 1)]
    else:
        beyond = "end bars include far-out values" * int(
            distinct[0] < edges[0] or distinct[-1] > edges[-1]
        )
        edges, title = (np.log10(edges), "log scale") if is_log else (edges, beyond)
        across, x = axes.value_axis(variable, edges[0], edges[-1], title, is_log), edges.repeat(2)
        marks = [
            Mark("area", x, np.pad(own.repeat(2), 1), s, opacity=0.25, size=1.8, name=names[s])
            for s, own in enumerate(shares)
        ]
    room = np.ptp(across.range) / 4
    for label, own in apart.items():
        (low, high), is_left = across.range, label.startswith("<")
        at = low - room / 2 if is_left else high + room / 2
        marks += [_share_bars("bars", s, [at], [own[s]], room / 4, "") for s in (0, 1)]
        ticks = {x: t for x, t in across.ticks.items() if is_few or abs(x - at) > 5 * room / 6}
        ends = (low - room, high) if is_left else (low, high + room)
        across = Axis(ends, ticks | {at: label}, across.title)
    if variable.part:
        across = replace(across, title="; ".join(filter(None, [variable.part, across.title])))
    return Chart(marks, across, axes.share_axis(np.max([shares.max(), *map(max, apart.values())])))


def _label(variable: Variable, value: float) -> str:
    if variable.is_date:
        return formats.date(value)
    return formats.bounded(variable, value) or formats.cell(value, variable.unit)


def _steps(steps: FloatArray, variable: Variable, title: str, noun: str) -> Chart:
    """A histogram of the changes. Each bar has the colour of the table that is higher there."""
    if variable.is_date:
        steps, variable = steps / SECONDS_A_DAY, replace(variable, is_date=False, unit="days")
    edges = axes.bin_edges((steps, steps), np.unique(np.append(steps, 0.0)))
    width = edges[1] - edges[0]
    # One bar is centred on 0, so that "no change" has a place of its own.
    places, counts = np.unique(np.rint(np.clip(steps, *edges[[0, -1]]) / width), return_counts=True)
    colors = [(P_COLOR, NEUTRAL, Q_COLOR)[int(np.sign(place)) + 1] for place in places]
    hover = [f"{number:,} {noun}s" for number in counts]
    bars = Mark("bars", places * width, counts, color=colors, size=0.9 * width, hover=hover)
    low, high = (min(places[0], 0) - 0.5) * width, (max(places[-1], 0) + 0.5) * width
    top = max(1.05 * counts.max(), 3)
    up = Axis((0, top), number_ticks(0, top, formats.number), grid=True)
    return Chart([bars], axes.value_axis(variable, low, high, printable(title, 56)), up)


def _dots(side: int, names: Names, x: FloatArray, y: Any, size: Any) -> Mark:
    hover = [f"{names[side]}: {formats.cell(value)}" for value in x]
    return Mark("dots", x, y, side, opacity=1, size=size, name=names[side], hover=hover)


def _unit_means(sides: Any, variable: Variable, names: Names, title: str) -> Chart:
    """One dot for each cluster or block: these, and not the rows, are the evidence."""
    jitter, dots, both = np.random.default_rng(0), [], np.concatenate(sides)
    for side, values in enumerate(sides):
        shown = values[some_rows(len(values), MOST_DOTS)]
        dots.append(
            _dots(side, names, shown, jitter.uniform(-JITTER, JITTER, len(shown)) - side, 7)
        )
    across = axes.value_axis(variable, np.nanmin(both), np.nanmax(both), title)
    return Chart(dots, across, Axis((-1.6, 0.6)))


def _gaps(gaps: Gaps, variable: Variable, names: Names) -> Chart:
    """The crude gap above the adjusted one, and below them the strata that make the difference."""
    labels = axes.named(["crude", "adjusted", *gaps.subgroups])
    is_one = np.arange(len(labels)) > 1
    places = np.arange(len(labels)) + 0.5 * is_one
    ends = np.column_stack([gaps.means, np.full(len(places), np.nan)]).ravel()
    marks = [Mark("line", ends, places.repeat(3), size=1.5)]
    marks += [_dots(side, names, gaps.means[:, side], places, 10 - 3 * is_one) for side in (0, 1)]
    low, high = np.nanmin(gaps.means), np.nanmax(gaps.means)
    if variable.levels is None:
        across = axes.value_axis(variable, low, high, "mean")
    else:
        across = axes.share_axis(high, printable(f"share of {variable.levels[gaps.level[0]]}", 56))
    rows = Axis((places[-1] + 0.6, -0.6), dict(zip(places, labels.values(), strict=True)))
    return Chart(marks, replace(across, grid=True), rows)


def _relation(first: Variable, second: Variable, names: Names) -> Chart:
    """Some rows of each table, and a line through the means of all its rows."""
    # A level reads best along the bottom.
    both = (second, first) if second.levels and not first.levels else (first, second)
    (x, across), (y, up) = map(_along, both)
    dots, lines = [], []
    for side, rows in enumerate(np.split(np.column_stack([x, y]), [first.m])):
        rows = rows[~np.isnan(rows).any(axis=1)]
        x, y = _jittered(rows[some_rows(len(rows), MOST_DOTS)], both).T
        dots.append(Mark("dots", x, y, side, opacity=0.55, size=5, name=names[side]))
        if len(rows):
            # The means in a few ranges of x. Equal values of x stay together.
            ranges = (midranks(rows[:, :1])[:, 0] * TREND_POINTS).astype(int)
            ranges = np.unique(ranges, return_inverse=True)[1]
            x, y = (group_means(column, ranges) for column in rows.T)
            lines.append(Mark("line", x, y, side, size=3))
    return Chart([*dots, *lines], across, up)


def _plane(parts: Sequence[Variable], names: Names) -> Chart:
    """Some rows of each table, on two axes of the vectors."""
    chart = _relation(parts[0], parts[1], names)
    return replace(chart, marks=[mark for mark in chart.marks if mark.shape == "dots"])


def _along(variable: Variable) -> tuple[FloatArray, Axis]:
    """Where the values lie on an axis of their own."""
    sides, title = variable.known(), printable(variable.title, 32 if variable.part else 24)
    distinct = np.unique(np.concatenate(sides))
    if len(distinct) > axes.MOST_BARS and axes.is_long_tailed(variable):
        low, high = np.log10(distinct[[0, -1]])
        return np.log10(variable.values), axes.value_axis(variable, low, high, title, log=True)
    ends = distinct if len(distinct) <= axes.MOST_BARS else axes.bin_edges(sides, distinct)
    return variable.values, axes.value_axis(variable, ends[0], ends[-1], title)


def _jittered(points: FloatArray, variables: tuple[Variable, ...]) -> FloatArray:
    """Rows of one level are spread over its band, or they would hide each other."""
    spread = JITTER * np.array([one.levels is not None for one in variables])
    return points + np.random.default_rng(0).uniform(-1, 1, points.shape) * spread
