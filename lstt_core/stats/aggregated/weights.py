"""Each cell's say in the aggregated test. Stored results and links depend on these numbers."""

WEIGHTS: dict[str, dict[str, float]] = {
    "column": {"location": 3.0, "spread": 1.5, "upper tail": 0.5, "lower tail": 0.5},
    "column shape": {"wide": 2.0, "narrow": 0.7},
    "means": {"as they are": 3.5, "across the grain": 3.0},
    "radius": {"overall spread": 1.5, "outliers": 0.8},
    "dependence": {"axes": 1.5, "correlation": 1.0, "curvature": 1.0, "joint spread": 0.5},
    "kernel, few columns": {"broad": 0.7, "medium": 1.2, "narrow": 3.0, "finest": 1.0},
    "kernel, many columns": {"broad": 1.2, "medium": 1.0},
    # These multiply the weight of each kernel.
    "kernel cell": {
        "smooth": 0.4,
        "detailed": 0.5,
        "density": 0.4,
        "excess": 0.1,
        "peaks": 0.2,
        "smooth and density": 0.0,
        "smooth and excess": 1.6,
        "smooth and peaks": 0.8,
    },
    "cluster": {"share": 3.0, "spread": 4.0, "shift": 3.0, "shape": 2.0},
}


def weights(view: str, *cells: str) -> list[float]:
    """Those of the named cells, or of all the view's cells in their order above."""
    return [WEIGHTS[view][cell] for cell in cells or WEIGHTS[view]]
