"""The report on many groups, with a map of all pairs, bars against a reference, or changes in time.

A click on a point of its chart stands for the pair at that place of the ranking.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from lstt_core.base.snippets import plain, read_call, script
from lstt_core.base.wording import count, printable
from lstt_core.design.roles import DesignColumns
from lstt_core.findings.groups import GroupPair, GroupsOutcome
from lstt_core.phrasebook import groups as say
from lstt_core.phrasebook import periods
from lstt_core.plots.marks import ACCENT, NEUTRAL, Axis, Chart, Mark, number_ticks
from lstt_core.report.axes import named
from lstt_core.report.model import Doubt, Fold, Picture, Report, Section, Table, sort_notes
from lstt_core.report.periods import changes_chart, changes_section
from lstt_core.report.two_tables import plan_section
from lstt_core.stats.methods import METHODS

# The scale reaches at least a moderate size, so that noise does not look large.
LEAST_REACH = 0.14
ROW_PIXELS = 34
TILE = 0.94


def groups_report(result: GroupsOutcome, reading: Sequence[str] = ()) -> Report:
    """`reading` are lines that define `table`, if it came from no file."""
    plan, table = result.plan, result.plan.table
    doubts, notes = sort_notes(list(say.notes(result)))
    sign, free, basis = plan.sign, DesignColumns(), None
    if sign and sign.is_clear:
        basis = Doubt.of_design(sign.reason, "shuffle the rows freely", free)
    elif sign and any(pair.lacks == "answer" for pair in result.pairs):
        doubts.append(Doubt.of_design(f"{sign.reason} {sign.question}", "answer yes", sign.design))
        doubts.append(Doubt.of_design("If not, the rows are independent.", "answer no", free))
    if table.name:
        reading = [
            "from lstt_core import read_table",
            f"# Run this in a folder that holds the table as {table.name!r}.",
            f"table = {read_call(table.name, table.trace.given)}",
        ]
    sizes = ", ".join(f"{name} ({count(rows, 'row')})" for name, rows in plan.sizes.items())
    again = "In Python, result.compare(first, second) then gives the full comparison of any pair."
    lines = reading or ["# table is the DataFrame."]
    return Report(
        headline=say.headline(result),
        opening=say.verdict(result),
        differs=result.differs,
        pvalue=result.pvalue,
        subject=f"A comparison of {plan.noun}s",
        source=table.name,
        decided=result.decided,
        basis=basis,
        doubts=doubts,
        about=_about(result),
        sections=_sections(result),
        notes=notes,
        appendix=[
            plan_section(plan.columns, opening=f"{sizes}."),
            Section("settings", "How to repeat it", again),
        ],
        code=script(lines, "compare_groups", "table", plain(result.settings), "result"),
    )


def _sections(result: GroupsOutcome) -> list[Section]:
    heads, rows = say.HEADS, [say.cells(pair, result) for pair in result.ranking]
    if result.series:
        # A series has differences in units, and no need to wait for its sizes.
        heads = (*heads[:3], heads[4], "Its difference (95% interval)")
        gaps = (periods.lead_difference(pair, result) for pair in result.ranking)
        rows = [(*row[:3], row[4], gap) for row, gap in zip(rows, gaps, strict=True)]
    ranking = Table(heads, rows, [pair.differs for pair in result.ranking], key="comparisons")
    how = "and columns" if result.series else "by Holm's rule"
    which = (
        f"Each p is adjusted for all the comparisons {how}: the chance that any is marked wrongly "
        f"is {'about' if result.plan.is_series else 'at most'} {100 * result.level:g}%."
    )
    fold = Fold(f"All {count(len(rows), 'comparison')}, with p", [ranking], True, key="comparisons")
    last = Section("which", "Which differ", which, [fold], "*; p is adjusted for all comparisons")
    if result.plan.every:
        return [changes_section(result), last] if result.tracks else []
    picture = Picture("The sizes", partial(groups_chart, result), key="groups-picture")
    return [Section("how-much", "How much", _key(result), [picture]), last]


def _about(result: GroupsOutcome) -> str:
    plan = result.plan
    design = [f"{key}={value!r}" for key, value in plan.design.settings.items()]
    if plan.is_series:
        design = ["rows shuffled in blocks of time, so p is approximate"]
    size = count(sum(plan.sizes.values()), "row"), count(len(plan.settings["columns"]), "column")
    if series := result.series:
        rhythms = [f"allowing for the {' and the '.join(series.steps.rhythms)}"]
        simulated = f"{result.n_resamples:,} series simulated from its memory, so p is approximate"
        means = f"means of each {series.steps.unit}", *rhythms * bool(series.steps.rhythms)
        return ", ".join([*size, *means, *[simulated] * result.decided, f"seed {result.seed}"])
    shuffles = f"up to {count(result.n_resamples, 'shuffle')} for each comparison"
    return ", ".join(
        [*size, METHODS[result.method].title, shuffles, *design, f"seed {result.seed}"]
    )


def _key(result: GroupsOutcome) -> str:
    plan = result.plan
    opening = "The size of each difference, with like groups next to each other"
    key = "A star marks those that differ."
    if plan.reference is not None:
        opening = f"The size of each {plan.noun}'s difference from {say.reference(result)}"
        columns = ", and each names its leading column" * plan.has_choice
        key = f"Those that differ are coloured{columns}."
    return f"{opening}: 0 if a model finds none, 1 if they do not overlap. {key}"


def groups_chart(result: GroupsOutcome) -> Chart:
    pairs, plan = result.ranking, result.plan
    if plan.every and result.tracks:
        return changes_chart(result)
    sizes = np.array([pair.size for pair in pairs])
    reach, lines = max(*sizes, LEAST_REACH), (say.cells(pair, result) for pair in pairs)
    points: dict[str, Any] = {
        "color": [ACCENT if pair.differs else NEUTRAL for pair in pairs],
        "labels": [_label(pair, plan.has_choice) for pair in pairs],
        "hover": ["\n".join(map(": ".join, zip(say.HEADS, cells, strict=True))) for cells in lines],
        "picks": list(range(len(pairs))),
    }
    if plan.reference is None:
        # The root gives room to the small sizes.
        return _map(result, points | {"opacity": (0.1 + 0.4 * np.sqrt(sizes / reach)).tolist()})
    ticks = number_ticks(0, reach, "{:g}".format)
    rows = Axis((len(pairs) - 0.5, -0.5), named([pair.second for pair in pairs], say.NAME_WIDTH))
    bars = Mark("lying bars", sizes, range(len(pairs)), **points)
    across = Axis((0, 1.3 * reach), ticks, "Size", True)
    return Chart([bars], across, rows, height=ROW_PIXELS * len(pairs) + 90)


def like_next_to_like(result: GroupsOutcome) -> list[str]:
    """The groups in the order of a clustering by the sizes."""
    from scipy.cluster import hierarchy

    names = list(result.plan.sizes)
    gaps = np.sqrt([pair.size if pair.effect else float(pair.differs) for pair in result.pairs])
    if len(names) < 3 or not gaps.any():
        return names
    tree = hierarchy.linkage(gaps, "average", optimal_ordering=True)
    return [names[i] for i in hierarchy.leaves_list(tree)]


def _label(pair: GroupPair, is_named: bool) -> str:
    if not pair.decided:
        return "no verdict"
    return printable(pair.column or "", 18) * is_named + " (no size)" * (not pair.effect)


def _map(result: GroupsOutcome, points: dict[str, Any]) -> Chart:
    names, pairs = like_next_to_like(result), result.ranking
    x, y = np.transpose([(names.index(pair.first), names.index(pair.second)) for pair in pairs])
    points["labels"] = [
        (f"{pair.size:.2f}" if pair.effect else "–") + "★" * pair.differs if pair.decided else "?"
        for pair in pairs
    ]
    both = {key: 2 * values for key, values in points.items()}
    lengths = np.full(2 * len(pairs), TILE)
    tiles = Mark("bars", np.r_[x, y], lengths, size=TILE, base=np.r_[y, x] - TILE / 2, **both)
    ends, ticks = (-0.5, len(names) - 0.5), named(names, say.NAME_WIDTH)
    height = max(ROW_PIXELS * len(names) + 70, 280)
    return Chart([tiles], Axis(ends, ticks), Axis(ends[::-1], ticks), height=height)
