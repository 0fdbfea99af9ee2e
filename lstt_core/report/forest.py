"""The forest plot: each column's difference with its interval, on one scale of deviations."""

from collections.abc import Mapping, Sequence

import numpy as np

from lstt_core.base.wording import told_apart
from lstt_core.findings.differences import Difference
from lstt_core.findings.equivalence import own_unit
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.differences import amounts, in_full, label
from lstt_core.plots.marks import ACCENT, NEUTRAL, Axis, Chart, Mark, number_ticks
from lstt_core.tables.margins import Margin

ROW_PIXELS, AXIS_PIXELS = 33, 56
LABEL_WIDTH = 14
CRUDE = "#b08ad0"
# Above a row's line stand its figures, and below it the crude difference.
ABOVE, BELOW = -0.34, 0.22


def forest(
    rows: Sequence[Difference], marked: Sequence[bool], margin: Margin | None, level: float
) -> Chart:
    """With a margin, the thick part of each line is what has to lie inside its band."""
    places, sds = np.arange(len(rows), dtype=float), np.array([one.sd for one in rows])
    bands = np.array([_band(one, margin) for one in rows])
    marks = [Mark("line", [0, 0], [-1, len(rows)], size=0.5)]
    reach = [0.0, *bands, *-bands]
    if bands.any():
        marks.append(
            Mark("lying bars", 2 * bands, places, color=ACCENT, opacity=0.16, size=1, base=-bands)
        )

    def draw(shown: Sequence[Difference], kept: Sequence[bool], color: str, down: float) -> None:
        own = np.flatnonzero(kept)
        spans = [(np.array([one.interval for one in shown]), 1.5)]
        if bands.any() and not down:
            spans.append((np.array([one.contrast.interval(level) for one in shown]), 4))
        for ends, size in spans:
            x = np.column_stack([ends / sds[:, None], np.full(len(rows), np.nan)])[own].ravel()
            marks.append(Mark("line", x, places[own].repeat(3) + down, color=color, size=size))
            reach.extend(x)
        x = np.array([one.estimate for one in shown])[own] / sds[own]
        hover = [f"{label(rows[i])}: {in_full(rows[i])}" for i in own.tolist()]
        y, size = places[own] + down, 5 if down else 8
        marks.append(Mark("dots", x, y, color=color, opacity=1, size=size, hover=hover))
        reach.extend(x)

    if any(one.crude for one in rows):
        draw([one.crude or one for one in rows], [True] * len(rows), CRUDE, BELOW)
    for color, differs in ((NEUTRAL, False), (ACCENT, True)):
        if differs in marked:
            draw(rows, np.equal(marked, differs).tolist(), color, 0.0)
    low, high = np.nanmin(reach), np.nanmax(reach)
    room = (high - low) / 20 or 0.5
    figures = list(map(amounts, rows))
    marks.append(Mark("words", np.full(len(rows), high + room), places + ABOVE, labels=figures))
    names = told_apart(map(label, rows), LABEL_WIDTH)
    return Chart(
        marks,
        Axis((low - room, high + room), number_ticks(low, high, formats.number), "in SDs"),
        Axis((len(rows) - 0.5, -0.7), dict(zip(places.tolist(), names, strict=True))),
        height=AXIS_PIXELS + ROW_PIXELS * max(len(rows), 3),
    )


def _band(one: Difference, margin: Margin | None) -> float:
    if isinstance(margin, Mapping):
        return margin.get(one.variable.name, 0.0) * own_unit(one.variable) / one.sd
    return margin or 0.0
