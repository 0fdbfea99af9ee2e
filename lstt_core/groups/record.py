"""Many groups as JSON, which docs/groups.md describes, and as text for a terminal."""

import math
from dataclasses import asdict
from typing import Any

from lstt_core.base.snippets import read_call, script
from lstt_core.base.wording import wrapped
from lstt_core.groups.outcome import GroupsOutcome
from lstt_core.groups.story import GroupsStory
from lstt_core.version import __version__

FORMAT_VERSION = 1
MOST_LINES = 60


def to_record(result: GroupsOutcome) -> dict[str, Any]:
    plan, story = result.plan, GroupsStory(result)
    return {
        "format": "groups",
        "format_version": FORMAT_VERSION,
        "lstt_version": __version__,
        "pvalue": result.pvalue,
        "level": result.level,
        "differs": result.differs,
        "verdict": " ".join(story.summary),
        "groups": [{"name": name, "rows": rows} for name, rows in plan.sizes.items()],
        "comparisons": [
            {
                "first": one.first,
                "second": one.second,
                "pvalue": _number(one.pvalue),
                "unadjusted_pvalue": _number(one.test.pvalue),
                "n_resamples": one.test.n_resamples,
                "decided": not one.obstacle,
                "differs": one.differs,
                "effect": one.effect and asdict(one.effect),
                "column": one.column,
            }
            for one in result.contrasts
        ],
        "plan": [
            {"name": one.name, "kind": one.kind, "used": one.used, "reason": one.reason}
            for one in plan.columns
        ],
        "settings": {key: _plain(value) for key, value in result.settings.items()},
        "source": {"name": plan.table.name, "options": _plain(plan.table.trace.given)}
        if plan.table.name
        else None,
        "notes": list(map(str, result.notes)),
    }


def to_text(result: GroupsOutcome) -> str:
    story = GroupsStory(result)
    lines = [story.headline, wrapped(" ".join(story.summary))]
    lines += [*(wrapped(caution, "  ! ") for caution in story.cautions), wrapped(story.about)]
    ranking = story.ranking
    shown = ranking if result.plan.every else ranking[:MOST_LINES]
    rows = [(" ", *story.heads), *(("*" if c.differs else " ", *story.cells(c)) for c in shown)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines += ["", "Which (* differs; p is adjusted for all comparisons)"]
    lines += ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if more := len(ranking) - len(shown):
        lines.append(f"  and {more:,} more, which the JSON lists")
    if story.notes:
        lines += ["", "Notes", *(wrapped(note, "  - ") for note in story.notes)]
    return "\n".join(lines)


def python_code(result: GroupsOutcome, reading: list[str] | None = None) -> str:
    """`reading` are lines that define `table`, if it came from no file."""
    table = result.plan.table
    if table.name:
        reading = [
            "from lstt_core import read_table",
            f"# Run this in a folder that holds the table as {table.name!r}.",
            f"table = {read_call(table.name, table.trace.given)}",
        ]
    settings = {key: _plain(value) for key, value in result.settings.items()}
    return script(
        reading or ["# table is the DataFrame."], "compare_groups", "table", settings, "result"
    )


def _number(value: float) -> float | None:
    return None if math.isnan(value) else value


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return (
        value.tolist()
        if hasattr(value, "tolist")
        else list(value)
        if isinstance(value, tuple)
        else value
    )
