"""The report on many groups, with a map of all pairs, bars against a reference, or a line in time.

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
from lstt_core.plots.marks import ACCENT, NEUTRAL, Axis, Chart, Mark, Rule, number_ticks
from lstt_core.report.axes import named
from lstt_core.report.model import Doubt, Fold, Picture, Report, Section, Table, sort_notes
from lstt_core.report.two_tables import plan_section
from lstt_core.stats.methods import METHODS

# More points than this name their column on hover only.
MOST_LABELS = 26
MOST_TICKS = 13
# The scale reaches at least a moderate size, so that noise does not look large.
LEAST_REACH = 0.14
ROW_PIXELS = 34
TILE = 0.94


def groups_report(result: GroupsOutcome, reading: Sequence[str] = ()) -> Report:
    """`reading` are lines that define `table`, if it came from no file."""
    plan, table = result.plan, result.plan.table
    doubts, notes = sort_notes([note for note in say.notes(result) if note != say.SEASONS])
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
    rows = [say.cells(pair, result.level) for pair in result.ranking]
    ranking = Table(say.HEADS, rows, [pair.differs for pair in result.ranking], key="comparisons")
    which = (
        "Each p is adjusted for all the comparisons, by Holm's rule: the chance that any is "
        f"marked wrongly is at most {100 * result.level:g}%."
    )
    fold = Fold(f"All {count(len(rows), 'comparison')}, with p", [ranking], True, key="comparisons")
    picture = Picture("The sizes", partial(groups_chart, result), key="groups-picture")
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
        sections=[
            Section("how-much", "How much", _key(result), [picture]),
            Section("which", "Which differ", which, [fold], "*; p is adjusted for all comparisons"),
        ],
        notes=notes,
        appendix=[
            plan_section(plan.columns, opening=f"{sizes}."),
            Section("settings", "How to repeat it", again),
        ],
        code=script(lines, "compare_groups", "table", plain(result.settings), "result"),
    )


def _about(result: GroupsOutcome) -> str:
    plan = result.plan
    design = [f"{key}={value!r}" for key, value in plan.design.settings.items()]
    if plan.is_series:
        design = ["rows shuffled in blocks of time, so p is approximate"]
    size = count(sum(plan.sizes.values()), "row"), count(len(plan.settings["columns"]), "column")
    shuffles = f"up to {count(result.n_resamples, 'shuffle')} for each comparison"
    return ", ".join(
        [*size, METHODS[result.method].title, shuffles, *design, f"seed {result.seed}"]
    )


def _key(result: GroupsOutcome) -> str:
    plan = result.plan
    opening = "The size of each difference, with like groups next to each other"
    key = "A star marks those that differ."
    if plan.reference is not None:
        opening = f"The size of each {plan.noun}'s difference from {say.short(plan.reference)}"
        columns = ", and each names its leading column" * plan.has_choice
        key = f"Those that differ are coloured{columns}."
    return f"{opening}: 0 if a model finds none, 1 if they do not overlap. {key}"


def groups_chart(result: GroupsOutcome) -> Chart:
    pairs, plan = result.ranking, result.plan
    sizes = np.array([pair.size for pair in pairs])
    reach, lines = max(*sizes, LEAST_REACH), (say.cells(pair, result.level) for pair in pairs)
    points: dict[str, Any] = {
        "color": [ACCENT if pair.differs else NEUTRAL for pair in pairs],
        "labels": [_label(pair, plan.has_choice or bool(plan.every)) for pair in pairs],
        "hover": ["\n".join(map(": ".join, zip(say.HEADS, cells, strict=True))) for cells in lines],
        "picks": list(range(len(pairs))),
    }
    if plan.reference is None:
        # The root gives room to the small sizes.
        return _map(result, points | {"opacity": (0.1 + 0.4 * np.sqrt(sizes / reach)).tolist()})
    ticks = number_ticks(0, reach, "{:g}".format)
    if plan.every:
        return _line(result, points, Axis((-0.12 * reach, 1.15 * reach), ticks, "Size", True))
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


def _line(result: GroupsOutcome, points: dict[str, Any], up: Axis) -> Chart:
    names, pairs = list(result.plan.sizes), result.ranking
    places, known = [names.index(pair.second) for pair in pairs], np.full(len(names), np.nan)
    known[places] = [pair.size if pair.effect else np.nan for pair in pairs]
    symbols = ["circle" if p.differs else "circle-open" if p.decided else "x-open" for p in pairs]
    points |= {"size": 12} if len(pairs) <= MOST_LABELS else {"size": 7, "labels": ()}
    dots = Mark("dots", places, [pair.size for pair in pairs], opacity=1, symbols=symbols, **points)
    ticks = dict(list(named(names).items())[:: -(-len(names) // MOST_TICKS)])
    reference = Rule(names.index(str(result.plan.reference)), "reference", dashed=True)
    marks = [Mark("line", range(len(names)), known, size=1.5), dots]
    return Chart(marks, Axis((-0.6, len(names) - 0.4), ticks), up, [reference], 380)
