"""Where the pooled rows fall into separate clumps: the share, place and shape of each.

The gaps between clumps set the median distance, and a kernel of that width sees nothing inside
them.
"""

from collections.abc import Iterator

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.stats.aggregated.cells import Cells, LinearCells, Rows, SpectralCells
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.weights import WEIGHTS, factor

LINKAGE_ROWS = 400
MAX_CLUSTERS = 16
MIN_MEAN_SIZE = 15
MAX_COLUMNS = 12
# A row is in doubt when its nearest centre is at least this part as far as the next.
DOUBT, MAX_IN_DOUBT = 0.75, 0.08


def clump_cells(pool: Pool) -> Iterator[Cells]:
    columns = np.flatnonzero(~pool.two_valued)
    # In one column the narrow kernels see inside clumps well enough.
    if not 2 <= len(columns) <= MAX_COLUMNS:
        return
    points = pool.points.take(columns, axis=1)
    centres = _centres(points[pool.sample[:LINKAGE_ROWS]])
    if centres is None:
        return
    nearest = [cdist(points[rows], centres).argmin(axis=1) for rows in pool.chunks(len(centres))]
    _, clump = np.unique(np.concatenate(nearest), return_inverse=True)
    ids = np.arange(clump.max() + 1)[:, None, None]
    offsets = np.stack([_within(column, clump) for column in points.T])
    radii = _within((offsets**2).sum(axis=0), clump)
    first, second = np.triu_indices(len(columns))

    def share_and_spread(rows: Rows) -> FloatArray:
        member = clump[rows] == ids
        return np.hstack([member, member * radii[rows]])

    def shift(rows: Rows) -> FloatArray:
        return np.asarray((clump[rows] == ids) * offsets[:, rows])

    def shape(rows: Rows) -> FloatArray:
        own = offsets[:, rows]
        return (own[first] * own[second])[:, None]

    weight = {name: factor(pool, "clump") * own for name, own in WEIGHTS["clump"].items()}
    sizes = LinearCells(pool, share_and_spread).finding("local", "spread")
    yield sizes.weighted([weight["share"], weight["spread"]])
    yield SpectralCells(pool, shift, [10.0]).finding("location").weighted(weight["shift"])
    yield LinearCells(pool, shape).finding("dependence").weighted(weight["shape"])


def _centres(points: FloatArray) -> FloatArray | None:
    """The cut of Ward's tree with the tightest clumps, among those with clear gaps."""
    most = min(MAX_CLUSTERS, len(points) // MIN_MEAN_SIZE)
    if most < 2:
        return None
    tree = hierarchy.ward(points)
    best, tightest = None, np.inf
    for count in range(2, most + 1):
        member = np.eye(count)[hierarchy.fcluster(tree, count, "maxclust") - 1]
        if not member.any(axis=0).all():
            break
        centres = member.T @ points / member.sum(axis=0)[:, None]
        distances = np.sort(cdist(points, centres), axis=1)
        ratio = distances[:, 0] / np.maximum(distances[:, 1], 1e-300)
        if (ratio > DOUBT).mean() < MAX_IN_DOUBT and ratio.mean() < tightest:
            best, tightest = centres, ratio.mean()
    return best


def _within(values: FloatArray, clump: IntArray) -> FloatArray:
    """The values standardised within each clump, and 0 in one where they do not vary."""
    sizes = np.bincount(clump)
    centred = values - (np.bincount(clump, values) / sizes)[clump]
    spread = np.sqrt(np.bincount(clump, centred**2) / sizes)
    return np.asarray(centred / np.where(spread > 1e-9, spread, np.inf)[clump])
