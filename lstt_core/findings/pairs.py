"""Evidence that the rank correlation of two columns differs between the tables.

The statistic is the gap between the two within-table correlations, in standard errors. On pooled
ranks its shuffles are exact, but a shift or a run of missing cells can move it too. So the
observed value is capped by the same gap on each table's own ranks and complete pairs of cells,
which those cannot move. A cap only raises p.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.work import checkpoint
from lstt_core.base.workers import pieces
from lstt_core.design.bundles import Bundles, BundleSums, bundled
from lstt_core.design.free import Rows
from lstt_core.design.splits import Labels, Splits
from lstt_core.numerics.scaling import midranks
from lstt_core.samples.variables import Variable

MIN_ROWS = 10
MAX_ROWS = 200_000
# The most rows × pairs that one shuffle may cost, and the fewest rows that this may leave.
MAX_PRODUCTS = 2 * 10**8
FEWEST_SAMPLED_ROWS = 400
MAX_TERMS = 1000
# Few rows could show no change among more pairs than this many terms a row make.
TERMS_A_ROW = 10
MAX_LISTED = 1000
# A category takes part through its commonest levels.
MAX_LEVELS = 5
MIN_LEVEL_SHARE = 0.05
# Correlations closer than this on Fisher's scale are no finding, however well they are measured:
# 0 and 0.05, or 0.9 and 0.91.
LEAST_GAP = 0.05
# A pair that misfits is told by its correlations if they are this many standard errors apart.
CLEAR_GAP = 3.0
BLOCK_ROWS, BLOCK_PAIRS = 2048, 512
PILOT_NUMBERS, BUNDLED_NUMBERS = 2**23, 2**24
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Term:
    """A number, a date or one level of a category, and its column's position in the plan."""

    source: int
    variable: Variable


@dataclass(frozen=True, eq=False)
class Pair:
    first: Term
    second: Term
    correlations: tuple[float, float]
    # What is tested: their "correlation", or a "relation" that the correlation does not show.
    aspect: str = "correlation"


class PairEvidence:
    """All `count` pairs are shuffled. The strongest are `listed`, with `observed` evidence."""

    def __init__(self, variables: Sequence[Variable], rows: Rows, seed: int) -> None:
        self.seed = seed
        self.notes: list[str] = []
        fewest = min(len(rows.a), len(rows.b))
        enough, most = fewest >= MIN_ROWS, min(MAX_TERMS, TERMS_A_ROW * fewest)
        terms = self._fewer(_terms(variables) if enough else [], most)
        sources = np.array([term.source for term in terms], dtype=np.intp)
        self._first, self._second = np.nonzero(sources[:, None] < sources)
        self.count = len(self._first)
        self.listed: list[Pair] = []
        self.observed = np.empty(0)
        if self.count:
            self._prepare(terms, self._sample(rows))
        elif len(variables) > 1 and not enough:
            self.notes.append(f"Pairs of columns are compared from {MIN_ROWS} rows in each table.")

    def null(
        self, indices: range, labels: Labels | None = None
    ) -> tuple[FloatArray, FloatArray | None]:
        """The listed pairs' evidence, (shuffles, listed), and the most among the other pairs.

        `labels` are those of all rows in these shuffles, if they are at hand.
        """
        if not self.count:
            return np.empty((len(indices), 0)), None
        if labels is None or labels.stratum_rows.sum() != self._m + self._n or self._bundled:
            labels = self._design.splits(self.seed, indices).labels()
        gaps = self._gaps(labels)
        listed = _evidence(gaps[:, self._chosen])
        if self.count == len(self._chosen):
            return listed, None
        gaps[:, self._chosen] = 0.0
        return listed, _evidence(gaps.max(axis=1))

    def misfitting(self, one: int, other: int) -> Pair | None:
        """The pair to tell of two columns that no longer fit each other, if they form any."""
        if not self.count:
            return None
        theirs = np.array([term.source in (one, other) for term in self._terms])
        places = np.flatnonzero(theirs[self._first] & theirs[self._second])
        if not len(places):
            return None
        if self._observed_gaps[places].max() >= CLEAR_GAP:
            return self._pair(places[self._observed_gaps[places].argmax()])
        return replace(self._pair(places[np.abs(self._total[places]).argmax()]), aspect="relation")

    def _pair(self, place: int) -> Pair:
        i, j = self._first[place], self._second[place]
        a, b = self._correlations[:, i, j].tolist()
        return Pair(self._terms[i], self._terms[j], (a, b))

    def _fewer(self, terms: list[Term], most: int) -> list[Term]:
        if len(terms) <= most:
            return terms
        self.notes.append(
            f"Pairs were formed among the first {terms[most - 1].source + 1:,} columns only."
        )
        return terms[:most]

    def _sample(self, rows: Rows) -> Rows:
        most = affordable_rows(self.count)
        if len(rows) <= most:
            # In their own order, so that shuffle i is the joint test's shuffle i.
            return rows.sorted()
        self.notes.append(
            f"Pairs of columns were compared on {most:,} random rows, drawn from the seed."
        )
        return rows.at_most(most)

    def _prepare(self, terms: list[Term], rows: Rows) -> None:
        self._design, self._m, self._n = rows.design, len(rows.a), len(rows.b)
        both, pairs = rows.both, (self._first, self._second)
        values = np.stack([term.variable.values[both] for term in terms]).T
        self._scores = np.asfortranarray(self._design.residualise(_rank_scores(values)))
        self._total = (self._scores.T @ self._scores)[pairs]
        self._squares = (self._scores**2).sum(axis=0)
        variance = _variance(self._scores, np.ones(values.shape))[pairs]
        self._error = np.sqrt(variance * (1 / self._m + 1 / self._n))
        self._bundled: BundleSums | None = None
        bundles = bundled(self._design, self.seed)
        if bundles and self.count * len(bundles.rows_of) <= BUNDLED_NUMBERS:
            self._design, self._bundled = bundles, self._bundle_sums(bundles)
        self._moments: tuple[FloatArray, FloatArray] | None = None
        if pilots := self._design.pilots(self.seed):
            self._calibrate(pilots)
        pooled = self._gaps(self._design.splits(self.seed, [0]).labels())[0]
        self._correlations, own = _own_gaps(values, self._m, self._design.residualise)
        self._terms, self._observed_gaps = terms, np.minimum(pooled, self._standard(own[pairs]))
        self._chosen = np.argsort(-self._observed_gaps, kind="stable")[:MAX_LISTED]
        self.observed = _evidence(self._observed_gaps[self._chosen])
        self.listed = [self._pair(place) for place in self._chosen]

    def _calibrate(self, pilots: Splits) -> None:
        """The gaps' mean and spread under the design, from pilot shuffles."""
        moments = np.zeros((2, self.count))
        for some in pieces(range(len(pilots)), max(PILOT_NUMBERS // self.count, 1)):
            gaps = self._signed_gaps(
                replace(pilots, indices=pilots.indices[some.start : some.stop]).labels()
            )
            moments += gaps.sum(axis=0), (gaps**2).sum(axis=0)
        mean, square = moments / len(pilots)
        variance = square - mean**2
        self._moments = mean, np.sqrt(np.where(variance > _TINY, variance, np.inf))

    def _standard(self, gaps: FloatArray) -> FloatArray:
        """A gap that could not be measured is 0, and stays so."""
        if self._moments is None:
            return np.abs(gaps, out=gaps)
        return np.abs(gaps - self._moments[0]) / self._moments[1] * (gaps != 0)

    def _gaps(self, labels: Labels) -> FloatArray:
        return self._standard(self._signed_gaps(labels))

    def _bundle_sums(self, bundles: Bundles) -> BundleSums:
        """Of the scores, their squares, and the pairs' products."""
        terms, cut, sums = self._scores.shape[1], bundles.whole * bundles.size, []
        for units in (bundles.order[:cut].reshape(bundles.whole, -1), bundles.order[cut:, None]):
            for some in pieces(range(len(units)), max(PILOT_NUMBERS // (8 * terms**2), 1)):
                checkpoint()
                scores = self._scores[units[some]]  # (units, rows, terms)
                both = scores.mT @ scores
                products = both[:, self._first, self._second]
                sums.append(np.hstack([scores.sum(axis=1), both.diagonal(0, 1, 2), products]))
        return BundleSums(bundles, np.vstack(sums).T)

    def _in_a(self, labels: Labels) -> list[FloatArray]:
        """Over A's rows in each split: the sums of the scores, their squares and their products."""
        splits, terms = len(labels.bits), self._scores.shape[1]
        if self._bundled:
            in_a = self._bundled(labels) + labels.shares * self._bundled.totals
            return np.split(in_a, [terms, 2 * terms], axis=1)
        sums, squares = np.zeros((2, splits, terms))
        products = np.zeros((splits, self.count))
        for start in range(0, len(self._scores), BLOCK_ROWS):
            checkpoint()
            block = slice(start, start + BLOCK_ROWS)
            in_a, scores = labels.of(block), self._scores[block]
            sums += in_a @ scores
            squares += in_a @ scores**2
            # Multiply out whichever are fewer: each term's splits, or its partners.
            if splits * terms < self.count:
                for i, partners, pairs in self._fans():
                    products[:, pairs] += (in_a * scores[:, i]) @ scores[:, partners]
                continue
            for first in range(0, self.count, BLOCK_PAIRS):
                pairs = slice(first, first + BLOCK_PAIRS)
                both = scores.T[self._first[pairs]]
                both *= scores.T[self._second[pairs]]
                products[:, pairs] += in_a @ both.T
        return [sums, squares, products]

    def _signed_gaps(self, labels: Labels) -> FloatArray:
        """(splits, pairs): r in A − r in B, over its standard error under free shuffles."""
        sums, squares, products = self._in_a(labels)
        # The scores are centred, so B's sums are minus A's.
        m, n = labels.m, len(self._scores) - labels.m
        a, b = _Side(sums, squares, m), _Side(-sums, self._squares - squares, n)
        varying = a.varies & b.varies
        for i, partners, pairs in self._fans():
            own = products[:, pairs]
            gap = a.correlation(own, i, partners)
            gap -= b.correlation(self._total[pairs] - own, i, partners)
            products[:, pairs] = gap * (varying[:, partners] & varying[:, [i]])
        products /= self._error
        return products

    def _fans(self) -> Iterator[tuple[int, slice, slice]]:
        """Each term, the later terms that it pairs with, and those pairs' places in the list."""
        firsts, starts, sizes = np.unique(self._first, return_index=True, return_counts=True)
        for i, start, size in zip(firsts, starts, sizes, strict=True):
            yield int(i), slice(self._second[start], None), slice(start, start + size)


def affordable_rows(pairs: int) -> int:
    return int(np.clip(MAX_PRODUCTS // max(pairs, 1), FEWEST_SAMPLED_ROWS, MAX_ROWS))


class _Side:
    """One table's means and spreads in each split, (splits, terms)."""

    def __init__(self, sums: FloatArray, squares: FloatArray, rows: FloatArray) -> None:
        self.rows, self.mean = rows, sums / rows
        variance = squares / rows - self.mean**2
        self.varies = variance > _TINY
        self.inverse = 1 / np.sqrt(np.maximum(variance, _TINY))

    def correlation(self, products: FloatArray, i: int, partners: slice) -> FloatArray:
        covariance = products / self.rows - self.mean[:, [i]] * self.mean[:, partners]
        return covariance * self.inverse[:, [i]] * self.inverse[:, partners]


def _terms(variables: Sequence[Variable]) -> list[Term]:
    return [
        Term(source, part)
        for source, variable in enumerate(variables)
        for part in (
            [variable]
            if variable.levels is None
            else [variable.indicator(int(level)) for level in _common_levels(variable)]
        )
    ]


def _common_levels(variable: Variable) -> IntArray:
    counts = variable.counts().sum(axis=0)
    if len(counts) <= 2:
        return np.arange(1, len(counts))
    commonest = np.argsort(-counts, kind="stable")[:MAX_LEVELS]
    return commonest[counts[commonest] >= MIN_LEVEL_SHARE * counts.sum()]


def _rank_scores(values: FloatArray) -> FloatArray:
    """Each column's midranks with mean 0 and variance 1. A missing cell gets 0."""
    scores = np.zeros(values.shape)
    for j, column in enumerate(values.T):
        known = ~np.isnan(column)
        if known.any() and np.ptp(column[known]) > 0:
            ranks = midranks(column[known, None])[:, 0] - 0.5
            scores[known, j] = ranks / ranks.std()
    return scores


def _correlation(scores: FloatArray, known: FloatArray) -> tuple[FloatArray, FloatArray]:
    """(terms, terms): r over the rows where both cells are known, or NaN, and how many are."""
    rows = known.T @ known
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = scores.T @ known / rows
        variance = (scores**2).T @ known / rows - mean**2
        spread = np.sqrt(np.where(variance > _TINY, variance, np.nan))
        correlation = (scores.T @ scores / rows - mean * mean.T) / (spread * spread.T)
    return np.clip(correlation, -1, 1), rows


def _variance(scores: FloatArray, known: FloatArray) -> FloatArray:
    """Rows × the variance of r: the mean square of its influence, xy − r(x² + y²)/2."""
    correlation, rows = _correlation(scores, known)
    r, rows = np.nan_to_num(correlation), np.maximum(rows, 1)
    squares = scores**2
    power = np.maximum(squares.T @ known / rows, _TINY)  # the mean of x², for each partner
    x2y2 = squares.T @ squares / rows / (power * power.T)
    x3y = (squares * scores).T @ scores / rows / np.sqrt(power**3 * power.T)
    x4 = (squares**2).T @ known / rows / power**2
    variance = x2y2 - r * (x3y + x3y.T) + r**2 / 4 * (x4 + x4.T + 2 * x2y2)
    # Rare levels that never meet would otherwise seem to be measured exactly.
    return np.maximum(variance, np.maximum((1 - r**2) ** 2, _TINY))


def _own_gaps(
    values: FloatArray, m: int, inside: Callable[[FloatArray], FloatArray]
) -> tuple[FloatArray, FloatArray]:
    """Each table's rank correlations, (2, terms, terms), and their gap in standard errors."""
    known = 1.0 - np.isnan(values)
    scores = inside(np.concatenate([_rank_scores(values[:m]), _rank_scores(values[m:])])) * known
    (a, rows_a), (b, rows_b) = (
        _correlation(scores[side], known[side]) for side in (slice(m), slice(m, None))
    )
    sizes = 1 / np.maximum(rows_a - 1, 1) + 1 / np.maximum(rows_b - 1, 1)
    gaps = (a - b) / np.sqrt(_variance(scores, known) * sizes)
    # tanh of the gap on Fisher's scale is (a − b)/(1 − ab).
    apart = np.abs(a - b) > np.tanh(LEAST_GAP) * (1 - a * b) + _TINY
    usable = apart & (np.minimum(rows_a, rows_b) >= MIN_ROWS)
    return np.stack([a, b]), np.where(usable, gaps, 0.0)


def _evidence(gaps: FloatArray) -> FloatArray:
    """−log of the two-sided normal p."""
    return -special.log_ndtr(-gaps) - np.log(2)
