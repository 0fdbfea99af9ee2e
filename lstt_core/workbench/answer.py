"""A visitor's answer to "How were the rows collected?"."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# Each answer's keywords of `compare`, and its words.
ANSWERS = {
    (): "Each on its own",
    ("paired",): "In pairs, as before and after",
    ("cluster",): "In clusters, as pupils in classes",
    ("within",): "In subgroups, to compare within",
    ("time",): "One after another in time",
    ("count",): "As counts: one row for many cases",
    ("paired", "cluster"): "In pairs, inside clusters",
    ("cluster", "within"): "In clusters, inside subgroups",
    ("cluster", "count"): "As counts, in clusters",
    ("within", "count"): "As counts, in subgroups",
}
# What each keyword's column does.
PARTS = {
    "paired": "names the pair",
    "cluster": "names the cluster",
    "within": "names the subgroup",
    "time": "gives the time",
    "count": "holds the count",
}
# These can go by the order of the rows in place of a column.
BY_ORDER = ("paired", "time")


@dataclass(frozen=True)
class Answer:
    """For each keyword in use, its columns: none until they are chosen, or True for the order."""

    columns: Mapping[str, tuple[str | bool, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Answer":
        return cls({key: tuple(v) if isinstance(v, list) else (v,) for key, v in keywords.items()})

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for part in PARTS if part in self.columns)

    @property
    def open_parts(self) -> list[str]:
        return [part for part in self.parts if not self.columns[part]]

    def keywords(self) -> dict[str, Any]:
        """For `plan_columns`, once no part is open."""
        return {key: own if key == "within" else own[0] for key, own in self.columns.items()}
