"""The least-squares two-sample test: do two samples come from one distribution?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lstt_core.base.errors import InputError, NoVerdictWarning
from lstt_core.version import __version__

if TYPE_CHECKING:
    from lstt_core.api.arrays import (
        aggregated_lstt,
        energy_test,
        fit_ratio,
        lstt,
        mmd_test,
        tabular_lstt,
    )
    from lstt_core.api.compare import compare
    from lstt_core.api.comparisons import Comparison
    from lstt_core.api.groups import GroupComparison, compare_groups
    from lstt_core.api.reading import Table, read_table
    from lstt_core.api.results import DensityRatio, LsttResult, TwoSampleResult
    from lstt_core.findings.size.crossfit import Effect

__all__ = [
    "Comparison",
    "DensityRatio",
    "Effect",
    "GroupComparison",
    "InputError",
    "LsttResult",
    "NoVerdictWarning",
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

# The tests on arrays need not wait for pandas, and the command starts before numpy is loaded.
_ON_FIRST_USE = {
    "api.arrays": "aggregated_lstt energy_test fit_ratio lstt mmd_test tabular_lstt",
    "api.compare": "compare",
    "api.comparisons": "Comparison",
    "api.groups": "GroupComparison compare_groups",
    "api.reading": "Table read_table",
    "api.results": "DensityRatio LsttResult TwoSampleResult",
    "findings.size.crossfit": "Effect",
}


def __getattr__(name: str) -> Any:
    for module, names in _ON_FIRST_USE.items():
        if name in names.split():
            return getattr(import_module(f"lstt_core.{module}"), name)
    raise AttributeError(f"module 'lstt_core' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
