"""A comparison in sentences, which the screen, the report and the terminal all tell alike."""

from dataclasses import dataclass

from lstt_core.base.lazy import cached_property
from lstt_core.base.notes import DOUBTS, kind_of, of_kind
from lstt_core.base.wording import count, listing, printable, quoted
from lstt_core.comparison.outcome import Outcome
from lstt_core.comparison.report.size_words import SizeWords
from lstt_core.comparison.report.where_words import WhereWords
from lstt_core.comparison.search.findings import Finding
from lstt_core.comparison.search.themes import Theme
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.verdict import format_pvalue
from lstt_core.stats.methods import METHODS

NAMED_FINDINGS = 3
NAMED_COLUMNS = 4
FEWEST_PICTURED = 3
NEAREST_PAIRS = 5
MOST_CAUTIONS = 3
# What each design still takes for granted.
ASSUMPTIONS = {
    "cluster": "The test assumes that the clusters are independent of each other.",
    "paired": "The test assumes that the pairs are independent of each other.",
    "time": "The test assumes a series without trends, whose blocks are nearly independent.",
    "within": "The test assumes independent rows inside each subgroup.",
}
FREE = (
    "The test assumes independent rows. If they came in pairs, in clusters or one after another in "
    "time, say so, or p can be wrong."
)


@dataclass(frozen=True, eq=False)
class Card:
    """One thing to say. Its `finding` gives the p, and the picture unless a `pair` does."""

    title: str
    words: str
    finding: Finding
    pair: Finding | None = None

    @property
    def pictured(self) -> Finding:
        return self.pair or self.finding

    @property
    def sentence(self) -> str:
        return _capital(self.words)


class Story:
    """All text is plain, and may hold a user's words: escape it where it is shown."""

    gap = (
        "The gap is the largest difference between the tables in the share of rows that are below "
        "some value, have one of some levels, or are missing."
    )

    def __init__(self, result: Outcome) -> None:
        self.result = result
        self.names = formats.short_names(result.plan.tables)
        self.flagged = [finding for finding in self.result.findings if finding.differs]
        self.size = SizeWords(result)
        self.where = WhereWords(result)
        self.decided = result.test.decides(result.level)
        self.method = METHODS[result.test.method].title

    @property
    def labels(self) -> list[str]:
        """The tables' full names, with the short ones where those are not evident."""
        if self.names == ("A", "B") != self.result.names:
            return [f"{side} = {name}" for side, name in zip("AB", self.result.names, strict=True)]
        return [max(both, key=len) for both in zip(self.names, self.result.names, strict=True)]

    @property
    def headline(self) -> str:
        both = " and ".join(self.names)
        if not self.decided:
            few = "data" if self.result.test.least_pvalue > self.result.level else "shuffles"
            return f"Too few {few} to judge {both}"
        return f"{both} differ" if self.result.differs else f"No difference found between {both}"

    @property
    def summary(self) -> list[str]:
        """What a reader who goes no further should know."""
        sentences = [self.result.verdict()]
        if not self.decided:
            return sentences
        places = [
            quoted(f.names[0]) if f.pair is None else f"how {listing(map(quoted, f.names))} relate"
            for f in sorted(self.flagged[:NAMED_FINDINGS], key=lambda f: len(f.names))
        ]
        if self.result.differs and places:
            clearest = " most clearly" * (len(self.flagged) > NAMED_FINDINGS)
            sentences.append(f"The difference shows{clearest} in {listing(places)}.")
        elif self.result.differs:
            sentences.append(
                "No single column or pair accounts for it: it may be spread thinly over many, or "
                "lie in a small region."
            )
        elif places:
            sentences.append(
                f"Looked at one by one, there is a change in {listing(places)}. Treat that as a "
                "lead to check on fresh rows."
            )
        return sentences

    @property
    def highlights(self) -> list[Card]:
        """The changes that stand with the verdict. Without a verdict to back them, none does."""
        return self.changes[:NAMED_FINDINGS] if self.result.differs else []

    @property
    def opening(self) -> str:
        """The summary, less what the highlights say better."""
        return self.result.verdict() if self.highlights else " ".join(self.summary)

    @property
    def separation(self) -> str:
        """Says so if the verdict would be the same whatever most columns held."""
        if not (names := self.result.plan.separating):
            return ""
        verb = "alone tells" if len(names) == 1 else "each alone tell"
        return (
            f"{listing(map(quoted, names), NAMED_FINDINGS)} {verb} the tables apart, so the "
            "verdict and the size say nothing of the other columns."
        )

    @property
    def cautions(self) -> list[str]:
        """What else puts the verdict itself in doubt, to stand beside it."""
        cautions = of_kind(self.result.notes, "caution")
        if (more := len(cautions) - MOST_CAUTIONS) > 0:
            cautions[MOST_CAUTIONS:] = [f"The notes have {count(more, 'more warning')}."]
        return [*(advice.note for advice in self.result.plan.advice), *cautions]

    @property
    def notes(self) -> list[tuple[bool, str]]:
        """The notes that are not beside the verdict, doubts first, and whether each is a doubt."""
        rest = [note for note in self.result.notes if note not in self.cautions]
        marked = [(kind_of(note) in DOUBTS, note) for note in rest]
        return sorted(marked, key=lambda entry: not entry[0])

    @property
    def caveat(self) -> str:
        parts = self.result.test.design.parts
        assumed = next((words for part, words in ASSUMPTIONS.items() if part in parts), FREE)
        return f"{assumed} A difference does not tell its cause."

    def pvalue(self, finding: Finding | None = None) -> str:
        return format_pvalue((finding or self.result).pvalue, self.result.level)

    @property
    def pvalue_remark(self) -> str:
        test = self.result.test
        return f"{test.n_extreme:,} of {count(test.n_resamples, 'shuffle')} differed as much"

    @property
    def column_tally(self) -> str:
        columns = self.result.column_findings
        return f"{sum(finding.differs for finding in columns):,} of {len(columns):,}"

    @property
    def tally_remark(self) -> str:
        pairs = sum(finding.differs for finding in self.result.pair_findings)
        plan = self.result.plan
        left_out = len(plan.columns) - len(plan.used)
        parts = [f"and {count(pairs, 'pair')}"] * bool(pairs)
        parts += [f"{left_out:,} more left out"] * bool(left_out)
        return "; ".join(parts) or "allowing for chance among them all"

    @property
    def which(self) -> str:
        return "The strongest evidence first. Each p allows for looking at all columns and pairs."

    @cached_property
    def cards(self) -> list[Card]:
        """What differs, with the pairs of one story together, and then the other columns."""
        cards = []
        for theme in self.result.themes:
            lead, names = theme.findings[0], [printable(name, 120) for name in theme.columns]
            title = " × ".join(names) if lead.pair else listing(names, NAMED_COLUMNS)
            cards.append(Card(title, theme.words + self._instance(theme), lead, self._tie(lead)))
        others = (finding for finding in self.result.column_findings if not finding.differs)
        return cards + [Card(self.title(f), f.change.words, f) for f in others]

    @property
    def changes(self) -> list[Card]:
        return [card for card in self.cards if card.finding.differs]

    def pictured(self, most: int) -> list[Card]:
        """What differs, filled up with the next columns so that there is something to see."""
        return self.cards[: min(max(len(self.changes), FEWEST_PICTURED), most)]

    def _tie(self, finding: Finding) -> Finding | None:
        """A column that only misfits looks the same alone, so it is drawn with its closest tie."""
        if finding.change.aspects != ("fit",):
            return None
        ties = {
            other: max(map(abs, other.pair.correlations))
            for other in self.result.findings
            if other.pair and finding.names[0] in other.names
        }
        return max(ties, key=lambda other: (other.differs, ties[other]), default=None)

    def _instance(self, theme: Theme) -> str:
        """The figures of the strongest pair, for a theme of several."""
        lead = theme.findings[0]
        if len(theme.findings) == 1 or not lead.pair or any(v.levels for v in lead.variables):
            return ""
        (partner,) = set(lead.names) - set(theme.columns)
        a, b = formats.two_correlations(*lead.pair.correlations)
        return f" (rank correlation with {quoted(partner)}: {b} against {a})"

    def ranking(self) -> list[Finding]:
        """Every column, and the pairs that differ or come nearest to it."""
        nearest = [finding for finding in self.result.pair_findings if not finding.differs][
            :NEAREST_PAIRS
        ]
        return [f for f in self.result.findings if f.differs or f.pair is None or f in nearest]

    def title(self, finding: Finding) -> str:
        return " × ".join(printable(name, 120) for name in finding.names)

    def words(self, finding: Finding) -> str:
        return _capital(finding.change.words)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
