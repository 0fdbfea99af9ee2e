"""How the rows were collected: for each role in use, a code for each pooled row."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from lstt_core.base.arrays import BoolArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.wording import count
from lstt_core.design.free import MIN_ROWS, Account
from lstt_core.numerics.scaling import group_means, renumbered

# A row counts only if the other table has its value of these too.
MATCHED = ("paired", "within")


@dataclass(frozen=True, eq=False)
class Collection:
    """`codes` are whole numbers, and −1 is missing. Those of "time" rise with the time.

    `names` says what messages call each role, such as a column's name in quotes, and `settings`
    are the keywords that the user gave.
    """

    m: int
    codes: Mapping[str, IntArray]
    names: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    days: IntArray | None = None  # each row's date, if the times are clock times over many days
    subgroups: tuple[str, ...] = ()  # the name of each code of "within"

    def __post_init__(self) -> None:
        for role, codes in self.codes.items():
            if role not in MATCHED and (blank := int((codes < 0).sum())):
                raise InputError(
                    f"{self.name(role)} is missing in {count(blank, 'row')}, so their {role} is "
                    "not known. Fill it in, or drop those rows."
                )

    @property
    def in_x(self) -> BoolArray:
        return np.arange(len(next(iter(self.codes.values())))) < self.m

    def name(self, role: str) -> str:
        return self.names.get(role, f"`{role}`")

    def by(self, role: str) -> str:
        return f" (by {self.names[role]})" if role in self.names else ""

    def account(self, shuffled: str, *notes: str, **more: Any) -> Account:
        settings = tuple(self.settings.items())
        return Account(tuple(self.codes), shuffled, (*self.notes, *notes), settings, **more)

    def in_both(self, codes: IntArray) -> BoolArray:
        """Whether both samples have each row's code."""
        codes = renumbered(codes)
        shares = group_means(self.in_x.astype(float), codes)
        return ((shares > 0) & (shares < 1))[codes]

    def informative(self) -> tuple[IntArray | slice, Self]:
        """The rows that can be compared with rows of the other sample, and their collection."""
        role = next((role for role in MATCHED if role in self.codes), None)
        if role is None:
            return slice(None), self
        codes, in_pairs = self.codes[role], role == "paired"
        kept = self.in_both(codes) & ~(in_pairs & (codes < 0))
        m, n = int(kept[: self.m].sum()), int(kept[self.m :].sum())
        if min(m, n) < MIN_ROWS:
            found = "Only one value" if m else "No value"
            raise InputError(
                f"{found} of {self.name(role)} occurs in both tables, so there is too little to "
                f"compare {'in pairs' if in_pairs else 'within its values'}. Choose a column "
                "whose values the tables share."
            )
        if kept.all():
            return slice(None), self
        rows, strata = count(int((~kept).sum()), "row"), len(np.unique(codes[~kept]))
        note = (
            f"Left out: {rows} without a partner in the other table."
            if in_pairs
            else f"Left out: {rows}, whose {self.name(role)} occurs in one table only "
            f"({count(strata, 'value')})."
        )
        left = {name: values[kept] for name, values in self.codes.items()}
        return np.flatnonzero(kept), replace(self, m=m, codes=left, notes=(*self.notes, note))
