"""A series that is too slow for blocks, tested against a random walk.

A walk's steps go up as readily as down, so their signs may be flipped. A trend's do not.
"""

from dataclasses import replace

import numpy as np

from lstt_core.base.arrays import IntArray
from lstt_core.findings.adjustment import StepDown
from lstt_core.findings.changes import Change, column_changes
from lstt_core.findings.search import Finding
from lstt_core.numerics.seeds import split_keys
from lstt_core.permutation.result import RunResult
from lstt_core.samples.samples import Samples

BLOCKS = 12


def against_a_walk(
    samples: Samples, order: IntArray, test: RunResult, findings: list[Finding], level: float
) -> tuple[RunResult, tuple[Finding, ...]]:
    """The test and its columns' findings with the walk's p. `order` puts the rows in time."""
    # Only the middle thirds, whose means are nearly as far apart as the blocks' own.
    thirds = np.array_split(order, 3 * BLOCKS)[1::3]
    steps = np.diff([samples.pooled[rows].mean(axis=0) for rows in thirds if len(rows)], axis=0)
    steps /= np.maximum(np.linalg.norm(steps, axis=0), 1e-150)
    flips = (
        split_keys(test.seed, i + 1, len(steps)) & np.uint64(1) for i in range(test.n_resamples)
    )
    sums = np.abs(np.array([np.ones(len(steps)), *(1.0 - 2.0 * bits for bits in flips)]) @ steps)
    columns = np.zeros((len(samples.table), len(sums)))
    np.maximum.at(columns, samples.sources, sums.T)
    adjusted = StepDown(columns[:, 0])
    adjusted.add(columns[:, 1:].T)
    pvalues = dict(zip((one.name for one in samples.table), adjusted.pvalues(), strict=True))

    def told(finding: Finding) -> Finding:
        p, (variable,) = float(pvalues[finding.names[0]]), finding.variables
        changes = column_changes(variable)[:1]
        if variable.levels is None and min(map(len, variable.known())):
            changes = (Change("location", "mean", [side.mean() for side in variable.known()]),)
        return replace(finding, pvalue=p, differs=p <= level, changes=changes * (p <= level))

    ranked = sorted(map(told, findings), key=lambda finding: finding.pvalue)
    return replace(test.against(sums.max(axis=1)), against_walk=True), tuple(ranked)
