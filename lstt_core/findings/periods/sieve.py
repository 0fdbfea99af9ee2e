"""Each period against its reference, among series that are simulated from the fitted memory."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy import fft, special

from lstt_core.base.arrays import FloatArray
from lstt_core.base.work import Work
from lstt_core.findings.adjustment import StepDown
from lstt_core.findings.periods.sums import Sums
from lstt_core.findings.shifts import Measure
from lstt_core.numerics.memory import Means, Memory
from lstt_core.numerics.scaling import midranks
from lstt_core.tables.steps import Steps

# A column that never moves inside a period still has this much noise, in its standard deviations.
LEAST_NOISE = 1e-3
# A period's variance exceeds the usual one by up to about this share through chance.
CHANCE_SPREAD = 0.4
# Evidence of these kinds counts for less, which leaves more of the level to plain shifts.
EMPHASIS = {"extremes": 0.8, "relation": 0.8}
LIKELY_WALK = 0.5
# Steps and models of all the series in a batch. More would leave the processor's cache.
BATCH_CELLS = 400_000


class Layout:
    """What follows from the clock alone. `pairs` are the numbers of the compared periods."""

    def __init__(self, steps: Steps, pairs: Sequence[tuple[int, int]]) -> None:
        self.steps, (self.first, self.second) = steps, np.transpose(pairs)
        self.means = Means(steps.groupings)
        self.memory = Memory(self.means, steps.per_period, steps.cycle)
        self.contrasts = self.between(self.means.levels())  # (steps, pairs)
        self._log_variances = np.log(self.memory.variances(self.contrasts), dtype=np.float32)

    def between(self, by_period: FloatArray) -> FloatArray:
        return by_period[:, self.second] - by_period[:, self.first]

    def errors(self, series: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Of the contrasts, averaged over the models: (pairs, n). And the models' chances."""
        odds, log_variance = self.memory.fit(self.means.residuals(series))
        chances = np.exp(np.maximum(odds - odds.max(axis=1, keepdims=True), -30))
        chances /= chances.sum(axis=1, keepdims=True)
        own = np.einsum("nk,nk->n", chances, log_variance)
        return np.exp(((chances @ self._log_variances).T + own) / 2, dtype=float), chances


class Sieve(Work):
    """Its units are the simulated series.

    `levels` is (periods, measures) and `errors` (pairs, measures), in the columns' units. `scores`
    are the tested differences in their standard errors. What cannot be known is NaN, or scores 0.
    `largest` has the strongest evidence of the real series, and then of each simulated one.
    """

    def __init__(self, sums: Sums, layout: Layout, seed: int) -> None:
        super().__init__()
        self.layout, self.seed, self.means, self.memory = layout, seed, layout.means, layout.memory
        steps, by_rows = layout.steps, Means(layout.steps.groupings, sums.rows)
        weights = by_rows.levels()

        # The memory is that of steps of equal noise. Each comparison then gets its own steps' back.
        means, shares, spread = sums.by_period(steps.period)
        residuals = by_rows.residuals(means)
        rows, known = np.maximum(sums.rows, 1)[:, None], shares[steps.period]
        usable = self.means.seen[:, None] & (known > 0)
        shared = np.average(residuals**2 * known - sums.within / rows, 0, rows * usable)
        noise = (shared.clip(0) + sums.within / rows + LEAST_NOISE**2) / np.where(usable, known, 1)
        residuals = usable * residuals / np.sqrt(noise)
        errors, chances = layout.errors(residuals)
        # A period whose rows vary clearly more than usual is less sure. None is surer.
        noise *= (spread - CHANCE_SPREAD).clip(1)[steps.period]
        noise *= self.means.seen.sum() / usable.sum(axis=0)
        contrasts = layout.between(weights)
        errors *= np.sqrt((contrasts**2).T @ noise / (layout.contrasts**2).sum(axis=0)[:, None])
        errors = np.maximum(errors, LEAST_NOISE * np.linalg.norm(contrasts, axis=0)[:, None])

        levels = np.where(shares > 0, weights.T @ means, np.nan)
        # A period with one value throughout shows that, whatever its mix of weekdays.
        starts = np.unique(steps.period, return_index=True)[1][-len(levels) :]
        shown = np.where((spread > 1e-9) | (shares == 0), levels, means[starts])
        self.levels = (sums.centres + sums.scales * shown)[:, sums.shown]
        self.errors = (sums.scales * errors)[:, sums.shown]
        # Ranks stretch the places where a walk lingers, and so make it seem to return to them.
        # It is tested by its values, and not by its extremes or relations, which wander with it.
        self.wanders = wanders = (chances @ self.memory.is_walk)[sums.shown] > LIKELY_WALK
        tested = np.where(wanders, sums.shown, sums.tested)
        walks = {m.column for m in compress(sums.measures, wanders) if m.aspect == "mean"}
        self._emphasis = np.array([_emphasis(measure, walks) for measure in sums.measures])
        self.scores = np.nan_to_num(layout.between(levels.T).T / errors)[:, tested]
        self._amplitudes = np.sqrt(self.memory.spectra, dtype=np.float32)
        self._chances = chances[tested].cumsum(axis=1)
        self._surprises = self._whitened(residuals[:, tested], chances[tested])
        self._observed = np.abs(self.scores) * self._emphasis
        self._counts, self.largest = StepDown(self._observed.ravel()), [self._observed.max()]
        self._reached, self._squares = np.zeros(len(errors)), np.zeros(len(sums.measures))

    @property
    def done(self) -> int:
        return self._counts.done

    def step(self, total: int, units: int) -> None:
        cells = (self.memory.circle + len(self.memory.prior)) * len(self._chances)
        draws = range(self.done, total)[: min(units, BATCH_CELLS // cells + 1)]
        with self.pace.timing(len(draws)):
            series = self._simulated(draws)
            scores = self.layout.contrasts.T @ series / self.layout.errors(series)[0]
            scores = np.abs(scores).reshape(len(scores), len(draws), -1).swapaxes(0, 1)
            self._squares += (scores**2).mean(axis=1).sum(axis=0)
            scores *= self._emphasis
            self._reached += (scores.max(axis=2) >= self._observed.max(axis=1)).sum(axis=0)
            self.largest += scores.max(axis=(1, 2)).tolist()
            self._counts.add(scores.reshape(len(draws), -1))

    def pvalues(self) -> FloatArray:
        """(pairs, measures), adjusted for them all."""
        return self._counts.pvalues().reshape(self.scores.shape)

    def pair_pvalues(self) -> FloatArray:
        """Adjusted for the measures, and not for the other pairs."""
        return (1 + self._reached) / (1 + self.done)

    def widths(self) -> FloatArray:
        """How many times wider than its error says each measure's difference really scatters."""
        return np.sqrt(self._squares / self.done).clip(1)

    def _whitened(self, residuals: FloatArray, chances: FloatArray) -> FloatArray:
        """What each step's past did not foretell, as normal scores: (seen steps, measures)."""
        memory = self.memory
        waves = fft.rfft(residuals, memory.circle, axis=0) / np.sqrt(chances @ memory.spectra).T
        surprises = fft.irfft(waves, axis=0)[: len(residuals)][self.means.seen]
        return np.asarray(special.ndtri(midranks(surprises)), np.float32)

    def _simulated(self, draws: range) -> FloatArray:
        """(steps, draws × measures). Whole rows of surprises keep the measures correlated, and a
        model that is drawn by its chance carries the doubt about the memory."""
        memory, rows, models = self.memory, [], []
        for draw in draws:
            rng = np.random.default_rng([self.seed, draw])
            rows.append(rng.integers(len(self._surprises), size=memory.circle))
            models.append((self._chances[:, :-1] < rng.random((len(self._chances), 1))).sum(axis=1))
        waves = fft.rfft(self._surprises[np.transpose(rows)].reshape(memory.circle, -1), axis=0)
        waves *= self._amplitudes[np.ravel(models)].T
        return np.asarray(fft.irfft(waves, axis=0)[: len(self.means.seen)])


def _emphasis(measure: Measure, walks: set[str]) -> float:
    if measure.aspect not in EMPHASIS:
        return 1.0
    return EMPHASIS[measure.aspect] * walks.isdisjoint(measure.between or [measure.column])
