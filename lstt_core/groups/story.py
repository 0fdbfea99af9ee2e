"""Many groups in sentences, which the screen, the report and the terminal all tell alike."""

import math
from collections import Counter

from lstt_core.base.notes import DOUBTS, kind_of
from lstt_core.base.wording import count, listing, printable, quoted
from lstt_core.design.roles import DesignColumns
from lstt_core.groups.outcome import Contrast, GroupsOutcome
from lstt_core.groups.plan import SEASONS
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.verdict import format_pvalue
from lstt_core.stats.methods import METHODS

NAME_WIDTH = 30
NAMED_GROUPS = 6
MOST_CAUTIONS = 3


def short(name: str) -> str:
    return printable(name, NAME_WIDTH)


class GroupsStory:
    """All text is plain, and may hold a user's words: escape it where it is shown."""

    def __init__(self, result: GroupsOutcome) -> None:
        self.result, self.plan = result, result.plan
        self.noun = self.plan.every or "group"
        self.has_choice = len(self.plan.settings["columns"]) > 1  # of the leading column
        self.marked = [contrast for contrast in result.contrasts if contrast.differs]
        self.cautions = [n for n in result.notes if kind_of(n) in DOUBTS][:MOST_CAUTIONS]
        self.notes = [note for note in result.notes if note not in (*self.cautions, SEASONS)]

    @property
    def headline(self) -> str:
        plan, marked, total = self.plan, len(self.marked), len(self.result.contrasts)
        groups = f"the {count(len(plan.sizes), self.noun)} of {quoted(plan.group)}"
        if not self.result.decided:
            return f"No verdict on {groups}"
        if not marked and (undecided := total - len(self.result.decided)):
            return (
                f"No verdict in {undecided:,} of {count(total, 'comparison')}, and no difference "
                "found in the rest"
            )
        if plan.reference is None:
            if not marked:
                return f"No difference found among {groups}"
            return (
                f"{groups} all differ".replace("the", "The", 1)
                if marked == total
                else f"Some of {groups} differ"
            )
        if not marked:
            return f"No {self.noun} was found to differ from {short(plan.reference)}"
        verb = "differs" if marked == 1 else "differ"
        headline = f"{marked:,} of {count(total, self.noun)} {verb} from {short(plan.reference)}"
        undecided = total - len(self.result.decided)
        return f"{headline}; no verdict on {undecided:,}" if undecided else headline

    @property
    def summary(self) -> list[str]:
        result, total = self.result, len(self.result.contrasts)
        if not result.decided:
            return ["No comparison can reach the level, however much the rows differ."]
        figures = f"(p = {format_pvalue(result.pvalue, result.level)}, level {result.level:g})"
        if not self.marked:
            return [
                f"No difference was detected in {count(len(result.decided), 'comparison')} "
                f"{figures}. There may still be one that this test cannot see with these rows."
            ]
        tally = f"{len(self.marked):,} of {count(total, 'comparison')}"
        verb = "shows" if len(self.marked) == 1 else "show"
        sentences = [f"{tally} {verb} more than chance would explain {figures}."]
        involved = Counter(name for c in self.marked for name in (c.first, c.second))
        name, times = involved.most_common(1)[0]
        if self.plan.reference is not None and len(self.marked) < total:
            marked = listing((short(c.second) for c in self.marked), NAMED_GROUPS)
            sentences.append(f"Marked: {marked}.")
        elif 1 < times == len(self.marked) < total:
            sentences.append(f"{short(name)} is in all of them.")
        elif len(self.marked) < total:
            pairs = (c for c in self.ranking if c.differs)
            marked = listing((f"{short(c.first)} against {short(c.second)}" for c in pairs), 4)
            sentences.append(f"Marked: {marked}.")
        commonest = Counter(c.column for c in self.marked).most_common(3)
        leading = listing(quoted(column) for column, _ in commonest)
        sentences.append(f"The evidence is {'strongest ' * self.has_choice}in {leading}.")
        return [*sentences, SEASONS] if self.plan.every else sentences

    @property
    def about(self) -> str:
        result, plan = self.result, self.plan
        design = [f"{key}={value!r}" for key, value in plan.design.settings.items()]
        if plan.every and plan.design == DesignColumns.in_time(plan.group):
            design = ["rows shuffled in blocks of time, so p is approximate"]
        return ", ".join(
            [
                f"{sum(plan.sizes.values()):,} rows",
                count(len(plan.settings["columns"]), "column"),
                METHODS[result.method].title,
                f"up to {count(result.n_resamples, 'shuffle')} for each comparison",
                *design,
                f"seed {result.seed}",
            ]
        )

    @property
    def picture(self) -> str:
        if self.plan.reference is None:
            opening = "The size of each difference, with like groups next to each other"
            key = "A star marks those that differ."
        else:
            opening = f"The size of each {self.noun}'s difference from {short(self.plan.reference)}"
            key = "Those that differ are coloured"
            key += ", and each names its leading column." if self.has_choice else "."
        return f"{opening}: 0 if a model finds none, 1 if they do not overlap. {key}"

    @property
    def which(self) -> str:
        return (
            "Each p is adjusted for all the comparisons, by Holm's rule: the chance that any is "
            f"marked wrongly is at most {100 * self.result.level:g}%."
        )

    @property
    def ranking(self) -> list[Contrast]:
        """Periods in order of time; groups with the marked and the largest first."""
        if self.plan.every:
            return list(self.result.contrasts)
        return sorted(
            self.result.contrasts,
            key=lambda c: (not c.differs, -(c.effect.size if c.effect else 0)),
        )

    def pvalue(self, contrast: Contrast) -> str:
        if contrast.obstacle or math.isnan(contrast.pvalue):
            return "no verdict"
        return format_pvalue(contrast.pvalue, self.result.level)

    def size(self, contrast: Contrast) -> str:
        return formats.size(contrast.effect.size) if contrast.effect else "–"

    def mark(self, contrast: Contrast) -> str:
        """For a cell of the map."""
        if contrast.obstacle:
            return "?"
        size = f"{contrast.effect.size:.2f}" if contrast.effect else "–"
        return f"{size}★" if contrast.differs else size

    heads = ("First", "Second", "Adjusted p", "Size", "Leading column")

    def cells(self, contrast: Contrast) -> tuple[str, ...]:
        pair = short(contrast.first), short(contrast.second)
        return *pair, self.pvalue(contrast), self.size(contrast), short(contrast.column or "–")
