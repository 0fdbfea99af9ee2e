"""How long a series remembers: a family of spectra, and how well each one fits.

A series is seen through its residuals from group means, such as those of its months and weekdays.
Taking those out hides memory, and so do gaps. Each model is therefore held against the periodogram
that it would leave after the same treatment (the debiased Whittle likelihood).
"""

from collections.abc import Sequence

import numpy as np
from scipy import fft, sparse

from lstt_core.base.arrays import FloatArray, IntArray

# A model is a part that fades, with one pole or a smooth two, plus white noise.
# Each row has the poles, the noise's share of the variance, and the shape's prior weight.
SHAPES = np.array(
    [
        (1, 0.0, 8),
        (1, 0.2, 2),
        (1, 0.45, 3),
        (1, 0.7, 2),
        (1, 0.9, 1),
        (2, 0.002, 1),
        (2, 0.03, 1),
        (2, 0.2, 1),
    ]
)
# Fading times, in steps, grow from the shortest by this factor.
SHORTEST, GROWTH = 0.5, 1.4
# Beyond this time, slower models are ever less likely.
USUAL = 3
# The whole may also echo itself one cycle later, by one of these coefficients.
ECHOES = np.array([0.0, 0.3, 0.5, 0.65, 0.77, 0.86, 0.93])
# The prior weights of no fading part, and of no echo.
NO_FADING, NO_ECHO = 0.25, 0.6
# The last models are random walks, with this much white noise beside the variance of a step.
WALK_NOISES = np.array([[0.0], [0.2], [0.5]])
# Overlooking a walk does the more harm, the longer the series is beside the stretches that lose
# their means. The weight of each grows with that, between these bounds.
WALK_WEIGHTS = 0.004, 1.5
BANDS_PER_OCTAVE = 3
# A band's expected power is the mean over at most this many of its frequencies.
PROBES = 6


class Means:
    """Least squares on several groupings of the steps. A step whose code is −1 is a gap."""

    def __init__(self, groupings: Sequence[IntArray], weights: FloatArray | None = None) -> None:
        self.seen, self.groups = groupings[0] >= 0, int(groupings[0].max()) + 1
        steps = np.flatnonzero(self.seen)
        parts = [
            sparse.csr_matrix(
                (np.ones(len(steps)), (steps, codes[steps])), (len(codes), codes.max() + 1)
            )
            for codes in groupings
        ]
        self.members = sparse.hstack(parts, format="csr")  # (steps, groups)
        self._weighted = self.members if weights is None else sparse.diags(weights) @ self.members
        crossed = (self._weighted.T @ self.members).toarray()
        self._inverse: FloatArray = np.linalg.pinv(crossed, 1e-10, hermitian=True)
        self.freedom = len(steps) - round(float((self._inverse * crossed).sum()))

    def residuals(self, series: FloatArray) -> FloatArray:
        """(steps, n), with 0 in the gaps."""
        fitted = self.members @ (self._inverse @ (self._weighted.T @ series))
        return np.asarray(series * self.seen[:, None] - fitted)

    def levels(self) -> FloatArray:
        """(steps, groups): the weights that give each mean of the first grouping, as it would be
        with the usual mix of the others."""
        totals = np.asarray(self._weighted.sum(axis=0)).ravel()
        mix = np.tile(totals[:, None] / totals[: self.groups].sum(), self.groups)
        mix[: self.groups] = np.eye(self.groups)
        return np.asarray(self._weighted @ (self._inverse @ mix))


class Memory:
    """The models for series that lose these `means`. Model 0 is white noise.

    `longest` is the longest fading time, and `cycle` the lag of an echo, or 0. Both are in steps.
    """

    def __init__(self, means: Means, longest: float, cycle: int = 0) -> None:
        steps = len(means.seen)
        # On a circle of twice the length, the series' two ends are no neighbours.
        self.circle = 2 * fft.next_fast_len(steps, real=True)
        self.spectra, self.prior = _family(fft.rfftfreq(self.circle), longest, cycle)
        # For each model, the same one without its echo.
        self.unechoed = np.arange(len(self.prior)) % (len(self.prior) // len(ECHOES) ** (cycle > 0))
        self.is_walk = self.unechoed > self.unechoed.max() - len(WALK_NOISES)
        band = _bands(steps, cycle)
        self._bands = sparse.csr_matrix((np.ones(len(band)), (band, np.arange(len(band)))))
        self._sizes = np.bincount(band).astype(float)
        expected = np.empty((len(self._sizes), len(self.prior)))
        for index in range(len(expected)):
            own = np.flatnonzero(band == index) + 1
            probes = own[:: -(-len(own) // PROBES)]
            angles = 2 * np.pi * np.outer(np.arange(steps), probes) / steps
            waves = means.residuals(np.hstack([np.cos(angles), np.sin(angles)]))
            expected[index] = self._power(waves).sum(axis=1) @ self.spectra.T / len(probes)
        # The means leave nothing at some frequencies, such as a rhythm's own.
        self._sizes[expected[:, 0] < 1e-6 * steps] = 0
        expected = np.maximum(expected, 1e-12)
        self._count = self._sizes.sum() or 1.0
        precision = (self._sizes > 0)[:, None] / expected / self._count
        log_volume = self._sizes @ np.log(expected) / self._count
        # Gaps and means leave fewer independent values than there are frequencies.
        self._evidence = float(min(means.freedom / 2, self._count))
        # Single precision makes the fit of every model to every simulated series thrice as quick.
        self._precision = precision.astype(np.float32)
        self._base = (np.log(self.prior) - self._evidence * log_volume).astype(np.float32)

    def fit(self, residuals: FloatArray) -> tuple[FloatArray, FloatArray]:
        """For each series and model: the log of its posterior odds against model 0, and the log
        of the variance that it gives the series. Both are (n, models), from (steps, n)."""
        power = self._bands @ np.abs(fft.rfft(residuals, axis=0)[1:]) ** 2
        log_variance = np.log(power.T.astype(np.float32) @ self._precision + 1e-20)
        odds = self._base - self._evidence * log_variance
        return odds - odds[:, :1], log_variance

    def variances(self, weights: FloatArray) -> FloatArray:
        """Of weighted sums of a series with variance 1: (models, sums), from (steps, sums)."""
        return self.spectra @ self._power(weights)

    def reaches(self) -> FloatArray:
        """Each model's mean lag, Σ|k|γₖ / Σγₖ. A block of b steps misses reach/b of a variance."""
        covariance = fft.irfft(self.spectra, axis=1)[:, 1 : self.circle // 2]
        lags = np.arange(1, self.circle // 2)
        return np.maximum(2 * covariance @ lags / (1 + 2 * covariance.sum(axis=1)), 0)

    def _power(self, weights: FloatArray) -> FloatArray:
        power = 2 * np.abs(fft.rfft(weights, self.circle, axis=0)) ** 2 / self.circle
        power[[0, -1]] /= 2
        return np.asarray(power)


def _family(frequencies: FloatArray, longest: float, cycle: int) -> tuple[FloatArray, FloatArray]:
    """The spectra (models, frequencies), each of variance 1, and their prior weights."""

    def pole(coefficient: FloatArray, lag: int) -> FloatArray:
        wave = np.cos(2 * np.pi * lag * frequencies)
        return 1 / (1 + coefficient[:, None] ** 2 - 2 * coefficient[:, None] * wave)

    def unit(spectra: FloatArray) -> FloatArray:
        return spectra / ((spectra[:, 1:] + spectra[:, :-1]) / 2).mean(axis=1, keepdims=True)

    times = SHORTEST * GROWTH ** np.arange(np.log(max(longest / SHORTEST, 2)) / np.log(GROWTH))
    fading = [
        noise + (1 - noise) * unit(pole(np.exp(-poles / times), 1) ** poles)
        for poles, noise, _ in SHAPES
    ]
    walk = 1 / (2 - 2 * np.cos(2 * np.pi * frequencies.clip(frequencies[1])))
    # On a circle a walk must return to its start. Its level and slowest wave make up for that.
    walk[:2] *= 8, 2
    spectra = np.vstack([np.ones(len(frequencies)), *fading, unit(walk + WALK_NOISES)])
    weights = np.outer(SHAPES[:, 2], 1 / (1 + times / USUAL)).ravel()
    walk_weight = np.clip(WALK_WEIGHTS[0] * (len(frequencies) / longest - 1) ** 2.5, *WALK_WEIGHTS)
    prior = np.r_[
        NO_FADING, (1 - NO_FADING) * weights / weights.sum(), [walk_weight] * len(WALK_NOISES)
    ]
    if not cycle:
        return spectra, prior
    echoes = np.append(NO_ECHO, np.full(len(ECHOES) - 1, (1 - NO_ECHO) / (len(ECHOES) - 1)))
    echoing = (pole(ECHOES, cycle)[:, None] * spectra).reshape(-1, len(frequencies))
    return unit(echoing), np.outer(echoes, prior).ravel()


def _bands(steps: int, cycle: int) -> IntArray:
    """For the frequencies 1, 2, …, groups over which every model's spectrum is nearly flat."""
    frequency = np.arange(1, steps // 2 + 1)
    band = np.floor(BANDS_PER_OCTAVE * np.log2(frequency))
    if cycle:
        from_peak = np.abs((frequency * cycle / steps + 0.5) % 1 - 0.5) * steps / cycle
        band = 100 * band + np.ceil(np.log2(1 + 2 * from_peak.round(6)))
    return np.unique(band, return_inverse=True)[1]
