"""A comparison in sentences, which the screen, the report and the terminal all tell alike."""

from lstt_core.base.notes import DOUBTS, kind_of, of_kind
from lstt_core.base.wording import count, listing, printable, quoted
from lstt_core.comparison import formats
from lstt_core.comparison.effect.model import MAX_RATIO
from lstt_core.comparison.outcome import Outcome
from lstt_core.comparison.report.size_words import SizeWords
from lstt_core.comparison.search.findings import Finding
from lstt_core.permutation.verdict import format_pvalue
from lstt_core.stats.methods import METHODS

NAMED_FINDINGS = 3
FEWEST_PICTURED = 3
NEAREST_PAIRS = 5
TYPICAL_COLUMNS = 4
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
        return (
            "Columns and pairs of columns, the strongest evidence first. Each p is adjusted for "
            "looking at them all: if the tables did not differ, the chance that any would be "
            f"marked is at most {100 * self.result.level:g}%."
        )

    def pictured(self, most: int) -> list[Finding]:
        """What differs, filled up with the next columns so that there is something to see."""
        others = [finding for finding in self.result.column_findings if not finding.differs]
        return [*self.flagged, *others[: max(FEWEST_PICTURED - len(self.flagged), 0)]][:most]

    def ranking(self) -> list[Finding]:
        """Every column, and the pairs that differ or come nearest to it."""
        nearest = [finding for finding in self.result.pair_findings if not finding.differs][
            :NEAREST_PAIRS
        ]
        return [f for f in self.result.findings if f.differs or f.pair is None or f in nearest]

    def title(self, finding: Finding) -> str:
        return " × ".join(printable(name, 120) for name in finding.names)

    def words(self, finding: Finding) -> str:
        text = finding.change.words
        return text[0].upper() + text[1:]

    @property
    def where(self) -> str:
        surface, (a, b) = self.result.surface, self.names
        if surface is None:
            return ""
        columns = listing(quoted(axis.name) for axis in surface.axes)
        text = (
            f"The density ratio on {columns} alone. Above 1, rows are more common in {a}; below 1, "
            f"in {b}. The tables' sizes are evened out."
        )
        if surface.incomplete:
            text += f" Not shown, for a missing value: {count(surface.incomplete, 'row')}."
        if not self.result.differs:
            text += " Since no difference was found, any pattern here may be chance."
        return text

    @property
    def typical(self) -> str:
        a, b = self.names
        text = (
            f"The rows whose values point most to their own table. The ratio says how many times "
            f"more common such rows are in {a} than in {b}, by a model that did not see the row."
        )
        pair = self.result.plan.tables
        if pair.origin is not None and pair.a.index.dtype.kind == "i":
            text += " Rows are counted from 0, as in the preview and the weights."
        return text

    def typical_cells(self) -> tuple[list[str], list[tuple[int, list[str]]]]:
        """A header, and each row's side and cells. There are no rows if they would show chance."""
        table, effect = self.result.typical_rows, self.result.effect
        if table is None or effect is None or not (self.result.differs and effect.size):
            return [], []
        shown = table.iloc[:, :TYPICAL_COLUMNS]
        # An ID, if there is one, leads the table's columns. It belongs beside the row's number.
        ids = int(
            any(c.kind == "id" and c.name == shown.columns[0] for c in self.result.plan.columns)
        )
        header = ["Row", *(printable(name, 40) for name in shown.columns)]
        header.insert(1 + ids, "Ratio")
        units = {column.name: column.unit for column in self.result.plan.columns}
        rows = []
        for (name, row, ratio), *values in shown.itertuples(name=None):
            cells = [printable(row, 30), *map(formats.cell, values, map(units.get, shown.columns))]
            cells.insert(1 + ids, _ratio(ratio))
            rows.append((self.result.names.index(name), cells))
        return header, rows


def _ratio(value: float) -> str:
    if value >= MAX_RATIO:
        return f"{MAX_RATIO:g}+"
    return f"<{1 / MAX_RATIO:g}" if value < 1 / MAX_RATIO else formats.number(value)
