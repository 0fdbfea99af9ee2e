"""Where the two samples come from."""

from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import ClassVar

import numpy as np
import pandas as pd

from lstt_core.base.arrays import FloatArray
from lstt_core.base.errors import InputError
from lstt_core.base.snippets import assignment, group_lines
from lstt_core.design.free import MIN_ROWS
from lstt_core.design.roles import UNSAID, DesignColumns
from lstt_core.scenarios import Scenario
from lstt_core.scenarios.dependent import ALL_SCENARIOS, DependentScenario
from lstt_core.scenarios.examples import EXAMPLES
from lstt_core.tables.groups import cells_of_group, group_sizes, split_by_group
from lstt_core.tables.two_tables import TwoTables

MAX_ROWS = 2000
MAX_DIMENSION = 20
MAX_SEED = 2**32 - 1
MAX_GROUPS = 12
# Drawn points are whole numbers of hundredths on a pad of 10 by 10, which keeps links short.
PAD_SIZE = 10
PAD_STEPS = 1000
MAX_DRAWN = 400

Points = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Generated:
    kind: ClassVar[str] = "generate"

    scenario: str
    m: int
    n: int
    d: int
    effect: float
    seed: int

    @property
    def recipe(self) -> Scenario:
        return ALL_SCENARIOS[self.scenario]

    @property
    def title(self) -> str:
        return self.recipe.title

    def tables(self) -> TwoTables:
        settings = (self.m, self.n, self.d, self.effect, self.seed)
        if isinstance(self.recipe, DependentScenario):
            return TwoTables(*self.recipe.tables(*settings), ("P", "Q"))
        return _two_tables(*self.recipe.draw(*settings))

    def code(self) -> list[str]:
        settings = f"m={self.m}, n={self.n}, d={self.d}, effect={self.effect!r}, seed={self.seed}"
        if isinstance(self.recipe, DependentScenario):
            draw = f"a, b = ALL_SCENARIOS[{self.scenario!r}].tables({settings})"
            return ["from lstt_core.scenarios.dependent import ALL_SCENARIOS", draw]
        draw = f"a, b = SCENARIOS[{self.scenario!r}].draw({settings})"
        return ["from lstt_core.scenarios import SCENARIOS", draw]

    def true_ratio(self, points: FloatArray, relative: float, reverse: bool) -> FloatArray:
        """What the estimate aims at: p/q, or q/p with `reverse`, in its relative form."""
        scenario = self.recipe
        if not reverse:
            return scenario.true_ratio(points, self.effect, relative)
        forward = np.maximum(scenario.true_ratio(points, self.effect), np.finfo(float).tiny)
        return 1 / (relative + (1 - relative) * forward)


@dataclass(frozen=True)
class FromExample:
    kind: ClassVar[str] = "example"

    example: str
    group: str
    values: tuple[str, str]
    columns: tuple[str, ...]

    @property
    def title(self) -> str:
        return EXAMPLES[self.example].title

    def tables(self) -> TwoTables:
        if self.values[0] == self.values[1]:
            raise InputError("P and Q are the same group. Choose two different ones.")
        if not self.columns:
            raise InputError("No column is chosen. Choose at least one to compare.")
        return split_by_group(example_table(self.example), self.group, self.values)

    def code(self) -> list[str]:
        table = example_table(self.example)
        return [
            "from lstt_core.scenarios.examples import EXAMPLES",
            f"table = EXAMPLES[{self.example!r}].load()",
            *group_lines(self.group, (cells_of_group(table, self.group, v) for v in self.values)),
        ]


@dataclass(frozen=True)
class Drawn:
    kind: ClassVar[str] = "draw"
    title: ClassVar[str] = "Your drawing"

    p: Points = ()
    q: Points = ()

    def __post_init__(self) -> None:
        for points in (self.p, self.q):
            if len(points) > MAX_DRAWN or any(not 0 <= v <= PAD_STEPS for xy in points for v in xy):
                raise InputError(f"A drawing has up to {MAX_DRAWN} points a side, all on the pad.")

    @property
    def ready(self) -> bool:
        return min(len(self.p), len(self.q)) >= MIN_ROWS

    def tables(self) -> TwoTables:
        return _two_tables(*(np.array(side) / (PAD_STEPS / PAD_SIZE) for side in (self.p, self.q)))

    def code(self) -> list[str]:
        tables = self.tables()
        return [assignment(f"{s} = ", getattr(tables, s).to_numpy().tolist()) for s in "ab"]


@dataclass(frozen=True)
class Uploaded:
    """Holds nothing, so that nothing of a user's table can reach a link."""

    kind: ClassVar[str] = "upload"
    title: ClassVar[str] = "Your tables"

    def code(self) -> list[str]:
        """The tables' own origin has the lines that read them."""
        return []


Source = Generated | FromExample | Drawn | Uploaded


def own_answer(source: Source) -> DesignColumns | None:
    """How a source's rows were collected, as far as we know. None if that is not open to doubt."""
    if isinstance(source, FromExample):
        return DesignColumns.of(**EXAMPLES[source.example].design) or DesignColumns()
    if isinstance(source, Generated) and isinstance(source.recipe, DependentScenario):
        return DesignColumns.of(**{source.recipe.design: source.recipe.unit})
    return UNSAID if isinstance(source, Uploaded) else None


def own_columns(source: Source) -> tuple[str, ...] | None:
    """The columns to compare before a visitor changes any. None leaves that to the plan."""
    if isinstance(source, Generated) and isinstance(source.recipe, DependentScenario):
        return tuple(f"x{j + 1}" for j in range(source.d))
    return source.columns if isinstance(source, FromExample) else None


@cache
def example_table(key: str) -> pd.DataFrame:
    return EXAMPLES[key].load()


@cache
def example_groups(key: str) -> dict[str, tuple[str, ...]]:
    """The columns by which an example can be split, each with its values."""
    table = example_table(key).drop(columns=list(chain(*EXAMPLES[key].pixels)))
    groups = {}
    for column in table.columns[table.nunique() <= MAX_GROUPS]:
        sizes = group_sizes(table, column)
        values = tuple(value for value, rows in sizes.items() if rows >= MIN_ROWS)
        if len(values) >= 2 and table[column].count() > len(table) / 2:
            groups[column] = values
    return groups


def _two_tables(x: FloatArray, y: FloatArray) -> TwoTables:
    names = [f"x{j + 1}" for j in range(x.shape[1])]
    return TwoTables(pd.DataFrame(x, columns=names), pd.DataFrame(y, columns=names), ("P", "Q"))
