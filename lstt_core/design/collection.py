"""How the rows were collected: for each role in use, a code for each pooled row."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.wording import count
from lstt_core.design.free import MIN_ROWS, Account
from lstt_core.numerics.scaling import group_means, renumbered

# A row counts only if the other table has its value of these too.
MATCHED = ("paired", "within")
# The most rows, as a share, that are left out for a blank cell or by a design nobody asked for.
MOST_DROPPED = 0.1


def are_in_turn(in_x: BoolArray) -> bool:
    """Whether, in this order, one sample's rows come before the other's, but for a few."""
    places = np.arange(len(in_x))
    agreeing = [(in_x == (places < in_x.sum())).mean(), (in_x == (places >= (~in_x).sum())).mean()]
    return bool(max(agreeing) >= 1 - MOST_DROPPED * min(in_x.mean(), 1 - in_x.mean()))


@dataclass(frozen=True, eq=False)
class Held:
    """A column to hold fixed: numbers, or the codes of levels. NaN is missing."""

    values: FloatArray
    is_category: bool


def matches(held: Iterable[Held]) -> IntArray:
    """A code for each combination of their values."""
    return renumbered(*(np.unique(column.values, return_inverse=True)[1] for column in held))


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
    held: tuple[Held, ...] = ()  # the columns of "adjust", whose codes are their combinations
    objection: str = ""  # why the design of these codes can give no verdict
    cases: IntArray | None = None  # that each row stands for, unless that is one

    @property
    def in_x(self) -> BoolArray:
        return np.arange(len(next(iter(self.codes.values())))) < self.m

    @property
    def in_turn(self) -> IntArray | None:
        """The rows in order of time, if one table ends before the other begins."""
        order = np.argsort(self.codes["time"], kind="stable")
        return order if are_in_turn(order < self.m) else None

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
        if not self.codes:
            return slice(None), self
        known, notes = np.ones(len(self.in_x), dtype=bool), list(self.notes)
        for role, codes in self.codes.items():
            if role not in MATCHED and (blank := codes < 0).any():
                missing = f"{self.name(role)} is missing in {count(int(blank.sum()), 'row')}"
                if blank.mean() > MOST_DROPPED:
                    raise InputError(
                        f"{missing}, so their {role} is not known. Fill it in, or drop those rows."
                    )
                known &= ~blank
                notes.append(f"{missing}, which cannot be placed and are left out.")
        for role in filter(self.codes.__contains__, MATCHED):
            known &= self._matched(role, known, notes)
        if known.all():
            return slice(None), self
        left, m = {role: codes[known] for role, codes in self.codes.items()}, known[: self.m].sum()
        days = None if self.days is None else self.days[known]
        held = tuple(replace(column, values=column.values[known]) for column in self.held)
        return np.flatnonzero(known), replace(
            self, m=int(m), codes=left, notes=tuple(notes), days=days, held=held
        )

    def _matched(self, role: str, known: BoolArray, notes: list[str]) -> BoolArray:
        codes, in_pairs = np.where(known, self.codes[role], -1), role == "paired"
        kept = self.in_both(codes) & known & ~(in_pairs & (codes < 0))
        m, n = int(kept[: self.m].sum()), int(kept[self.m :].sum())
        if min(m, n) < MIN_ROWS:
            found = "Only one value" if m else "No value"
            raise InputError(
                f"{found} of {self.name(role)} occurs in both tables, so there is too little to "
                f"compare {'in pairs' if in_pairs else 'within its values'}. Choose a column "
                f"whose values the tables share.{' For measurements, use adjust.' * (not in_pairs)}"
            )
        if (lost := known & ~kept).any():
            rows, strata = (
                count(int(lost.sum()), "row"),
                count(len(np.unique(codes[lost])), "value"),
            )
            alone = f", whose {self.name(role)} occurs in one table only ({strata})"
            notes.append(
                f"Left out: {rows}{' without a partner in the other table' if in_pairs else alone}."
            )
        return kept
