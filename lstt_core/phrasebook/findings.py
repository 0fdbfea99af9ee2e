"""Findings in words, always of B against A."""

import math
import re
from collections.abc import Sequence

import numpy as np

from lstt_core.base.notes import Note
from lstt_core.base.wording import count, printable, quoted
from lstt_core.base.wording import names as list_names
from lstt_core.design.free import Design
from lstt_core.findings.by_design import Parts
from lstt_core.findings.changes import Change, column_changes
from lstt_core.findings.copies import Copies
from lstt_core.findings.pairs import Pair
from lstt_core.findings.regions import Clause, Region
from lstt_core.findings.search import Finding
from lstt_core.findings.themes import Theme
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.formats import Names, two_amounts, two_shares, two_values
from lstt_core.samples.variables import SECONDS_A_DAY, Variable

NAMED_PARTNERS = 4
NAMED_MARKS = 3
# Each mark's verb before the first share, its word before the second, and its verb in a rule.
_MARKS = {
    "word": ("is in", "in ", "has"),
    "option": ("is ticked in", "in ", "includes"),
    "level": ("has", "", "is"),
}
# The levels that the plan gives to every spelling of no and yes.
YES_NO = (("no", "yes"), ("0", "1"))
# From this share of a table, copies make the tables look alike enough to raise p.
DOUBTFUL_SHARE = 0.05
# Any other level is quoted, so that it cannot be read as a part of the sentence.
_ONE_WORD = re.compile(r"(?!(missing|present|and|not)$)[\w.+-]+")


class Phrases:
    """All text is plain, and may hold a user's words: escape it where it is shown."""

    def __init__(self, names: Names, design: Design) -> None:
        self.names, self.design, (self.a, self.b) = names, design, names
        groups = design.subgroups
        self.by = (list_names(groups.by) or "the groups") if groups else ""

    def finding(self, finding: Finding) -> str:
        if finding.pair and finding.differs:
            return self._pair(finding.pair)
        variable, parts = finding.variables[0], finding.detail
        said = self.changes(finding.changes, variable, not finding.pair)
        if finding.kind == "vector" and finding.aspects[:1] not in ((), ("missingness",)):
            if isinstance(parts, Parts) and not parts.clear:
                return "the vectors differ, a little in many of their items"
            return f"the vectors differ, most clearly in {said}"
        if isinstance(parts, Parts) and variable.mark:
            others = parts.variables[1 : min(parts.clear, NAMED_MARKS)]
            more = (self._change(c, one, True) for one in others for c in column_changes(one))
            said = "; ".join([said, *more])
            return said if parts.clear else f"many {variable.mark}s differ a little; {said}"
        return said

    def changes(self, changes: Sequence[Change], variable: Variable, alone: bool = True) -> str:
        told, inside = bool(changes and changes[0].aspect), self.by * alone
        said = [
            "inside the range, " * change.is_inside + self._change(change, variable, told)
            for change in changes
        ]
        if not told:
            said.insert(0, f"no clear change within {inside}" if inside else "no clear change")
        elif inside and changes[0].measure != "one subgroup":
            said[0] = f"within {inside}, {said[0]}"
        if [change.measure for change in changes] == ["misfit"] and alone:
            said[0] += ", though its own values look alike"
        is_part = variable.part and told and not variable.mark and changes[0].measure != "missing"
        return f"{variable.part}: " * bool(is_part) + "; ".join(said)

    def _change(self, change: Change, variable: Variable, told: bool) -> str:
        """Each measure's phrase. `told` says whether the first change gave the direction."""
        a, b, figures, measure = self.a, self.b, change.figures, change.measure
        more, way = ("less", "more")[change.rises], _way(variable, change.rises)

        def shares() -> str:
            return _against(two_shares(*figures))

        def value(number: float) -> str:
            return two_values(variable, number, number)[0]

        match measure, list(change.about):
            case "missing", _ if max(figures) == 1:
                return f"missing throughout {self.names[change.rises]}"
            case "missing", _:
                return f"missing {more} often in {b} ({shares()})"
            case "always", [first, second]:
                return (
                    f"always {_level(variable, first)} in {a} and {_level(variable, second)} in {b}"
                )
            case "level", _ if variable.mark:
                verb, word, _ = _MARKS[variable.mark]
                return f"{variable.part} {verb} {self._mostly(change, word)}"
            case "leans", [step, sign]:
                end = (variable.ranked - 1) * (sign > 0)
                further = f" or {_level(variable, end)}" if abs(end - step) == 1 else ""
                further = f" to {_level(variable, end)}" if abs(end - step) > 1 else further
                toward = _level(
                    variable, step if 2 * abs(end - step) < variable.ranked - 1 else end
                )
                return (
                    f"leans toward {toward} in {b} ({_level(variable, step)}{further}: {shares()})"
                )
            case "beyond", [sign, bound]:
                side = _SIDES[sign > 0][0]
                return f"{side} {formats.number(bound, 10)} in {self._mostly(change)}"
            case "level", _ if variable.levels in YES_NO:
                return f"{more} common in {b} ({printable(variable.name)}: {shares()})"
            case "level", [code] if not min(figures):
                where = f"is new in {b}" if change.rises else f"occurs only in {a}"
                return f"{_level(variable, code)} {where} ({formats.share(max(figures))})"
            case "level", [code]:
                return f"{_level(variable, code)} is {more} common in {b} ({shares()})"
            case "new levels", codes:
                return (
                    f"new in {b}: {list_names(((variable.levels or ())[int(c)] for c in codes), 3)}"
                )
            case (("mean" | "median"), _):
                if variable.unit == "s":
                    unit, seconds = formats.time_unit(2 * (gap := abs(figures[1] - figures[0])))
                    way = f"{formats.number(gap / seconds, 2)} {unit} {way}"
                return f"{way} in {b} ({measure} {_against(two_values(variable, *figures))})"
            case "median, not mean", means:
                medians = _against(two_values(variable, *figures))
                return f"the median is {way} in {b} ({medians}), but {_mean(variable, *means)}"
            case "above", [cut, *means]:
                return (
                    f"{more} often above {value(cut)} in {b} ({shares()}), "
                    f"but {_mean(variable, *means)}"
                )
            case (("SD" | "typical deviation"), _):
                spreads = _against(two_amounts(variable, *figures))
                return f"{more} spread out in {b} ({measure} {spreads})"
            case "pile", [at]:
                return f"{more} often {value(at)} in {b} ({value(at)} in {shares()})"
            case "range", ends:
                return f"{self._range(variable, ends, change.rises)} ({shares()})"
            case "repeated", [at]:
                return f"{value(at)} is repeated in {self._mostly(change)}"
            case "end", [sign, at]:
                return (
                    f"is {value(at)} or {'more' if sign > 0 else 'less'} in {self._mostly(change)}"
                )
            case "reach", [sign, rows]:
                own = int(change.rises == (sign > 0))
                far, (side, to) = two_values(variable, *figures), _SIDES[sign > 0]
                return (
                    f"{count(int(rows), 'value')} of {self.names[own]} lie {side} the range of "
                    f"{self.names[1 - own]} ({to} to {far[own]}, against {far[1 - own]})"
                )
            case "misfit", _:
                return f"does not fit the rest of its row in {b} as it does in {a}"
            case (("mean step" | "median step" | "level steps"), _):
                return self._steps(change, variable)
        return self._inside(change, variable, told)

    def _range(self, variable: Variable, ends: Sequence[float], rises: bool) -> str:
        known = [end for end in ends if math.isfinite(end)] or [0.0]
        start, end = two_values(variable, known[0], known[-1])
        rows = f"{'more' if rises else 'fewer'} rows"
        if len(ends) == 1:
            return f"{rows} at {start} in {self.b}"
        # A heavier end may come from a shift as well, so that is not called a shape.
        if len(known) == 1:
            return (
                f"{rows} {f'up to {end}' if ends[0] < known[0] else f'from {end} up'} in {self.b}"
            )
        return f"another shape in {self.b}: {rows} from {start} to {end}"

    def _mostly(self, change: Change, word: str = "in ") -> str:
        shares, more = list(two_shares(*change.figures)), int(change.rises)
        if not min(change.figures):
            shares[1 - more] = "none"
        first, second = (f"{shares[side]} of {self.names[side]}" for side in (more, 1 - more))
        return f"{first}, and {word}{second}"

    def _steps(self, change: Change, variable: Variable) -> str:
        (down, up), (swaps, step, *rest), noun = change.figures, change.about, self.design.noun
        where = f"in {self.b} within {noun}s"
        moves = f"(up in {up:,} of {swaps:,} {noun}s, down in {down:,})"
        if change.measure == "level steps":
            way = "more" if step > 0 else "less"
            return f"{_level(variable, rest[0])} is {way} common {where} {moves}"
        way, amounts = _way(variable, step > 0), [abs(one) for one in (step, *rest)]
        amount, *mean = (two_amounts(variable, one, one)[0] for one in amounts)
        if not mean:
            return f"{way} {where}, by {amount} on average {moves}"
        return (
            f"mostly {way} {where}, by {amount} in the median of those that changed {moves}, but "
            f"{_way(variable, rest[0] > 0)} by {mean[0]} on average"
        )

    def _inside(self, change: Change, variable: Variable, told: bool) -> str:
        if variable.levels is None:
            figures = _against(two_values(variable, *change.figures))
            gap = f"{_way(variable, change.rises)} in {self.b} (mean {figures})"
        else:
            figures, more = _against(two_shares(*change.figures)), ("less", "more")[change.rises]
            gap = f"{_level(variable, change.about[0])} is {more} common in {self.b} ({figures})"
        if change.measure == "one subgroup":
            return f"in {quoted(self.design.account.subgroups[int(change.about[-1])])}, {gap}"
        return {
            "inside": gap,
            "all subgroups": f"over all of {self.by}, {figures}",
            "crude": f"with {self.by} ignored, {figures if told else gap}",
        }[change.measure]

    def _pair(self, pair: Pair) -> str:
        if pair.aspect == "relation":
            return f"their relation differs in {self.b}, but it is not clear which of them changed"
        terms = pair.first.variable, pair.second.variable
        levels = [f" = {_level(v, 1)}" if v.levels not in (None, *YES_NO) else "" for v in terms]
        levels = [f" ({v.part})" * bool(v.part) + own for v, own in zip(terms, levels, strict=True)]
        both = " with ".join(quoted(v.name) + level for v, level in zip(terms, levels, strict=True))
        a, b = formats.two_correlations(*pair.correlations)
        subject = f" of {both}" if any(levels) else ""
        return f"rank correlation{subject} changed: {a} in {self.a}, {b} in {self.b}"

    def theme(self, theme: Theme) -> str:
        lead, *others = theme.findings
        if not others:
            return self.finding(lead)
        if not lead.pair:
            return (
                "their own values look alike, but they do not fit the rest of their rows in "
                f"{self.b} as they do in {self.a}"
            )
        partners = [
            name for one in theme.findings for name in one.names if name not in theme.columns
        ]
        ties = np.abs([one.pair.correlations for one in theme.findings if one.pair])
        ways = {-1: "less closely tied", 1: "more closely tied"}
        way = ways.get(int(np.sign(np.diff(ties)).mean()), "tied differently")
        words = f"{way} to {list_names(partners, NAMED_PARTNERS)} in {self.b}"
        if any(variable.levels for variable in lead.variables):
            return words
        figures = _against(formats.two_correlations(*lead.pair.correlations))
        return f"{words} (rank correlation with {quoted(partners[0])}: {figures})"

    def shares(self, region: Region) -> str:
        """Such as "60% of B, 9% of A"."""
        return self._both(region.shares) + ", inside the groups" * _is_adjusted(region)

    def remarks(self, region: Region) -> str:
        crude = f"Ignoring the groups, it is {self._both(region.crude_shares)}. "
        flattered = "Chance came near this rule, so being chosen as the best flatters its shares."
        return (crude * _is_adjusted(region) + flattered * region.flattered).rstrip()

    def _both(self, shares: tuple[float, float]) -> str:
        a, b = two_shares(*shares)
        return f"{b} of {self.b}, {a} of {self.a}"

    def copies(self, copies: Copies) -> Note:
        are = "is an exact copy of a row" if copies.rows == 1 else "are exact copies of rows"
        text = (
            f"{count(copies.rows, 'row')} of {self.b} ({formats.share(copies.share)}) {are} of "
            f"{self.a} in the compared columns, which chance would not explain."
        )
        if copies.share < DOUBTFUL_SHARE:
            return Note(text)
        return Note(f"{text} Copies make tables look alike, so p may be too large.", "caution")


def rule(region: Region) -> str:
    said: dict[str, list[str]] = {}
    for clause in region.clauses:
        variable = clause.variable
        if variable.mark:
            subject = f"{printable(variable.name)} {_MARKS[variable.mark][2]}"
            said.setdefault(subject, []).append(variable.part)
        else:
            said.setdefault(f"{printable(variable.title, 100)} is", []).append(_predicate(clause))
    return " and ".join(
        f"{subject} {(' but ' if subject.endswith(' is') else ' and ').join(own)}"
        for subject, own in said.items()
    )


def _predicate(clause: Clause) -> str:
    variable, relation, value = clause.variable, clause.relation, clause.value
    if math.isnan(value):
        return "one of its rarer levels" if relation == "rare" else relation
    if variable.levels is not None and relation != "==":
        step = math.floor(value) + (relation == ">")
        return f"{_level(variable, step)} or {'above' if relation == '>' else 'below'}"
    if (bound := dict(variable.bounds).get(value)) is not None:
        side, text = _SIDES[value > bound][0], formats.number(bound, 10)
        if relation == "==" or (relation == "<=") == (value < bound):
            return f"{side} {text}"
        value = bound
        if relation == ">":
            return f"at least {text}"
    if variable.levels is not None:
        level = variable.levels[int(value)]
        return printable(level) if _ONE_WORD.fullmatch(level) else quoted(level)
    if variable.is_date:
        text = formats.date(value, bool(np.nansum(variable.values % SECONDS_A_DAY)))
        return {"==": text, "<=": f"{text} or earlier", ">": f"after {text}"}[relation]
    # A year has no separator.
    text = formats.number(value, 10).replace(",", "" if abs(value) < 10_000 else ",")
    if variable.unit == "s":
        text = formats.duration(value)
    return {"==": text, "<=": f"at most {text}", ">": f"above {text}"}[relation]


_SIDES = (("below", "down"), ("above", "up"))


def _way(variable: Variable, rises: bool) -> str:
    if variable.unit == "s":
        return ("shorter", "longer")[int(rises)]
    return (("lower", "higher"), ("earlier", "later"))[variable.is_date][int(rises)]


def _mean(variable: Variable, a: float, b: float) -> str:
    way = "the same" if a == b else _way(variable, b > a)
    return f"the mean is {way} ({_against(two_values(variable, a, b))})"


def _level(variable: Variable, code: float) -> str:
    if variable.mark:
        return variable.part
    return quoted((variable.levels or ())[int(code)])


def _against(texts: tuple[str, str]) -> str:
    return f"{texts[1]} against {texts[0]}"


def _is_adjusted(region: Region) -> bool:
    return two_shares(*region.shares) != two_shares(*region.crude_shares)
