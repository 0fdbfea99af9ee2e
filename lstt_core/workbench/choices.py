"""A visitor's changes to the column plan, which outlast a change of the tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lstt_core.base.errors import InputError
from lstt_core.base.matching import match_names
from lstt_core.base.notes import Note
from lstt_core.base.wording import quoted
from lstt_core.tables.plan import ColumnPlan, plan_columns
from lstt_core.tables.two_tables import TwoTables


@dataclass(frozen=True)
class Choices:
    """By a column's name: whether it is compared, and as what."""

    wanted: dict[str, bool] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)
    rename: dict[str, str] = field(default_factory=dict)
    # Only Compare tables asks for these two.
    adjust: tuple[str, ...] = ()
    margin: dict[str, float] = field(default_factory=dict)

    def without(self, names: Iterable[str]) -> "Choices":
        return replace(self, wanted=self.wanted | dict.fromkeys(names, False))

    def taking(
        self, exclude: Iterable[str] = (), rename: dict[str, str] | None = None
    ) -> "Choices":
        """With these keywords of `compare` too."""
        return replace(self.without(exclude), rename=self.rename | (rename or {}))

    def plan(
        self, tables: TwoTables, columns: Sequence[str] | None = None, **design: Any
    ) -> tuple[ColumnPlan, dict[str, str]]:
        """The plan with every choice that these tables allow, and why they refuse any other.

        A choice for a column that they lack waits for tables that have it.
        """
        chosen = list({**self.wanted, **self.kinds})
        found = (match_names(chosen, list(side.columns)) for side in (tables.a, tables.b))
        present = [chosen[position] for position in sorted(set().union(*found))]

        def attempt(choices: Choices, names: list[str]) -> ColumnPlan:
            rename = {old: new for old, new in self.rename.items() if old in tables.b}
            return plan_columns(tables, columns, rename=rename, **choices.keywords(names), **design)

        try:
            return attempt(self, present), {}
        except InputError:
            # This fails too if the tables themselves are at fault.
            attempt(self, [])
        refused = {}
        for name in present:
            if self.wanted.get(name) or name in self.kinds:
                try:
                    attempt(self, [name])
                except InputError as error:
                    refused[name] = str(error)
        wanted = {name: on for name, on in self.wanted.items() if not (on and name in refused)}
        kinds = {name: kind for name, kind in self.kinds.items() if name not in refused}
        plan = attempt(Choices(wanted, kinds), present)
        notes = (
            Note(f"Your choice for {quoted(name)} does not fit these tables. {error}", "caution")
            for name, error in refused.items()
        )
        return replace(plan, notes=(*notes, *plan.notes)), refused

    def keywords(self, names: Sequence[str]) -> dict[str, Any]:
        """The choices for these columns, as keywords of `plan_columns`."""
        return {
            "include": [name for name in names if self.wanted.get(name)],
            "exclude": [name for name in names if self.wanted.get(name) is False],
            "kinds": {name: self.kinds[name] for name in names if name in self.kinds},
        }
