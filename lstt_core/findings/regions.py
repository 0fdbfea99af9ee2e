"""Where the tables differ: a few short rules, adjusted for the whole search that found them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray
from lstt_core.permutation.pvalue import pvalue
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import SECONDS_A_DAY, Variable
from lstt_core.stats.aggregated.conditions import Condition
from lstt_core.stats.aggregated.rules import RuleSearch

MAX_REGIONS = 3
# Of each length, so many of the observed split's best rules are considered.
CANDIDATES = 100
# A later rule may share this part of its rows, or of an earlier rule's, with that one.
MAX_OVERLAP = 0.5
# It must keep this part of its χ² once the earlier rules are allowed for.
OWN_PART = 0.4
# A condition stays if it adds this much χ², which the best of many often does by chance,
# and this part of the rule's.
ADDED, ADDED_PART = 9.0, 0.1

Rule = tuple[int, ...]  # positions in the search's conditions


@dataclass(frozen=True, eq=False)
class Clause:
    """The relations "missing", "present" and "rare" have no value. A level's is its code."""

    variable: Variable
    relation: str
    value: float = np.nan


@dataclass(frozen=True, eq=False)
class Region:
    """The rows that meet a rule. Under `within`, `shares` are those inside the strata."""

    clauses: tuple[Clause, ...]  # in the table's order
    shares: tuple[float, float]  # of A's rows, and of B's
    crude_shares: tuple[float, float]  # counted plainly
    pvalue: float
    differs: bool
    # Whether chance came near this rule, so that being chosen flatters its shares.
    flattered: bool
    rows: BoolArray = field(repr=False)  # one for each row used, A's first

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(clause.variable.name for clause in self.clauses))


class Regions:
    """`add` the strongest rule of each shuffle, then read the regions that were `found`."""

    def __init__(self, search: RuleSearch, samples: Samples, seed: int) -> None:
        self._search, self._samples = search, samples
        self._null = np.empty(0)
        self._labels = samples.design.splits(seed, [0]).labels()
        self._centred = self._labels.centred()[0, search.rows]
        self._variance = self._centred.var()

    def add(self, strongest: FloatArray) -> None:
        self._null = np.concatenate([self._null, strongest])

    def found(self, level: float, rejected: bool) -> tuple[Region, ...]:
        """The strongest rule, and further ones if they differ. None does unless `rejected`."""
        scores = self._candidates()
        ceiling = max(scores.values(), default=0.0)

        def p(rule: Rule) -> float:
            if rule not in scores:
                # The shuffles' maxima vouch for nothing above what the search itself found.
                scores[rule] = min(self._search.score(self._labels, rule), ceiling)
            return pvalue(self._null, scores[rule])

        def differs(rule: Rule) -> bool:
            return rejected and p(rule) <= level

        chosen: list[Rule] = []
        for rule in sorted(scores, key=lambda rule: -scores[rule]):
            if chosen and (len(chosen) == MAX_REGIONS or not differs(rule)):
                break
            if not self._is_new(rule, chosen):
                continue
            while (shorter := self._shorter(rule)) and differs(shorter) >= differs(rule):
                rule = shorter
            if self._is_new(rule, chosen):
                chosen.append(rule)
        if len(chosen) == MAX_REGIONS and not self._is_new(chosen[1], chosen[::2]):
            # Where two segments grow, the share of all other rows falls.
            del chosen[1]
        pvalues = {rule: p(rule) for rule in chosen}
        chosen.sort(key=lambda rule: -scores[rule])
        return tuple(self._region(rule, pvalues[rule], differs(rule)) for rule in chosen)

    def _candidates(self) -> dict[Rule, float]:
        search, scores = self._search, {}
        for best in search(self._labels, CANDIDATES):
            real = best.strength[0] > 0
            rules, own = best.rules[0, real], search.scores(best)[0, real]
            # Of the two sides of one cut, the smaller is the one to name.
            for place in np.lexsort((search.inside(rules).sum(axis=1), -own.round(6))):
                scores[tuple(sorted(rules[place].tolist()))] = float(own[place])
        return {rule: round(score, 11) for rule, score in scores.items()}

    def _inside(self, rule: Rule) -> FloatArray:
        return self._search.inside(np.array(rule)).astype(np.float64)

    def _explained(self, rules: Sequence[Rule]) -> float:
        """The χ² of predicting the labels from being in each of these rules."""
        members = np.array([self._inside(rule) for rule in rules])
        members -= members.mean(axis=1, keepdims=True)
        sums = members @ self._centred
        return float(sums @ np.linalg.lstsq(members @ members.T, sums, 1e-9)[0] / self._variance)

    def _is_new(self, rule: Rule, earlier: Sequence[Rule]) -> bool:
        """A rule that only mirrors an earlier one, such as its opposite, tells nothing new."""
        if not earlier:
            return True
        own = self._inside(rule)
        for other in map(self._inside, earlier):
            if own @ other > MAX_OVERLAP * min(own.sum(), other.sum()):
                return False
        added = self._explained([*earlier, rule]) - self._explained(earlier)
        return added >= OWN_PART * self._explained([rule])

    def _shorter(self, rule: Rule) -> Rule | None:
        """Without the condition that adds least, if that is next to nothing."""
        if len(rule) == 1:
            return None
        options = [rule[:place] + rule[place + 1 :] for place in range(len(rule))]
        best = max(options, key=lambda option: self._search.strength(self._labels, option))
        # The search's own scale, which allows for the design.
        whole, left = (self._search.strength(self._labels, one) ** 2 for one in (rule, best))
        return best if whole - left < max(min(ADDED, whole / 3), ADDED_PART * whole) else None

    def _region(self, rule: Rule, p: float, differs: bool) -> Region:
        samples, conditions = self._samples, [self._search.conditions[place] for place in rule]
        rows = np.all([condition.met(samples) for condition in conditions], axis=0)
        shares = crude = float(rows[: samples.m].mean()), float(rows[samples.m :].mean())
        if samples.design.subgroups or samples.design.cases is not None:
            weighted = np.split(2 * samples.design.weights * rows, [samples.m])
            shares = min(float(weighted[0].sum()), 1.0), min(float(weighted[1].sum()), 1.0)
            crude = crude if samples.design.subgroups else shares
        conditions.sort(key=lambda one: (one.column, one.relation == "<="))
        clauses = tuple(_clause(condition, samples) for condition in conditions)
        flattered = differs and p > 1 / (len(self._null) + 1)
        return Region(clauses, shares, crude, p, differs, flattered, rows)


def _clause(condition: Condition, samples: Samples) -> Clause:
    """From a condition on the array to one on its typed column."""
    variable = samples.variable(condition.column)
    inside = np.unique(variable.values[condition.met(samples)])
    if np.isnan(inside).all():
        return Clause(variable, "missing")
    if len(inside) == 1:
        return Clause(variable, "==", inside[0])
    if condition.relation == "==":
        return Clause(variable, "present" if variable.levels is None else "rare")
    scale = SECONDS_A_DAY if variable.is_date else 1
    return Clause(variable, condition.relation, condition.value * scale)
