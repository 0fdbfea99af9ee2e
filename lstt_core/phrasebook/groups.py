"""What was found among many groups, in words."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from lstt_core.base.notes import Note, kind_of
from lstt_core.base.wording import count, listing, names, printable, quoted, told_apart
from lstt_core.findings.groups import GroupPair, GroupsOutcome
from lstt_core.phrasebook import formats, periods
from lstt_core.phrasebook.size import no_size
from lstt_core.phrasebook.verdict import NOT_THE_SAME, format_pvalue, p_and_level
from lstt_core.tables.many_groups import YEAR_BEFORE, years_apart

NAME_WIDTH = 30
NAMED_GROUPS = 6
HEADS = ("First", "Second", "Adjusted p", "Size", "Leading column")
SEASONS = "A period that differs may show a season as well as a lasting change."


def short(name: str | None, among: Iterable[str] = ()) -> str:
    """So that it can be told from the others `among` which it stands."""
    cut = printable(name, NAME_WIDTH)
    if not cut.endswith("…"):
        return cut
    return told_apart([name, *(other for other in among if other != name)], NAME_WIDTH)[0]


def reference(result: GroupsOutcome) -> str:
    plan = result.plan
    return periods.reference(plan) if plan.every else short(plan.reference, plan.sizes)


def headline(result: GroupsOutcome) -> str:
    plan, marked, total = result.plan, len(result.marked), len(result.pairs)
    groups = f"{count(len(plan.sizes), plan.noun)} of {quoted(plan.group)}"
    undecided = total - len(result.judged)
    if undecided == total:
        return f"No verdict on the {groups}"
    if undecided and not marked:
        among = f"{undecided:,} of {count(total, 'comparison')}"
        return f"No verdict in {among}, and no difference found in the rest"
    if plan.every and result.tracks and result.tracks[0].marked:
        return periods.story(result.tracks[0], result)
    used = len(plan.settings["columns"])
    covered = f" in {used:,} of {used + len(plan.unseen):,} columns" * bool(plan.unseen)
    if plan.reference is None:
        if not marked:
            return f"No difference found among the {groups}{covered}"
        return f"The {groups} all differ" if marked == total else f"Some of the {groups} differ"
    if not marked and (walk := periods.wanderer(result)):
        return f"{periods.title(walk.measure)} wanders too much to tell a change from chance"
    if not marked:
        return f"No {plan.noun} was found to differ from {reference(result)}{covered}"
    verb = "differs" if marked == 1 else "differ"
    text = f"{marked:,} of {count(total, plan.noun)} {verb} from {reference(result)}"
    return f"{text}; no verdict on {undecided:,}" if undecided else text


def verdict(result: GroupsOutcome) -> str:
    if result.margin is None:
        return _whether(result)
    close = result.within_margin
    tally = f"{len(close):,} of {count(len(result.pairs), 'comparison')}"
    which = f": {which}" if close and (which := _which(close, result)) else ""
    return f"Equivalence within the margin is shown in {tally}{which}. {_whether(result)}"


def _whether(result: GroupsOutcome) -> str:
    marked, total = result.marked, len(result.pairs)
    if not result.judged:
        return obstacle(result.pairs[0], result)
    figures = p_and_level(result.pvalue, result.level)
    if not marked:
        among = count(len(result.judged), "comparison")
        if walk := periods.wanderer(result):
            moved = periods.wandering(walk, result)
            return f"{moved} None of the {among} is beyond that {figures}."
        return f"No difference was detected in {among} {figures}. {NOT_THE_SAME}"
    if result.plan.every:
        return _over_time(result, figures)
    tally, verb = (
        f"{len(marked):,} of {count(total, 'comparison')}",
        "show" + "s" * (len(marked) == 1),
    )
    said = [f"{tally} {verb} more than chance would explain {figures}."]
    name, times = Counter(name for one in marked for name in (one.first, one.second)).most_common(
        1
    )[0]
    if result.plan.reference is None and 1 < times == len(marked) < total:
        said.append(f"{short(name, result.plan.sizes)} is in all of them.")
    elif len(marked) < total:
        said.append(f"Marked: {_which([one for one in result.ranking if one.differs], result)}.")
    commonest = Counter(one.column for one in marked).most_common(3)
    leading = listing(quoted(column) for column, _ in commonest)
    said.append(f"The evidence is {'strongest ' * result.plan.has_choice}in {leading}.")
    return " ".join(said)


def _over_time(result: GroupsOutcome, figures: str) -> str:
    marked, changed = result.marked, [track for track in result.tracks if track.marked]
    tally = f"{len(marked):,} of {count(len(result.pairs), result.plan.noun)}"
    which = f": {which}" if (which := _which(marked, result)) else ""
    said = [periods.evidence(changed[0], result)] if changed else []
    verb = "differs" if len(marked) == 1 else "differ"
    said.append(f"In all, {tally} {verb} from {reference(result)} {figures}{which}.")
    if others := [track.measure.column for track in changed[1:]]:
        said.append(f"{names(others, NAMED_GROUPS)} changed too.")
    return " ".join(filter(None, said))


def cells(pair: GroupPair, result: GroupsOutcome) -> tuple[str, ...]:
    """Under HEADS."""
    pvalue = format_pvalue(pair.pvalue, result.level) if pair.decided else "no verdict"
    size = formats.size(pair.effect.size) if pair.effect else "–"
    return *_names(pair, result), pvalue, size, short(pair.column or "–")


def obstacle(pair: GroupPair, result: GroupsOutcome) -> str:
    """Why there is no verdict."""
    among, level = count(len(result.pairs), "comparison"), result.level
    series = result.series
    fewest = math.ceil((1 if series else len(result.pairs)) / level) - 1
    more = count(series.lacking, f"more {series.steps.unit}") if series else ""
    return {
        "": pair.error,
        "answer": "It depends on how the rows were collected.",
        "stamps": "There are too few time stamps for how long the series remembers. Choose a "
        "longer period.",
        "length": f"The series is too short to show how long it remembers. It needs about {more}.",
        "shuffles": f"With {among}, the level {level:g} takes at least "
        f"{fewest:,} shuffles, not {result.n_resamples:,}.",
        "data": f"So few data cannot reach the level {level:g} among {among}, however much they "
        "differ.",
    }[pair.lacks]


def notes(result: GroupsOutcome) -> Iterator[str]:
    """Each remark once, with the comparisons that it concerns."""
    obstacles: dict[str, list[GroupPair]] = {}
    remarks: dict[str, list[GroupPair]] = {}
    for pair in result.pairs:
        if not pair.decided:
            obstacles.setdefault(obstacle(pair, result), []).append(pair)
            continue
        for note in (*pair.notes, *([no_size(pair.noun)] if pair.noun and not pair.effect else [])):
            remarks.setdefault(note, []).append(pair)
    for text, some in obstacles.items():
        yield Note(f"No verdict for {_which(some, result) or 'any comparison'}. {text}", "caution")
    first, *others = (pair.separating for pair in result.pairs)
    if restated := [name for name in first if all(name in own for own in others)]:
        yield Note(
            f"{names(restated, 6)} alone can tell all the groups apart. If that only restates how "
            "they were made, leave it out to see whether anything else differs.",
            "separation",
        )
    for note, some in remarks.items():
        yield Note(f"For {_which(some, result) or 'all comparisons'}: {note}", kind_of(note))
    plan = result.plan
    if plan.unseen and result.judged and not result.marked:
        each = (f"{quoted(one.name)} ({one.reason.split(':')[0]})" for one in plan.unseen)
        yield Note(f"Not compared: {listing(each, NAMED_GROUPS)}.", "caution")
    if result.marked and plan.every not in (None, "year") and plan.reference != YEAR_BEFORE:
        cure = f" The reference {quoted(YEAR_BEFORE)} tells which."
        yield SEASONS + cure * bool(years_apart(plan.sizes))
    yield from result.plan.notes


def _which(some: Sequence[GroupPair], result: GroupsOutcome) -> str:
    """Blank for all of them."""
    if len(some) == len(result.pairs):
        return ""
    if result.plan.every:
        return periods.runs([pair.second for pair in some], result.plan)
    if result.plan.reference is not None:
        return listing((_names(one, result)[1] for one in some), NAMED_GROUPS)
    return listing((" against ".join(_names(one, result)) for one in some), 4)


def _names(pair: GroupPair, result: GroupsOutcome) -> tuple[str, str]:
    return short(pair.first, result.plan.sizes), short(pair.second, result.plan.sizes)
