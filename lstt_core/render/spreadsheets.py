"""The weights and the summary table as files for a spreadsheet."""

import re

import pandas as pd

from lstt_core.base.spreadsheet import to_csv
from lstt_core.findings.size.balance import Balance
from lstt_core.findings.size.model import MAX_RATIO
from lstt_core.findings.size.rows import given_cells, id_column
from lstt_core.phrasebook.size import SMDS, headers, value
from lstt_core.tables.plan import ColumnPlan

# A file with such words in its header is an earlier one of ours, and may be replaced.
SUMMARY_MARK = "mean or share in"
WEIGHTS_MARK = "importance weight toward the other table"


def weights_csv(weights: pd.DataFrame, plan: ColumnPlan) -> bytes:
    """The headers say what was done to the values, since the file travels without its manual."""
    a, b = weights["table"].cat.categories
    clipped = f"clipped at 0 and {MAX_RATIO:g}"
    headers = {
        "ratio": f"density ratio {a} / {b} (out of fold; {clipped})",
        "weight": f"{WEIGHTS_MARK} ({clipped})",
    }
    table = weights.round({"ratio": 6, "weight": 6}).rename(columns=headers)
    for name in id_column(plan):
        table[f"{name} (ID)" if name in table else name] = given_cells(plan, name)
    return to_csv(table)


def summary_csv(balance: Balance, names: tuple[str, str]) -> bytes:
    """Every level has its line. The values stand as they are printed, and then as plain numbers."""
    lines = balance.lines
    # After a hyphen, a spreadsheet would take "-1.5 (0.2)" for a formula.
    printed = [[re.sub("^-", "−", value(one, side)) for one in lines.itertuples()] for side in "ab"]
    columns = [lines["column"], lines["level"], *printed, *(lines[key].round(4) for key in SMDS)]
    header = ["column", "level", *headers(names)]
    for side, name in zip("ab", names, strict=True):
        header += [f"{SUMMARY_MARK} {name}", f"SD in {name}"]
        columns += [lines[f"{key}_{side}"].mask(lines["is_date"]) for key in ("mean", "sd")]
    return to_csv(pd.DataFrame(dict(enumerate(columns))).set_axis(header, axis=1))
