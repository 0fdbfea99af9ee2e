"""Many groups as plain values: the JSON format, which docs/groups.md describes."""

from dataclasses import asdict
from typing import Any

from lstt_core.base.snippets import plain
from lstt_core.findings.groups import GroupsOutcome
from lstt_core.phrasebook import groups
from lstt_core.version import __version__

FORMAT_VERSION = 1


def groups_record(result: GroupsOutcome) -> dict[str, Any]:
    plan, table = result.plan, result.plan.table
    record = {
        "format": "groups",
        "format_version": FORMAT_VERSION,
        "lstt_version": __version__,
        **_fields(result, "pvalue level decided differs"),
        "verdict": groups.verdict(result),
        "groups": [{"name": name, "rows": rows} for name, rows in plan.sizes.items()],
        "comparisons": [
            {
                **_fields(one, "first second pvalue decided differs column"),
                "unadjusted_pvalue": one.test.pvalue,
                "n_resamples": one.test.n_resamples,
                "effect": one.effect and asdict(one.effect),
            }
            for one in result.pairs
        ],
        "plan": [_fields(column, "name kind used reason") for column in plan.columns],
        "settings": result.settings,
        "source": {"name": table.name, "options": table.trace.given} if table.name else None,
        "notes": list(groups.notes(result)),
    }
    return dict(plain(record))


def _fields(source: object, names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names.split()}
