"""The least-squares two-sample test: do two samples come from one distribution?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lstt_core.api.arrays import (
    aggregated_lstt,
    energy_test,
    fit_ratio,
    lstt,
    mmd_test,
    tabular_lstt,
)
from lstt_core.api.results import DensityRatio, LsttResult, TwoSampleResult
from lstt_core.base.errors import InputError
from lstt_core.version import __version__

if TYPE_CHECKING:
    from lstt_core.api.compare import compare, compare_groups
    from lstt_core.api.comparisons import Comparison, GroupComparison
    from lstt_core.api.reading import Table, read_table
    from lstt_core.findings.size.crossfit import Effect

__all__ = [
    "Comparison",
    "DensityRatio",
    "Effect",
    "GroupComparison",
    "InputError",
    "LsttResult",
    "Table",
    "TwoSampleResult",
    "__version__",
    "aggregated_lstt",
    "compare",
    "compare_groups",
    "energy_test",
    "fit_ratio",
    "lstt",
    "mmd_test",
    "read_table",
    "tabular_lstt",
]

# These need pandas, which the tests on arrays should not have to wait for.
_ON_FIRST_USE = {
    "Comparison": "lstt_core.api.comparisons",
    "Effect": "lstt_core.findings.size.crossfit",
    "GroupComparison": "lstt_core.api.comparisons",
    "Table": "lstt_core.api.reading",
    "compare": "lstt_core.api.compare",
    "compare_groups": "lstt_core.api.compare",
    "read_table": "lstt_core.api.reading",
}


def __getattr__(name: str) -> Any:
    if name in _ON_FIRST_USE:
        return getattr(import_module(_ON_FIRST_USE[name]), name)
    raise AttributeError(f"module 'lstt_core' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
