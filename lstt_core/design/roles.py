"""The one table of roles, from which come the keywords, flags, link keys and the app's question."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.errors import InputError
from lstt_core.base.wording import listing, printable, shell_word
from lstt_core.design.adjusted import Adjusted, AdjustedClusters
from lstt_core.design.collection import Collection
from lstt_core.design.counted import Counted
from lstt_core.design.free import Design
from lstt_core.design.kinds import Clusters, ClustersWithin, Pairs, Within
from lstt_core.design.series import Series
from lstt_core.design.units import UnitDesign


@dataclass(frozen=True)
class Role:
    """What a column can say about the collection of the rows."""

    design: type[UnitDesign] | None  # None leaves the rows free
    answer: str  # to "How were the rows collected?"; blank if it is asked for apart from that
    does: str  # what its column does
    cells: Literal["levels", "times", "counts", "values"] = "levels"
    by_order: str = ""  # what it means to go by the order of the rows, if that can be
    several: bool = False  # whether it takes more than one column


# The inner role of a combination stands before the outer one.
ROLES = {
    "paired": Role(
        Pairs,
        "In pairs, as before and after",
        "names the pairs",
        by_order="Pair the rows by their order.",
    ),
    "cluster": Role(Clusters, "In clusters, as pupils in classes", "names the clusters"),
    "within": Role(Within, "In subgroups, to compare within", "names the subgroups", several=True),
    "adjust": Role(Adjusted, "", "is held fixed", "values", several=True),
    "time": Role(
        Series,
        "One after another in time",
        "puts the rows in order of time",
        "times",
        "The rows of A, and then of B, are in order of time.",
    ),
    "count": Role(None, "As counts: one row for many cases", "counts the rows", "counts"),
}
COMBINATIONS: dict[tuple[str, ...], tuple[type[UnitDesign], str]] = {
    ("paired", "cluster"): (Clusters, "In pairs, inside clusters"),
    ("cluster", "within"): (ClustersWithin, "In clusters, inside subgroups"),
    ("cluster", "adjust"): (AdjustedClusters, ""),
    ("cluster", "count"): (Clusters, "As counts, in clusters"),
    ("within", "count"): (Within, "As counts, in subgroups"),
}


def answers() -> dict[tuple[str, ...], str]:
    return {roles: words for roles, words in _designs().items() if words}


def _designs() -> dict[tuple[str, ...], str]:
    """Every set of roles that makes a design, with its words."""
    alone = {(key,): role.answer for key, role in ROLES.items()}
    return {(): "Each on its own"} | alone | {k: words for k, (_, words) in COMBINATIONS.items()}


def check_combination(roles: Iterable[str]) -> None:
    if (given := tuple(filter(list(roles).__contains__, ROLES))) not in _designs():
        together = listing(" with ".join(keys) for keys in COMBINATIONS)
        raise InputError(f"{listing(given)} cannot be combined. What goes together: {together}.")


def design_of(given: Collection, values: FloatArray, names: Sequence[str]) -> Design | None:
    """None for free rows. `values` are the pooled rows, and `names` their columns."""
    if given.cases is not None:
        return Counted(given.m, given.cases, values)
    roles = tuple(given.codes)
    kind = COMBINATIONS[roles][0] if len(roles) > 1 else ROLES[roles[0]].design if roles else None
    return kind.build(given, values, names) if kind else None


@dataclass(frozen=True)
class DesignColumns:
    """For each role in use, its columns: True for the order of the rows, or none until chosen."""

    columns: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    is_unsaid: bool = False  # nobody has said, so the design is to be read from the tables

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        """From the keywords of `compare`."""
        columns = {}
        for key, role in ROLES.items():
            if (given := keywords.get(key)) is None or given is False:
                continue
            names = tuple(given) if role.several and np.ndim(given) == 1 else (given,)
            for name in names:
                is_name = np.isscalar(name) and not isinstance(name, bool)
                if not (is_name or (name is True and role.by_order)):
                    shown = printable(repr(name), 40)
                    raise InputError(f"{key} must name a column, not be {shown}.")
            if names:
                columns[key] = names
        check_combination(columns)
        if not isinstance(free := keywords.get("independent", False), bool | np.bool_):
            raise InputError(f"independent must be True or False, not {printable(repr(free), 40)}.")
        said = [key for key in columns if ROLES[key].answer]
        if free and said:
            raise InputError(f"independent cannot be combined with {listing(said)}. Give one.")
        return cls(columns, not (free or said))

    @classmethod
    def in_time(cls, column: str) -> Self:
        return cls.of(time=column)

    def __bool__(self) -> bool:
        return bool(self.columns)

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        """Each role with each of its columns."""
        return ((key, name) for key in self.roles for name in self.columns[key])

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(key for key in ROLES if key in self.columns)

    @property
    def open_roles(self) -> list[str]:
        return [key for key in self.roles if not self.columns[key]]

    @property
    def held(self) -> tuple[str, ...]:
        return self.columns.get("adjust", ())

    def holding(self, names: Sequence[str]) -> Self:
        """With these columns held fixed, and no others. Raises InputError if that cannot be."""
        columns = {key: own for key, own in self.columns.items() if key != "adjust"}
        columns |= {"adjust": tuple(names)} if names else {}
        check_combination(columns)
        return replace(self, columns=columns)

    @property
    def is_timed(self) -> bool:
        return "time" in self.columns

    @property
    def moves_clusters(self) -> bool:
        return "cluster" in self.columns

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords of `compare`, once no role is open."""
        own = ((key, self.columns[key]) for key in self.roles)
        return {key: list(names) if ROLES[key].several else names[0] for key, names in own}

    @property
    def keywords(self) -> dict[str, Any]:
        """As `settings`, but free rows are said to be so."""
        is_free = not (self.holding(()) or self.is_unsaid)
        return self.settings | ({"independent": True} if is_free else {})

    @property
    def reasons(self) -> dict[str, str]:
        """Why each named column is not compared."""
        return {name: f"it {ROLES[key].does}" for key, name in self if name is not True}

    @property
    def flags(self) -> str:
        """As they are typed after `lstt compare`."""
        each = (f"--{k}-rows" if n is True else f"--{k} {shell_word(n)}" for k, n in self)
        return " ".join(each) or "--independent"


UNSAID = DesignColumns(is_unsaid=True)
