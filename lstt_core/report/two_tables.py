"""The report on two tables."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from lstt_core.base.notes import kind_of
from lstt_core.base.snippets import name_flags, script
from lstt_core.base.wording import count, listing, printable, quoted, shell_word
from lstt_core.design.roles import DesignColumns
from lstt_core.findings.search import Finding
from lstt_core.findings.size.model import MAX_RATIO
from lstt_core.findings.size.rows import is_numbered
from lstt_core.findings.size.surface import Surface
from lstt_core.findings.themes import Theme, themes
from lstt_core.findings.two_tables import Outcome
from lstt_core.phrasebook import differences, formats, size
from lstt_core.phrasebook.findings import Phrases, rule
from lstt_core.phrasebook.verdict import NOT_THE_SAME, format_pvalue, full_verdict
from lstt_core.report.charts import finding_chart, has_dots, map_chart
from lstt_core.report.forest import forest
from lstt_core.report.model import (
    Block,
    Card,
    Cards,
    Doubt,
    Fold,
    Gauge,
    Later,
    Picture,
    Report,
    Section,
    Table,
    Text,
    sort_notes,
)
from lstt_core.stats.methods import METHODS
from lstt_core.tables.column import Column

NAMED_FINDINGS = 3
NAMED_COLUMNS = 4
NEAREST_PAIRS = 5
TYPICAL_COLUMNS = 4
FOREST_ROWS = 7
NO_CAUSE = "Adjusting proves no cause: what was not held fixed may still explain a difference."


class Story:
    """Puts the phrasebook's sentences and the charts in the order in which they are told."""

    def __init__(self, result: Outcome) -> None:
        self.result, self.names = result, formats.short_names(result.plan.tables)
        self.say = Phrases(self.names, result.shuffling)
        self.flagged = [finding for finding in result.findings if finding.differs]

    def report(self, reading: Sequence[str] = ()) -> Report:
        """`reading` are lines that define `a` and `b`, for tables that came from no file."""
        result, test, origin = self.result, self.result.test, self.result.plan.tables.origin
        cards, (rules, echoes) = self._cards(), self._rules()
        # Without a verdict, they say how the rows at hand differ.
        leading = (Story(result.rival)._cards() if result.rival else cards).marked[:NAMED_FINDINGS]
        highlights = [(card.title, card.words) for card in leading]
        for first in rules.cards[:1]:
            region = next(one for one in result.found_regions if rule(one) == first.title)
            flattered = " (flattered by being the best of many rules)" * region.flattered
            highlights.append((f"Rows where {first.title}", first.words + flattered))
        sign = result.plan.sign
        doubts, notes = sort_notes(self.notes(), "caution")
        notes = [note for note in notes if kind_of(note) != "omission" or not self._names_unseen]
        lines = origin.code() if origin else reading or ["# a and b are the two DataFrames."]
        keywords = {"names": result.names, **result.settings}
        return Report(
            headline=self._headline(),
            opening=f"{self.verdict()} {self._lead()}".strip(),
            differs=result.differs,
            decided=result.decided,
            pvalue=result.pvalue,
            subject="A comparison of two tables",
            source=f"{origin.files[0][0]}, split by {origin.group}"
            if origin and origin.group
            else "",
            names=self.names,
            sides=list(zip(self._labels(), (count(n, "row") for n in test.sizes), strict=True)),
            highlights=highlights,
            basis=Doubt.of_design(sign.reason, "shuffle the rows freely", DesignColumns())
            if sign and sign.is_clear
            else None,
            doubts=[*self._answers(), *self._curable(), *doubts],
            figures=self._figures() if result.decided else (),
            about=f"{METHODS[test.method].title}, {count(test.n_resamples, 'shuffle')}, "
            f"seed {result.seed}",
            sections=[self._which(cards), self._where(rules, echoes), self._how_much()],
            notes=notes,
            caveat=f"The test assumes {result.shuffling.assumes}."
            + " A difference does not tell its cause." * (not result.plan.design.held),
            appendix=[plan_section(result.plan.columns, self.names), self._settings()],
            code=script(
                lines, "compare", origin.arguments if origin else "a, b", keywords, "result"
            ),
        )

    def verdict(self) -> str:
        result, sign = self.result, self.result.plan.sign
        if result.rival and sign:
            return (
                f"The answer depends on how the rows were collected. {sign.reason} {sign.question}"
            )
        text = full_verdict(result.test, result.level)
        if result.test.against_walk and result.differs:
            text += (
                f" {listing([quoted(one.names[0]) for one in self.flagged], NAMED_COLUMNS)} moved "
                "one way throughout, more steadily than a random walk would, so nothing need have "
                "happened between the two."
            )
        if not result.decided:
            return text
        if result.equivalence:
            return f"{differences.equivalence_reason(result.equivalence, result.level)} {text}"
        room = "" if result.differs else differences.could_hide(list(result.differences.values()))
        return text.replace(NOT_THE_SAME, room or NOT_THE_SAME)

    def notes(self) -> tuple[str, ...]:
        result = self.result
        sign, agreed = result.plan.sign, "The verdict is the same either way; this is the larger p."
        return (
            *(
                [f"{sign.reason} {sign.question} {agreed}"]
                if sign and not sign.is_clear and result.decided
                else []
            ),
            *[NO_CAUSE] * bool(result.plan.design.held and result.decided),
            *result.remarks,
            *([self.say.copies(result.copies)] if result.copies else []),
        )

    def card(self, finding: Finding, theme: Theme | None = None) -> Card:
        names = [printable(name, 120) for name in (theme.columns if theme else finding.names)]
        title = " × ".join(names) if finding.pair else listing(names, NAMED_COLUMNS)
        is_column = not finding.pair and not (theme and theme.findings[1:])
        words = self.say.theme(theme) if theme and not is_column else self._words(finding)
        drawn = self._closest_tie(finding) if theme and finding.aspects == ("fit",) else finding
        chart = partial(finding_chart, drawn, self.names, self.result.shuffling.noun)
        return Card(
            title,
            words,
            self._p(finding.pvalue),
            finding.differs,
            chart,
            has_dots(drawn),
            column=finding.names[0] * is_column,
        )

    def forest(self) -> Picture:
        """The columns that have a margin of their own, and then those with most evidence."""
        result, (a, b) = self.result, self.names
        margin = result.equivalence.margin if result.equivalence else None
        named = margin if isinstance(margin, Mapping) else {}
        shown = sorted(result.column_findings, key=lambda one: one.names[0] not in named)
        shown = shown[: max(FOREST_ROWS, len(named))]
        rows = [result.differences[one.names[0]] for one in shown]
        chart = partial(forest, rows, [one.differs for one in shown], margin, result.level)
        text = f"{b} less {a}, with each column's own 95% interval."
        text += " The crude difference is below, in purple." * bool(result.shuffling.crude)
        text += " The thick part has to lie inside the band." * bool(margin)
        return Picture("The differences, with their intervals", chart, key="forest", caption=text)

    def _words(self, finding: Finding) -> str:
        if finding.pair:
            return self.say.finding(finding)
        found = self.result.differences[finding.names[0]]
        if self.result.decided or finding.differs:
            return differences.led_by_amount(self.say, finding, found)
        return differences.with_subject(found)

    def ranking(self) -> list[Finding]:
        """Every column, and the pairs that differ or come nearest to it."""
        nearest = [one for one in self.result.pair_findings if not one.differs][:NEAREST_PAIRS]
        return [f for f in self.result.findings if f.differs or f.pair is None or f in nearest]

    def map(self, surface: Surface) -> Picture:
        (a, b), columns = self.names, listing(quoted(axis.name) for axis in surface.axes)
        text = (
            f"The density ratio on {columns} alone. Above 1, rows are more common in {a}; below 1, "
            f"in {b}. The tables' sizes are evened out."
        )
        if surface.incomplete:
            text += f" Not shown, for a missing value: {count(surface.incomplete, 'row')}."
        if not self.result.differs:
            text += " Since no difference was found, any pattern here may be chance."
        title = "The density ratio, with both tables' rows"
        return Picture(title, partial(map_chart, surface, self.names), key="map", caption=text)

    def _p(self, pvalue: float) -> str:
        return format_pvalue(pvalue, self.result.level)

    def _labels(self) -> list[str]:
        """The tables' full names, with the short ones where those are not evident."""
        if self.names == ("A", "B") != self.result.names:
            return [f"{side} = {name}" for side, name in zip("AB", self.result.names, strict=True)]
        return [max(both, key=len) for both in zip(self.names, self.result.names, strict=True)]

    def _headline(self) -> str:
        result, both = self.result, " and ".join(self.names)
        if result.rival or (result.test.design.is_unfit and not result.decided):
            return f"No verdict on {both}"
        if not result.decided:
            few = "data" if result.test.least_pvalue > result.level else "shuffles"
            return f"No verdict on {both}: too few {few}"
        used, unseen, held = len(result.plan.used), len(result.plan.unseen), result.plan.design.held
        covered = f" in {used:,} of {used + unseen:,} columns" * bool(unseen)
        fixed = quoted(held[0]) if len(held) == 1 else count(len(held), "column")
        text = (
            f"{both} differ" if result.differs else f"No difference found between {both}{covered}"
        )
        if found := result.equivalence:
            differing = {name for finding in self.flagged for name in finding.names}
            text = differences.equivalence_headline(found, both, differing, covered)
        return text + f", with {fixed} held fixed" * bool(held)

    def _answers(self) -> list[Doubt]:
        """What follows from each answer to the verdict's question."""
        answers = []
        for one in (self.result, self.result.rival) if self.result.rival else ():
            word, found = "yes" if one.plan.design else "no", "there are too few data for a verdict"
            if one.test.decides(one.level):
                found = "they differ" if one.differs else "no difference is found"
                found += f" (p = {self._p(one.pvalue)})"
            answers.append(
                Doubt.of_design(f"If {word}, {found}.", f"answer {word}", one.plan.design)
            )
        if self.result.plan.clash:
            text = "If the rows are independent all the same, they can be adjusted."
            answers.append(Doubt.of_design(text, "shuffle the rows freely", DesignColumns()))
        return sorted(answers, key=lambda answer: not answer.design)

    def _lead(self) -> str:
        """Where the verdict rejects, and no column or pair does by itself."""
        if (lead := self.result.lead) is None or not self.result.decided:
            return ""
        return (
            "No single column or pair accounts for it. The strongest lead is "
            f"{listing(map(quoted, lead.names))}: {self._words(lead)}."
        )

    def _curable(self) -> list[Doubt]:
        plan, doubts = self.result.plan, []
        if names := list(plan.separating):
            verb = "alone tells" if len(names) == 1 else "each alone tell"
            text = (
                f"{listing(map(quoted, names), NAMED_FINDINGS)} {verb} the tables apart, so the "
                "verdict and the size say nothing of the other columns."
            )
            cure = f"compare without {listing(map(printable, names), 3)}"
            doubts.append(Doubt(text, cure, {"exclude": names}, name_flags("--exclude", names)))
        if renamed := plan.renamed:
            pairs = listing((f"{quoted(new)} and {quoted(old)}" for old, new in renamed.items()), 3)
            flags = " ".join(
                f"--rename {shell_word(f'{old}={new}')}" for old, new in renamed.items()
            )
            text = f"{pairs} are each in one table only, so the verdict says nothing of them."
            doubts.append(Doubt(text, "compare them as one column", {"rename": renamed}, flags))
        unseen = [one for one in plan.unseen if one.name not in (*renamed, *renamed.values())]
        if unseen and self._names_unseen:
            each = (f"{quoted(one.name)} ({one.reason.split(':')[0]})" for one in unseen)
            doubts.append(Doubt(f"Not compared: {listing(each, NAMED_COLUMNS)}."))
        return doubts

    @property
    def _names_unseen(self) -> bool:
        """Whether the answer could pass for one about columns that were not compared."""
        result = self.result
        is_calm = result.equivalent or not result.differs
        return bool(result.plan.unseen) and result.decided and is_calm

    def _tally(self) -> str:
        columns = self.result.column_findings
        return f"{sum(finding.differs for finding in columns):,} of {len(columns):,}"

    def _figures(self) -> list[tuple[str, str, str]]:
        result, test = self.result, self.result.test
        pairs = sum(finding.differs for finding in result.pair_findings)
        left_out = len(result.plan.columns) - len(result.plan.used) - len(result.plan.design.held)
        more = [f"and {count(pairs, 'pair')}"] * bool(pairs)
        more += [f"{left_out:,} more left out"] * (left_out > 0)
        reached = f"{test.n_extreme:,} of {count(test.n_resamples, 'shuffle')} differed as much"
        return [
            ("p-value", self._p(result.pvalue), reached),
            (
                "Columns that differ",
                self._tally(),
                "; ".join(more) or "allowing for chance among them all",
            ),
            *[("Size, from 0 to 1", size.estimate(result.effect), size.remark(result.effect))]
            * self._has_size,
        ]

    @property
    def _has_size(self) -> bool:
        """One that is clearly above 0."""
        return bool(self.result.effect and size.at_least(self.result.effect))

    def _cards(self) -> Cards:
        """What differs, with the pairs of one story together, and then the other columns."""
        cards = [self.card(theme.findings[0], theme) for theme in themes(self.result.findings)]
        return Cards(cards + [self.card(f) for f in self.result.column_findings if not f.differs])

    def _closest_tie(self, finding: Finding) -> Finding:
        """A column that only misfits looks the same alone, so it is drawn with another."""
        ties = {
            other: max(map(abs, other.pair.correlations))
            for other in self.result.findings
            if other.pair and finding.names[0] in other.names
        }
        return max(ties, key=lambda other: (other.differs, ties[other]), default=finding)

    def _which(self, cards: Cards) -> Section:
        rows = []
        for finding in self.ranking():
            card, gap = self.card(finding), formats.share(finding.distance)
            if finding.pair:
                gap = "r = {1} against {0}".format(
                    *formats.two_correlations(*finding.pair.correlations)
                )
            found, words = self.result.differences[finding.names[0]], self.say.finding(finding)
            amount = "" if finding.pair else differences.with_subject(found, means=False)
            rows.append((card.title, card.pvalue, amount, gap, words[0].upper() + words[1:]))
        ranking = Table(
            ("Column or pair", "Adjusted p", "Difference", "Gap", "What changed"),
            rows,
            [finding.differs for finding in self.ranking()],
            key="ranking",
            caption="The gap is the largest difference between the tables in the share of rows "
            "that are below some value, have one of some levels, or are missing. A pair has its "
            "rank correlations.",
        )
        return Section(
            "which",
            "Which columns",
            f"{self._tally()} differ. Each p allows for looking at all columns and pairs.",
            [self.forest(), cards, Fold("The whole ranking", [ranking], key="ranking")],
            f"{self._tally()} differ; 95% intervals, each for one column; p is adjusted for all",
        )

    def _rules(self) -> tuple[Cards, Cards]:
        """Those that add something, and those made of columns that have their own findings."""
        told = {finding.names[0] for finding in self.flagged if not finding.pair}
        new, echoes = list[Card](), list[Card]()
        for one in (one for one in self.result.found_regions if one.differs):
            words, aside = self.say.shares(one), self.say.remarks(one)
            card = Card(rule(one), words, self._p(one.pvalue), True, shares=one.shares, aside=aside)
            (echoes if told.issuperset(one.columns) else new).append(card)
        return Cards(new, key="rules"), Cards(echoes, key="echoes")

    def _where(self, rules: Cards, echoes: Cards) -> Section:
        blocks: list[Block] = [rules]
        if echoes.cards:
            blocks.append(Fold("Rules on the columns that differ", [echoes], key="echoes"))
        if surface := self.result.surface:
            title = "A map of the difference, and the most typical rows"
            both = Later(lambda: [self.map(surface), self._typical()])
            blocks.append(Fold(title, both, beside=True, key="map"))
        opening = "Since no difference was found, no kind of row is singled out."
        if rules.cards or echoes.cards:
            opening = (
                "Kinds of row that are commoner in one table. Each p allows for the whole search."
            )
        elif self.result.differs:
            opening = "No short rule marks out the rows that differ."
        return Section("where", "Where", opening, blocks, "p is adjusted for all rules")

    def _typical(self) -> Block:
        result, table, (a, b) = self.result, self.result.anonymous_rows, self.names
        if not result.differs:
            return Text(
                "Since no difference was found, no row is singled out as typical of its table."
            )
        if table is None or not (len(table) and result.effect and result.effect.size):
            return Text(
                "The difference is too slight for the model to call any row typical of its table."
            )
        shown, planned = table.iloc[:, :TYPICAL_COLUMNS], {c.name: c for c in result.plan.columns}
        units = [planned[name].unit for name in shown]
        heads, rows, headings = (
            ["Row", "Ratio", *(printable(name, 40) for name in shown)],
            list[list[str]](),
            dict[int, tuple[str, int]](),
        )
        for (name, row, ratio), *values in shown.itertuples(name=None):
            side = result.names.index(name)
            if (heading := (f"Most typical of {self.names[side]}", side)) not in headings.values():
                headings[len(rows)] = heading
            rows.append([str(row), _ratio(ratio), *map(formats.cell, values, units)])
        caption = (
            f"The rows whose values point most to their own table. The ratio says how many times "
            f"more common such rows are in {a} than in {b}, by a model that did not see the row."
        )
        if not is_numbered(result.plan.given.a.index):
            caption += " Rows are counted from 0 in each table."
        elif result.plan.tables.origin is not None:
            caption += " Rows are counted from 0, as in the preview and the weights."
        return Table(heads, rows, headings=headings, key="typical", caption=caption)

    def _how_much(self) -> Section:
        effect = self.result.effect
        first, *more = size.sentences(self.result)
        blocks: list[Block] = [Text(first, caption=" ".join(more), key="how-much")]
        if effect:
            least = effect.low if size.at_least(effect) else None
            blocks.append(
                Gauge(effect.size, size.estimate(effect), least, size.SIZES, caption=size.MEANING)
            )
        if not self._has_size:
            blocks = [Fold("The size of the whole difference", blocks, key="size")]
        title = "Summary table: every column on both sides, before and after weighting"
        summary = Fold(title, Later(self._summary), key="summary")
        return Section("how-much", "How much", "", [*blocks, summary])

    def _summary(self) -> list[Block]:
        balance, smds = self.result.balance, size.SMDS if self.result.effect else size.SMDS[:1]
        rows = [
            [
                ": ".join(printable(part) for part in (line.column, line.level) if pd.notna(part)),
                *(size.value(line, side) for side in "ab"),
                *(size.smd_text(getattr(line, key)) for key in smds),
            ]
            for line in balance.lines.itertuples()
        ]
        heads = ["Column", *size.headers(self.names)][: 3 + len(smds)]
        table = Table(heads, rows, key="balance", caption=size.table_key(balance, self.names))
        warnings = (Text(text, is_warning=True) for text in size.warnings(balance, self.names))
        return [table, *warnings]

    def _settings(self) -> Section:
        test, (low, high) = self.result.test, self.result.test.pvalue_interval()
        endless = (
            f"endless shuffles would put p between {low:.2g} and {high:.2g}, with 95% confidence"
        )
        rows = [
            ("Test", METHODS[test.method].title),
            ("Level", str(self.result.level)),
            ("Shuffles", f"{test.n_resamples:,} ({endless})"),
            ("Seed", str(test.seed)),
            ("Size", size.METHOD),
        ]
        opening = (
            "The rows were shuffled between the tables many times, to see how large a difference "
            "chance alone produces. p is the share of these arrangements, the real one among them, "
            "that differ at least as much as the real one."
        )
        caption = (
            "This file holds some of the tables' rows and values. Share it as you would the tables."
        )
        return Section("settings", "How to repeat it", opening, [Table((), rows, caption=caption)])


def plan_section(
    columns: Sequence[Column], names: Sequence[str] = (), opening: str = ""
) -> Section:
    rows = [
        (
            column.name,
            column.kind,
            *(formats.share(part) if part else "–" for part in column.missing[: len(names)]),
            "Compared" if column.used else f"Left out: {column.reason}",
        )
        for column in columns
    ]
    heads = "Column", "Kind", *(f"Missing in {name}" for name in names), "Use"
    return Section("plan", "What was compared", opening, [Table(heads, rows)])


def _ratio(value: float) -> str:
    if value >= MAX_RATIO:
        return f"{MAX_RATIO:g}+"
    return f"<{1 / MAX_RATIO:g}" if value < 1 / MAX_RATIO else formats.number(value)
