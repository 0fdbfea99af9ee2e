"""A view of the workbench or of Compare tables: the data, the test, and what is shown of it."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from lstt_core.base.errors import InputError
from lstt_core.base.snippets import script
from lstt_core.design.roles import DesignColumns
from lstt_core.permutation.run import PermutationRun
from lstt_core.ratio.settings import ClassicSettings
from lstt_core.samples.samples import Samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.stats.methods import METHODS, start_run
from lstt_core.tables.plan import ColumnPlan
from lstt_core.workbench.choices import Choices
from lstt_core.workbench.moves import Moves, move_lines
from lstt_core.workbench.sources import Generated, Source

# The app is shared, so it takes less than the library does.
MAX_GRID = 10
MAX_FOLDS = 10
MAX_CENTERS = 500
MAX_SHUFFLES = 9999
MAX_LEVEL = 0.5
MIN_LEVEL = 0.001
MAX_RELATIVE = 0.95

OPENING_SOURCE = Generated("shift", 100, 100, 2, SCENARIOS["shift"].effect.default, seed=1)
DEFAULT_MODEL = ClassicSettings()
# The stage's name for each tab, and a link's.
TABS = {
    "shuffle": "shuffle",
    "truth": "truth",
    "map": "tuning",
    "bumps": "bumps",
    "beside": "beside",
}


@dataclass(frozen=True)
class Settings:
    """`model` is there for the classic test only."""

    method: str = ClassicStatistic.method
    model: ClassicSettings | None = DEFAULT_MODEL
    shuffles: int = 999
    level: float = 0.05
    seed: int = 1

    def keywords(self) -> dict[str, Any]:
        """As `lstt` takes them, less the σ grid that is not set."""
        given = self.model.to_dict() if self.model else {}
        return {name: value for name, value in given.items() if value or "sigma" not in name}

    def start(self, samples: Samples) -> PermutationRun:
        if self.model and self.model.n_centers is None:
            sizes = {"p/q": samples.m, "q/p": samples.n, "both": max(samples.m, samples.n)}
            if (centers := sizes[self.model.direction]) > MAX_CENTERS:
                raise InputError(
                    f"Using all rows would make {centers:,} centres, and the app takes at most "
                    f"{MAX_CENTERS}. Choose 100 centres under More settings, or use the library."
                )
        return start_run(self.method, samples, self.seed, **self.keywords())


@dataclass(frozen=True)
class Display:
    """`axes` holds two column numbers, none to leave the choice to the app, or is None for the
    leading principal components.
    """

    axes: tuple[int, ...] | None = ()
    three_d: bool = False
    talk: bool = False
    histogram: str = "auto"  # the scale of its axis: "auto", "linear" or "log"
    tab: str = "shuffle"  # what lies beside the observed samples: a key of `TABS`
    beside: str = "means"  # the second test, for that tab


@dataclass(frozen=True)
class View:
    source: Source = OPENING_SOURCE
    settings: Settings = Settings()
    display: Display = Display()
    answer: DesignColumns | None = None  # None stands for the source's own
    moves: Moves = ()

    def code(self, plan: ColumnPlan | None = None) -> str:
        """The Python lines that give this view's p. Tables need their `plan`."""
        settings, origin = self.settings, plan.tables.origin if plan else None
        keywords = settings.keywords() | {"n_resamples": settings.shuffles, "rng": settings.seed}
        function = METHODS[settings.method].function
        if plan or function is None:
            planning = plan.settings if plan else {}
            keywords = {"method": settings.method, **planning, **keywords, "level": settings.level}
            function = "compare"
        reading = origin.code() if origin else self.source.code()
        reading += move_lines(self.moves, [column.name for column in plan.used] if plan else None)
        level = "" if function == "compare" else repr(settings.level)
        shown = f"result.pvalue, result.verdict({level})"
        return script(reading, function, origin.arguments if origin else "a, b", keywords, shown)


@dataclass(frozen=True)
class CompareView:
    """What Compare tables shows."""

    source: Source
    settings: Settings
    choices: Choices
    answer: DesignColumns | None = None
    overview: bool = False  # all groups, and not P against Q
    reference: str | None = None


def log_grid(low: float, high: float, count: int) -> tuple[float, ...]:
    """Rounded to three digits, so that it can be read and typed."""
    values = np.geomspace(low, high, count) if count > 1 else [np.sqrt(low * high)]
    return tuple(sorted({float(f"{value:.3g}") for value in values}))


def parse_grid(name: str, text: str) -> tuple[float, ...]:
    """Numbers separated by commas, semicolons or spaces."""
    words = text.replace(",", " ").replace(";", " ").split()
    try:
        values = sorted({float(word) for word in words})
    except ValueError:
        values = []
    decimal_commas = (
        re.search(r"\d,\d", text) and re.search(r"\S[\s;]+\S", text) and "." not in text
    )
    if decimal_commas or not values or not all(0 < value < np.inf for value in values):
        raise InputError(
            f"The {name} values must be numbers above 0, with a point as the decimal mark, "
            "such as 0.5, 1, 2."
        )
    if len(values) > MAX_GRID:
        raise InputError(f"There are {len(values)} {name} values. Use at most {MAX_GRID}.")
    return tuple(values)


def format_number(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def own_grids(source: Source) -> dict[str, tuple[float, ...]]:
    """The grids that a scenario with fine structure brings; otherwise empty."""
    return source.recipe.grid_options if isinstance(source, Generated) else {}
