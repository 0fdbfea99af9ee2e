"""The density ratio over the two most telling columns alone, as something to draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.design.free import Rows
from lstt_core.findings.search import Finding
from lstt_core.findings.size.crossfit import MAX_TRAINING_ROWS, MIN_ROWS
from lstt_core.findings.size.model import RatioFit, clipped_ratio, fit_best
from lstt_core.findings.size.training import Labelled, Warp
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import Variable

MAX_LEVELS = 6


@dataclass(frozen=True, eq=False)
class Surface:
    """A level lies at its position in its axis's `levels`. Call this on (rows, axes) points."""

    axes: tuple[Variable, ...]
    samples: Samples
    incomplete: int  # rows that have no place, because a number is missing
    _warp: Warp
    _fit: RatioFit

    def __call__(self, points: FloatArray) -> FloatArray:
        features = np.hstack(_features(self.axes, points))
        return clipped_ratio(self._fit.log_ratio(self._warp(features)[:, self._fit.basis.columns]))


def fit_surface(findings: Sequence[Finding], rows: Rows) -> Surface:
    return _fitted(_axes(findings), rows)


def surface_on(variables: Sequence[Variable], rows: Rows) -> Surface:
    """The map on one or two columns of the user's choice."""
    return _fitted(tuple(map(_axis, variables)), rows)


def _fitted(axes: tuple[Variable, ...], rows: Rows) -> Surface:
    placed = _complete(axes, rows)
    if min(len(placed.a), len(placed.b)) < MIN_ROWS:
        axes = axes[:1]
        placed = _complete(axes, rows)
    chosen = placed.at_most(MAX_TRAINING_ROWS)
    points = np.column_stack([axis.values for axis in axes])
    blocks = _features(axes, points[chosen.both])
    features = np.hstack(blocks)
    everything = np.arange(features.shape[1])
    alone = np.split(everything, [blocks[0].shape[1]]) if len(axes) > 1 else []
    warp = Warp(features)
    fit = fit_best(warp(features), Labelled(chosen), [*alone, everything])
    samples = Samples(points[placed.both], len(placed.a), tuple(axis.name for axis in axes))
    return Surface(axes, samples, len(rows) - len(placed), warp, fit)


def _axes(findings: Sequence[Finding]) -> tuple[Variable, ...]:
    """A pair that leads the ranking, or else the two leading columns."""
    if findings[0].pair is not None:
        return tuple(_axis(variable) for variable in findings[0].variables)
    leading = [finding for finding in findings if finding.pair is None][:2]
    return tuple(_axis(f.variables[0], f.aspects[:1] == ("missingness",)) for f in leading)


def _axis(variable: Variable, by_presence: bool = False) -> Variable:
    if variable.levels is not None:
        return variable.condensed(MAX_LEVELS)
    if by_presence or min(map(len, variable.known())) < MIN_ROWS:
        return variable.presence()
    return variable


def _complete(axes: tuple[Variable, ...], rows: Rows) -> Rows:
    known = ~np.any([np.isnan(axis.values) for axis in axes], axis=0)
    return rows.where(known)


def _features(axes: tuple[Variable, ...], points: FloatArray) -> list[FloatArray]:
    blocks = []
    for axis, column in zip(axes, points.T, strict=True):
        if axis.levels is None:
            blocks.append(column[:, None])
        else:
            nearest = np.clip(np.rint(column), 0, len(axis.levels) - 1).astype(np.intp)
            blocks.append(np.eye(len(axis.levels))[nearest])
    return blocks
