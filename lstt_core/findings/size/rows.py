"""What the out-of-fold ratios say about single rows: their weights, and the most typical ones."""

import numpy as np
import pandas as pd

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.matching import find_name, match_names
from lstt_core.findings.size.model import clipped_ratio
from lstt_core.reading.frames import distinct_names
from lstt_core.tables.plan import ColumnPlan

TYPICAL_ROWS = 5
# A row with a ratio nearer to 1 is not typical of either table.
LEAST_RATIO = 1.02


def is_numbered(index: pd.Index) -> bool:
    """An index with a name, or of anything but whole numbers, is an ID."""
    return index.name is None and index.dtype.kind in "iu"


def row_labels(plan: ColumnPlan, shared: bool = False) -> pd.Index:
    """Each given row's label in its own table's index, or its place there if that is withheld."""

    def labels(index: pd.Index) -> pd.Index:
        names = [str(name) for name in index.names if name is not None]
        hidden = not is_numbered(index) if shared else match_names(names, plan.excluded)
        return pd.RangeIndex(len(index)) if hidden else index.to_flat_index()

    return labels(plan.given.a.index).append(labels(plan.given.b.index))


def id_column(plan: ColumnPlan) -> list[str]:
    """The ID that tells the most rows apart, among those that were not excluded; or none."""
    ids = [c for c in plan.columns if c.kind == "id" and c.shared and c.name not in plan.excluded]
    return [column.name for column in sorted(ids, key=lambda c: -c.values.nunique())[:1]]


def given_cells(plan: ColumnPlan, name: str) -> np.ndarray:
    """A column as the tables hold it, also in the rows that the design left out."""
    return np.concatenate(
        [
            frame.iloc[:, find_name(name, distinct_names(frame.columns, []))].to_numpy(object)
            for frame in (plan.given.a, plan.given.b)
        ]
    )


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


def typical_table(
    plan: ColumnPlan, log_ratio: FloatArray, ranked: list[str], shared: bool
) -> pd.DataFrame:
    """An ID unless the table is to be `shared`, then the ranked columns.

    Our own labels are in the index, so no name clashes.
    """
    log_ratio = plan.by_input_row(log_ratio)[plan.input_rows]
    positions = _typical_positions(plan, log_ratio)
    values = {column.name: column.values for column in plan.columns}
    names = ranked if shared else id_column(plan) + ranked
    table = pd.DataFrame({name: values[name].array[positions] for name in names})
    table.index = pd.MultiIndex.from_arrays(
        [
            [plan.tables.names[int(position >= plan.m)] for position in positions],
            row_labels(plan, shared)[plan.input_rows[positions]],
            clipped_ratio(log_ratio[positions]),
        ],
        names=["table", "row", "ratio"],
    )
    return table
