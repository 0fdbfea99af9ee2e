"""The search for rules of up to three conditions whose rows lean to one sample.

It sees the labels, so it is repeated in every shuffle. All its sums are exact in single precision,
so neither the batch nor the machine can change which rule wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.work import checkpoint
from lstt_core.base.workers import pieces
from lstt_core.design.bundles import Bundles
from lstt_core.design.counted import CountedLabels
from lstt_core.design.splits import Labels
from lstt_core.samples.samples import Samples
from lstt_core.stats.aggregated.conditions import conditions_of

Single = NDArray[np.float32]

# So many of the best rules of each length are extended by every condition.
BEAM = 12
# Up to so many conditions, all their pairs are tried.
PAIRED_CONDITIONS = 150
MIN_RULE_ROWS = 8
# Of large tables, the search takes so many rows that the smaller table has about this many.
SMALLER_ROWS = 5000
MAX_ROWS = 50_000
# The most rows × conditions, where the tables have more rows than FEWEST_ROWS.
MAX_CELLS, FEWEST_ROWS = 4_000_000, 4000
# Centred labels are rounded to multiples of 1/GRID, so that CHUNK_ROWS of them add up exactly.
GRID, CHUNK_ROWS = 2**11, 2**12
CHUNK_NUMBERS = 2**20


@dataclass(frozen=True, eq=False)
class Best:
    """The best rules of one length in each split, strongest first."""

    rules: IntArray  # (splits, rules, length): positions in `conditions`
    strength: FloatArray  # (splits, rules): a normal score, and 0 where there is no rule


class RuleSearch:
    def __init__(self, samples: Samples, seed: int) -> None:
        self.rows = _searched_rows(samples, seed, MAX_ROWS)
        self.conditions, met = conditions_of(samples, self.rows)
        if met.size > MAX_CELLS and len(self.rows) > FEWEST_ROWS:
            self.rows = _searched_rows(samples, seed, max(MAX_CELLS // len(met), FEWEST_ROWS))
            self.conditions, met = conditions_of(samples, self.rows)
        self.count = len(met)
        # The rows come in layers, in each of which every bundle has one.
        bundles = samples.design if isinstance(samples.design, Bundles) else None
        self._units = bundles.whole if bundles else len(self.rows)
        self.notes: list[str] = []
        if self.count and len(self.rows) < len(samples.pooled):
            self.notes.append(
                f"Rules were sought and tested on {len(self.rows):,} random rows, drawn from the "
                "seed."
            )
        self._skew = samples.design.label_skew
        self._bits, self._met = met, met.astype(np.float32)
        # (conditions, conditions): the rows that meet both.
        self._both = (self._met @ self._met.T).astype(np.float64)
        self._single = self._both.diagonal()
        # A pair that one of its conditions describes alone is no new rule.
        new = self._both < np.minimum(self._single, self._single[:, None])
        self._pairs = np.argwhere(np.triu(new & (self._both >= MIN_RULE_ROWS)))
        # How many times a pair's variance under the design is that under free shuffles.
        self._inflation = np.ones((self.count, self.count))
        if self.count and (pilots := samples.design.pilots(seed)):
            self._calibrate(pilots.labels())

    def __call__(self, labels: Labels, kept: int = BEAM) -> list[Best]:
        """For each length, if there are conditions."""
        if not self.count:
            return []
        centred = self._centred(labels)
        singles = np.arange(self.count)[:, None]
        one = _best(singles, self._strengths(centred, singles), kept)
        if self.count <= PAIRED_CONDITIONS:
            two = _best(self._pairs, self._strengths(centred, self._pairs), kept)
        else:
            two = self._extended(centred, one, kept)
        return [one, two, self._extended(centred, two, kept)]

    def evidence(self, found: list[Best]) -> FloatArray:
        """(splits, 2): about log mean 1/p among rules of two conditions, and three."""
        return np.column_stack([special.logsumexp(self.scores(best), axis=1) for best in found[1:]])

    def strongest(self, found: list[Best]) -> FloatArray:
        """(splits,): the most that any rule scores."""
        if not found:
            return np.empty(0)
        return np.max([self.scores(best)[:, 0] for best in found], axis=0)

    def scores(self, best: Best) -> FloatArray:
        """Each rule's log(1/p), less the log of the number of rules as long as it."""
        return np.asarray(_evidence(best.strength) - self.handicaps[best.rules.shape[2] - 1])

    def strength(self, labels: Labels, rule: tuple[int, ...]) -> float:
        """That of any one rule in the first split, whether or not the search came upon it."""
        return float(self._strengths(self._centred(labels), np.array([rule]))[0, 0])

    def score(self, labels: Labels, rule: tuple[int, ...]) -> float:
        strength = np.array(self.strength(labels, rule))
        return float(_evidence(strength) - self.handicaps[len(rule) - 1])

    @property
    def handicaps(self) -> FloatArray:
        pairs = max(len(self._pairs), 1)
        # Many triples hold too few rows, or nearly the same ones.
        return np.log([self.count, pairs, max(pairs * self.count / 10, pairs)])

    def _centred(self, labels: Labels) -> "_Centred":
        if isinstance(labels, CountedLabels):
            excess = labels.excess.astype(np.float32)[:, labels.kind[self.rows]]
            spread = np.full((len(excess), 1), np.sqrt(labels.squares / len(self.rows)))
            return _Centred(np.ascontiguousarray(excess), 0 * spread, spread)
        values = np.ascontiguousarray(labels.at(self.rows), dtype=np.float32) * GRID
        shares = np.rint(labels.shares * GRID).astype(np.float32)
        values -= shares if labels.stratum is None else shares[:, labels.stratum[self.rows]]
        mean = values.mean(axis=1, keepdims=True, dtype=np.float64)
        squares = np.einsum("sr,sr->s", values, values, dtype=np.float64)[:, None]
        variance = squares / len(self.rows) - mean**2
        return _Centred(values, mean, np.sqrt(np.where(variance > 1e-6, variance, np.inf)))

    def _strengths(self, centred: "_Centred", rules: IntArray) -> FloatArray:
        """(splits, rules), for rules that all splits share."""
        strengths = np.empty((len(centred.values), len(rules)))
        for own, sums, counts in self._sums(centred, rules):
            strengths[:, own] = self._strength(sums, counts, self._inflation_of(rules[own]))
        return strengths

    def _sums(
        self, centred: "_Centred", rules: IntArray
    ) -> Iterator[tuple[slice, FloatArray, FloatArray]]:
        """Piece by piece, the standardised labels' sum over each rule's rows, and their count."""
        for some in pieces(range(len(rules)), max(CHUNK_NUMBERS // len(self.rows), 128)):
            own = slice(some.start, some.stop)
            inside = self._inside(rules[own]).view(np.uint8).reshape(len(some), -1, self._units)
            inside = inside.sum(axis=1, dtype=np.uint8).astype(np.float32)
            counts = inside.sum(axis=1, dtype=np.float64)
            sums = _products(centred.values[:, : self._units], inside)
            yield own, (sums - centred.mean * counts) / centred.spread, counts

    def inside(self, rules: IntArray) -> Single:
        """(…, rows), for rules of shape (…, length)."""
        return self._inside(rules).astype(np.float32)

    def _inside(self, rules: IntArray) -> BoolArray:
        inside = self._bits[rules[..., 0]]
        for position in range(1, rules.shape[-1]):
            inside &= self._bits[rules[..., position]]
        return inside

    def _extended(self, centred: "_Centred", shorter: Best, kept: int) -> Best:
        stems, usable = shorter.rules[:, :BEAM], shorter.strength[:, :BEAM] > 0
        splits, beam, length = stems.shape
        distinct, which = np.unique(stems.reshape(-1, length), axis=0, return_inverse=True)
        counts = np.vstack(
            [
                self.inside(distinct[some.start : some.stop]) @ self._met.T
                for some in pieces(range(len(distinct)), 128)
            ]
        )[which.reshape(splits, beam)].astype(np.float64)
        sums = np.empty(counts.shape)  # (splits, beam, conditions)
        for some in pieces(range(splits), max(CHUNK_NUMBERS // (beam * len(self.rows)), 8)):
            own = slice(some.start, some.stop)
            inside = self.inside(stems[own])
            inside *= centred.values[own, None]
            sums[own] = _products(inside.reshape(len(some) * beam, -1), self._met).reshape(
                len(some), beam, -1
            )
        sums = (sums - centred.mean[:, None] * counts) / centred.spread[:, None]
        inflation = np.maximum(
            self._inflation[stems].max(axis=2), self._inflation_of(stems)[..., None]
        )
        strength = self._strength(sums, counts, inflation)
        # Each condition must narrow the rule, which otherwise repeats a shorter one.
        strength *= usable[..., None] & (counts < self._both[stems[..., :1], stems[..., -1:]])
        strength *= counts < (self._both[stems].min(axis=2) if length > 1 else self._single)
        best = _best(np.arange(beam * self.count)[:, None], strength.reshape(splits, -1), kept)
        stem, added = np.divmod(best.rules, self.count)
        return Best(np.dstack([np.take_along_axis(stems, stem, axis=1), added]), best.strength)

    def _strength(self, sums: FloatArray, counts: FloatArray, inflation: FloatArray) -> FloatArray:
        rows = len(self.rows)
        variance = counts * (rows - counts) / (rows - 1)
        usable = (np.minimum(counts, rows - counts) >= MIN_RULE_ROWS) & (inflation > 1e-6)
        spread = np.sqrt(np.where(usable, variance * inflation, np.inf))
        z = sums / spread
        if self._skew:
            # Unequal samples make one tail long. This is Bernstein's bound on it.
            z /= np.sqrt(1 + np.maximum(z * (self._skew * (1 - 2 * counts / rows) / spread / 3), 0))
        return np.abs(z, out=z)

    def _inflation_of(self, rules: IntArray) -> FloatArray:
        """Three conditions take the largest among their pairs. An error here costs only power."""
        return np.asarray(self._inflation[rules, np.roll(rules, 1, axis=-1)].max(axis=-1))

    def _calibrate(self, pilots: Labels) -> None:
        centred, rows = self._centred(pilots), len(self.rows)
        listed = np.repeat(np.arange(self.count)[:, None], 2, axis=1)
        if self.count <= PAIRED_CONDITIONS:
            listed = np.vstack([listed, self._pairs])
        measured = np.concatenate(
            [
                (sums**2).mean(axis=0) / (counts * (rows - counts) / (rows - 1))
                for _, sums, counts in self._sums(centred, listed)
            ]
        )
        single = measured[: self.count]
        self._inflation = np.maximum(single, single[:, None])
        first, second = listed.T
        self._inflation[first, second] = self._inflation[second, first] = measured


@dataclass(frozen=True, eq=False)
class _Centred:
    values: Single  # (splits, rows): whole numbers
    mean: FloatArray  # (splits, 1)
    spread: FloatArray


def _products(first: Single, second: Single) -> FloatArray:
    """first·secondᵀ, exactly."""
    total = np.zeros((len(first), len(second)))
    for start in range(0, first.shape[1], CHUNK_ROWS):
        checkpoint()
        rows = slice(start, start + CHUNK_ROWS)
        total += first[:, rows] @ second[:, rows].T
    return total


def _best(rules: IntArray, strengths: FloatArray, kept: int) -> Best:
    if not len(rules):
        return _best(np.zeros((1, rules.shape[1]), np.intp), np.zeros((len(strengths), 1)), kept)
    kept = min(kept, len(rules))
    # Strengths are often tied. Their bits sort as they do, so the last ones can break the ties.
    keys = strengths.astype(np.float32).view(np.int32).astype(np.int64) << 32
    keys -= np.arange(len(rules))
    keys.partition(len(rules) - kept, axis=1)
    top = -np.sort(keys[:, -kept:], axis=1)[:, ::-1] & 0xFFFFFFFF
    return Best(rules[top], np.take_along_axis(strengths, top, axis=1))


def _evidence(strength: FloatArray) -> FloatArray:
    return np.asarray(-np.log(2) - special.log_ndtr(-strength))


def _searched_rows(samples: Samples, seed: int, most: int) -> IntArray:
    wanted = SMALLER_ROWS * len(samples.pooled) // min(samples.m, samples.n)
    if isinstance(samples.design, Bundles):
        return samples.design.layers(min(wanted, most)).ravel()
    return samples.design.some_rows(seed, min(wanted, most))
