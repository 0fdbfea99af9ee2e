"""What the out-of-fold ratios say about single rows: their weights, and the most typical ones."""

import numpy as np
import pandas as pd

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.findings.size.model import clipped_ratio
from lstt_core.tables.plan import ColumnPlan

TYPICAL_ROWS = 5
# A row with a ratio nearer to 1 is not typical of either table.
LEAST_RATIO = 1.02


def row_labels(plan: ColumnPlan) -> pd.Index:
    """Each given row's label in its own table's index."""
    return plan.given.a.index.to_flat_index().append(plan.given.b.index.to_flat_index())


def weight_table(plan: ColumnPlan, log_ratio: FloatArray, weights: FloatArray) -> pd.DataFrame:
    """One line for each row that was given. A row that the design left out has no values."""
    given = plan.given
    sides = np.repeat([0, 1], [len(given.a), len(given.b)])
    return pd.DataFrame(
        {
            "table": pd.Categorical.from_codes(sides, list(given.names)),
            "row": row_labels(plan),
            "ratio": clipped_ratio(plan.by_input_row(log_ratio)),
            "weight": plan.by_input_row(weights),
        }
    )


def _typical_positions(plan: ColumnPlan, log_ratio: FloatArray) -> IntArray:
    """The pooled rows whose ratio leans most to their own table: A's first, the strongest first."""
    chosen = []
    for start, leaning in ((0, log_ratio[: plan.m]), (plan.m, -log_ratio[plan.m :])):
        order = np.argsort(-leaning, kind="stable")
        # The copies of a counted row are one row.
        strongest = order[~pd.Index(plan.input_rows[start + order]).duplicated()][:TYPICAL_ROWS]
        chosen.append(start + strongest[leaning[strongest] > np.log(LEAST_RATIO)])
    return np.concatenate(chosen)


def typical_table(plan: ColumnPlan, log_ratio: FloatArray, ranked: list[str]) -> pd.DataFrame:
    """An ID, then the ranked columns. Our own labels are in the index, so no name clashes."""
    log_ratio = plan.by_input_row(log_ratio)[plan.input_rows]
    positions = _typical_positions(plan, log_ratio)
    shared = {column.name: column for column in plan.columns if column.shared}
    ids = [name for name, column in shared.items() if column.kind == "id"][:1]
    table = pd.DataFrame({name: shared[name].values.array[positions] for name in ids + ranked})
    table.index = pd.MultiIndex.from_arrays(
        [
            [plan.tables.names[int(position >= plan.m)] for position in positions],
            row_labels(plan)[plan.input_rows[positions]],
            clipped_ratio(log_ratio[positions]),
        ],
        names=["table", "row", "ratio"],
    )
    return table
