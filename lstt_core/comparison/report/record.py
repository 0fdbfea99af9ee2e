"""A comparison as plain values: the JSON format, which docs/compare.md describes."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.comparison.effect.size import CONFIDENCE
from lstt_core.comparison.outcome import Outcome
from lstt_core.comparison.search.findings import Finding

FORMAT_VERSION = 1
FROM_THE_TEST = (
    "lstt_version",
    "method",
    "statistic",
    "pvalue",
    "pvalue_interval",
    "n_resamples",
    "n_extreme",
    "seed",
    "sizes",
)


def to_record(result: Outcome) -> dict[str, Any]:
    test, effect = result.test.to_dict(), result.effect
    origin, surface = result.plan.tables.origin, result.surface
    return {
        "format_version": FORMAT_VERSION,
        **{key: test[key] for key in FROM_THE_TEST},
        "names": list(result.names),
        "level": result.level,
        "differs": result.differs,
        "verdict": result.verdict(),
        "effect": effect and {**asdict(effect), "confidence": CONFIDENCE},
        "columns": [
            {"name": finding.names[0], **_finding(finding), "distance": finding.distance}
            for finding in result.column_findings
        ],
        "pairs": [
            {
                "names": list(finding.names),
                **_finding(finding),
                "correlations": _plain(finding.pair.correlations),
            }
            for finding in result.pair_findings
            if finding.pair
        ],
        "regions": [
            {
                "rule": region.rule,
                "columns": list(region.columns),
                "shares": list(region.shares),
                "crude_shares": list(region.crude_shares),
                "pvalue": region.pvalue,
                "differs": region.differs,
            }
            for region in result.found_regions
        ],
        "most_telling": [axis.name for axis in surface.axes] if surface else [],
        "typical_rows": _typical(result.typical_rows),
        "summary": _plain(result.balance.lines.to_dict("records")),
        "weights": [
            _plain({"table": name, **asdict(side), "balances": side.balances})
            for name, side in zip(result.names, result.balance.sides, strict=False)
        ],
        "plan": result.plan.to_records(),
        "settings": result.settings,
        "least_pvalue": test["least_pvalue"],
        "design": test.get("design"),
        "advice": [
            {"sign": one.sign, "settings": one.design.settings} for one in result.plan.advice
        ],
        "source": origin
        and {
            "files": [{"name": name, "options": _plain(given)} for name, given in origin.files],
            "group": origin.group,
            "values": _plain(origin.values),
        },
        "notes": list(result.notes),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "pvalue": finding.pvalue,
        "differs": finding.differs,
        "change": list(finding.change.aspects),
        "description": finding.change.words,
    }


def _typical(table: pd.DataFrame | None) -> list[dict[str, Any]]:
    if table is None:
        return []
    return [
        _plain({"table": name, "row": row, "ratio": ratio, "values": values})
        for (name, row, ratio), values in zip(table.index, table.to_dict("records"), strict=True)
    ]


def _plain(value: Any) -> Any:
    """A missing value becomes None, and whatever else JSON lacks becomes text."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if pd.isna(value) or (isinstance(value, float) and math.isinf(value)):
        return None
    if isinstance(value, pd.Timestamp):
        return value.isoformat()
    return value if isinstance(value, str | int | float) else str(value)
