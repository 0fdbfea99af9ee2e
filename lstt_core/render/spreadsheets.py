"""The weights and the summary table as files for a spreadsheet."""

import pandas as pd

from lstt_core.base.spreadsheet import to_csv
from lstt_core.findings.size.balance import Balance
from lstt_core.findings.size.model import MAX_RATIO
from lstt_core.phrasebook.size import SMDS, headers, value

# A file with such words in its header is an earlier one of ours, and may be replaced.
SUMMARY_MARK = "mean or share in"
WEIGHTS_MARK = "importance weight toward the other table"


def weights_csv(weights: pd.DataFrame) -> bytes:
    """The headers say what was done to the values, since the file travels without its manual."""
    a, b = weights["table"].cat.categories
    clipped = f"clipped at 0 and {MAX_RATIO:g}"
    headers = {
        "ratio": f"density ratio {a} / {b} (out of fold; {clipped})",
        "weight": f"{WEIGHTS_MARK} ({clipped})",
    }
    return to_csv(weights.round({"ratio": 6, "weight": 6}).rename(columns=headers))


def summary_csv(balance: Balance, names: tuple[str, str]) -> bytes:
    """Every level has its line. The values stand as they are printed, and then as plain numbers."""
    lines = balance.lines
    printed = [[value(line, side) for line in lines.itertuples()] for side in "ab"]
    columns = [lines["column"], lines["level"], *printed, *(lines[key].round(4) for key in SMDS)]
    header = ["column", "level", *headers(names)]
    for side, name in zip("ab", names, strict=True):
        header += [f"{SUMMARY_MARK} {name}", f"SD in {name}"]
        columns += [lines[f"{key}_{side}"].mask(lines["is_date"]) for key in ("mean", "sd")]
    return to_csv(pd.DataFrame(dict(enumerate(columns))).set_axis(header, axis=1))
