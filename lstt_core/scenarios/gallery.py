"""The scenarios. Their keys and random streams are stable: links and study files hold them."""

import itertools
import math

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.scenarios.scenario import Effect, Scenario
from lstt_core.scenarios.shapes import Crescent, Gaussians, Shape, Student

CLUSTER_SHARE = 0.2
CLUSTER_CENTRE = 1.5
CLUSTER_WIDTH = 0.25
BLOB_CENTRES = (-3.0, 3.0)
BANANA_BEND = 0.6
BANANA_WIDTH = 0.5
RING_PARTS = 12

Pair = tuple[Shape, Shape]


def _standard(k: int) -> Gaussians:
    return Gaussians(np.zeros((1, k)), np.eye(k)[None])


def _correlating(rho: float) -> FloatArray:
    """The symmetric root of a correlation matrix, which moves points the least."""
    along, across = math.sqrt(1 + rho), math.sqrt(1 - rho)
    return np.array([[along + across, along - across], [along - across, along + across]]) / 2


def _shift(effect: float, k: int) -> Pair:
    return Gaussians(effect * np.eye(1, k), np.eye(k)[None]), _standard(k)


def _scale(effect: float, k: int) -> Pair:
    return Gaussians(np.zeros((1, k)), (1 + effect) * np.eye(k)[None]), _standard(k)


def _correlation(effect: float, k: int) -> Pair:
    return Gaussians(np.zeros((1, k)), _correlating(effect)[None]), _standard(k)


def _tails(effect: float, k: int) -> Pair:
    # Below this, Student's t and the normal agree to rounding.
    return _standard(k), Student(1 / effect) if effect > 1e-12 else _standard(k)


def _cluster(effect: float, k: int) -> Pair:
    mean, sd = effect * CLUSTER_CENTRE, CLUSTER_WIDTH**effect
    means = np.stack([np.zeros(k), np.full(k, mean)])
    roots = np.stack([np.eye(k), sd * np.eye(k)])
    return Gaussians(means, roots, (1 - CLUSTER_SHARE, CLUSTER_SHARE)), _standard(k)


def _blobs(effect: float, k: int) -> Pair:
    means = np.array(list(itertools.product(BLOB_CENTRES, repeat=k)))
    weights = (1 / len(means),) * len(means)
    p, q = (
        Gaussians(means, np.stack([_correlating(rho)] * len(means)), weights)
        for rho in (effect, 0.0)
    )
    return p, q


def _banana(effect: float, k: int) -> Pair:
    return Crescent(BANANA_BEND, BANANA_WIDTH, effect), Crescent(BANANA_BEND, BANANA_WIDTH, 0.0)


def _ring(effect: float, k: int) -> Pair:
    # Each column has a variance of effect² from the circle, and the rest from the noise around it.
    angles = np.arange(RING_PARTS) * 2 * np.pi / RING_PARTS
    means = effect * math.sqrt(2) * np.column_stack([np.cos(angles), np.sin(angles)])
    roots = np.stack([math.sqrt(1 - effect**2) * np.eye(k)] * RING_PARTS)
    return _standard(k), Gaussians(means, roots, (1 / RING_PARTS,) * RING_PARTS)


_GALLERY = (
    Scenario(
        "none",
        "No difference",
        "Both samples come from one normal distribution, so every rejection is a Type I error.",
        Effect("Effect", maximum=0.0, default=0.0),
        _shift,
    ),
    Scenario(
        "shift",
        "Shift",
        "P is Q moved along the first column.",
        Effect("Shift, in standard deviations", maximum=2.0, default=0.7),
        _shift,
    ),
    Scenario(
        "scale",
        "Scale",
        "P has the same centre as Q, but is more spread out.",
        Effect("Extra spread of P", maximum=1.5, default=0.35),
        _scale,
    ),
    Scenario(
        "correlation",
        "Correlation only",
        "Each column alone looks the same in P and Q. Only in P do the first two move together.",
        Effect("Correlation in P", maximum=0.95, default=0.75),
        _correlation,
        min_dimension=2,
    ),
    Scenario(
        "tails",
        "Heavy tails",
        "The means and variances are equal, but Q has a sharper peak and a few extreme values.",
        Effect("Tail weight of Q (1 / degrees of freedom)", maximum=0.45, default=0.35, step=0.01),
        _tails,
    ),
    Scenario(
        "cluster",
        "Small cluster",
        "A fifth of P's rows leave the cloud and gather in one small spot.",
        Effect("How far the cluster has gathered", maximum=1.0, default=0.9),
        _cluster,
    ),
    Scenario(
        "blobs",
        "Blobs",
        "Both samples have four clouds. They are round in Q, and slanted in P. Only a narrow "
        "kernel can see that.",
        Effect("Correlation within P's blobs", maximum=0.95, default=0.9),
        _blobs,
        min_dimension=2,
        grid_options={"sigma_scale": (0.1, 0.141, 0.2, 0.283, 0.4)},
    ),
    Scenario(
        "banana",
        "Banana",
        "One curved cloud lies inside the other, so no straight line separates them well.",
        Effect("Gap between the two curves", maximum=1.5, default=0.6),
        _banana,
        min_dimension=2,
    ),
    Scenario(
        "ring",
        "Ring",
        "P is a cloud and Q is a ring, but their means, variances and correlation are the same.",
        Effect("How far Q has become a ring", maximum=0.98, default=0.95, step=0.01),
        _ring,
        min_dimension=2,
    ),
)

SCENARIOS: dict[str, Scenario] = {scenario.key: scenario for scenario in _GALLERY}
