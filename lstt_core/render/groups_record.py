"""Many groups as plain values: the JSON format, which docs/groups.md describes."""

from dataclasses import asdict
from typing import Any

from lstt_core.base.snippets import plain
from lstt_core.findings.groups import GroupsOutcome
from lstt_core.findings.shifts import Change
from lstt_core.phrasebook import groups
from lstt_core.version import __version__

FORMAT_VERSION = 1
CHANGES = ["first", "second", "column", "difference", "low", "high", "pvalue", "differs"]
CHANGES += ["mean_first", "mean_second", "level", "part"]


def groups_record(result: GroupsOutcome) -> dict[str, Any]:
    plan, table = result.plan, result.plan.table
    record = {
        "format": "groups",
        "format_version": FORMAT_VERSION,
        "lstt_version": __version__,
        **_fields(result, "pvalue level decided differs equivalent"),
        "verdict": groups.verdict(result),
        "groups": [{"name": name, "rows": rows} for name, rows in plan.sizes.items()],
        "comparisons": [
            {
                **_fields(one, "first second pvalue decided differs column"),
                "unadjusted_pvalue": one.test.pvalue,
                "n_resamples": one.test.n_resamples,
                "effect": effect and asdict(effect),
            }
            for one, effect in zip(result.pairs, result.effects, strict=True)
        ],
        "changes": change_rows(result),
        "breaks": break_rows(result),
        "plan": [_fields(column, "name kind used reason") for column in plan.columns],
        "settings": result.settings,
        "source": {"name": table.name, "options": table.trace.given} if table.name else None,
        "notes": list(groups.notes(result)),
    }
    return dict(plain(record))


def change_rows(result: GroupsOutcome) -> list[dict[str, Any]]:
    """For each comparison and column. Relations are no columns, and count only in the pair's p."""
    tracks = {track.measure.column: track for track in result.tracks if not track.measure.between}
    own = [tracks[column.name] for column in result.plan.columns if column.name in tracks]
    return [
        dict(zip(CHANGES, _change_cells(track.changes[pair]), strict=True))
        for pair in result.by_names
        for track in own
        if pair in track.changes
    ]


def break_rows(result: GroupsOutcome) -> list[dict[str, str]]:
    tracks = (track for track in result.tracks if not track.measure.between)
    found = [(one.period, t.measure.column) for t in tracks for one in result.breaks_of(t)]
    return [{"period": period, "column": column} for period, column in sorted(found)]


def _change_cells(change: Change) -> tuple[Any, ...]:
    shift, measure = change.shift, change.shift.measure
    part = None if measure.title == measure.column else measure.title
    figures = shift.difference, *shift.interval, change.pvalue, change.differs, *shift.means
    return *change.pair, measure.column, *figures, measure.level, part


def _fields(source: object, names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names.split()}
