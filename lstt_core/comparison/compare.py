"""`compare`: from two tables to one result."""

from typing import Any

import pandas as pd

from lstt_core.methods import start_run
from lstt_core.permutation.result import TwoSampleResult
from lstt_core.permutation.run import Progress, check_resamples
from lstt_core.permutation.seeds import RandomSource
from lstt_core.tables.encode import encode
from lstt_core.tables.pair import TablePair
from lstt_core.tables.plan import plan_columns


def compare(
    a: pd.DataFrame,
    b: pd.DataFrame,
    *,
    method: str = "aggregated",
    n_resamples: int = 999,
    rng: RandomSource = None,
    progress: Progress | None = None,
    **planning: Any,
) -> TwoSampleResult:
    run = start_run(method, encode(plan_columns(TablePair(a, b), **planning)), rng)
    run.extend_to(check_resamples(n_resamples), progress=progress)
    return run.result()
