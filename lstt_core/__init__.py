"""The least-squares two-sample test: do two samples come from one distribution?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lstt_core.api import aggregated_lstt, energy_test, fit_ratio, lstt, mmd_test, tabular_lstt
from lstt_core.base.display import Displayed
from lstt_core.base.errors import InputError
from lstt_core.permutation.result import TwoSampleResult
from lstt_core.ratio.density_ratio import DensityRatio
from lstt_core.stats.classic import LsttResult
from lstt_core.version import __version__

if TYPE_CHECKING:
    from lstt_core.comparison.compare import compare
    from lstt_core.comparison.effect.size import Effect
    from lstt_core.comparison.result import Comparison
    from lstt_core.groups.compare import compare_groups
    from lstt_core.groups.result import GroupComparison
    from lstt_core.reading.read import Table, read_table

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

Displayed.presenter_name = "lstt_core.notebook.presenter"

# These need pandas, which the tests on arrays should not have to wait for.
_ON_FIRST_USE = {
    "Comparison": "lstt_core.comparison.result",
    "Effect": "lstt_core.comparison.effect.size",
    "Table": "lstt_core.reading.read",
    "compare": "lstt_core.comparison.compare",
    "compare_groups": "lstt_core.groups.compare",
    "GroupComparison": "lstt_core.groups.result",
    "read_table": "lstt_core.reading.read",
}


def __getattr__(name: str) -> Any:
    if name in _ON_FIRST_USE:
        return getattr(import_module(_ON_FIRST_USE[name]), name)
    raise AttributeError(f"module 'lstt_core' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
