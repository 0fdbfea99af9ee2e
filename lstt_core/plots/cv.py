"""The cross-validation map: the held-out loss of every (σ, λ)."""

from typing import Any

from lstt_core.ratio.density_ratio import FittedRatio

Cell = tuple[int, int]


def loss_table(ratio: FittedRatio, absolute: bool = False) -> dict[str, Any]:
    """The map's numbers, indexed [σ][λ].

    σ is in median distances, or with `absolute` in the units the kernel sees.
    """
    if (scores := ratio.cv_scores) is None:
        raise ValueError("A grid of one cell has no cross-validation map.")
    widths = ratio.sigma_grid if absolute else ratio.sigma_grid / ratio.median_distance
    # Losses can span orders of magnitude, so the shade shows the share of cells that are worse.
    worse = (scores[..., None] < scores.ravel()).mean(axis=-1)
    return {
        "across": "kernel width σ" if absolute else "kernel width σ (× median)",
        "sigmas": widths.tolist(),
        "lams": ratio.lam_grid.tolist(),
        "losses": scores.clip(-1e300, 1e300).tolist(),
        "shades": (0.06 + 0.46 * worse**2).tolist(),
        "chosen": ratio.cell,
    }
