"""Two groups of images, pixel by pixel."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray
from lstt_core.findings.search import Search
from lstt_core.scenarios.examples import EXAMPLES
from lstt_core.stats.methods import COMPARE_METHOD, start_run
from lstt_core.tables.plan import plan_columns
from lstt_core.workbench.sources import FromExample
from lstt_core.workbench.view import Settings


@dataclass(frozen=True, eq=False)
class Pixels:
    means: FloatArray  # (2, height, width), as shares of the darkest
    differs: BoolArray  # (height, width)
    level: float


@lru_cache(maxsize=64)
def compare_pixels(source: FromExample) -> Pixels:
    """The pixels that differ are the columns that Compare tables finds with its defaults."""
    names, tables = np.array(EXAMPLES[source.example].pixels), source.tables()
    samples = plan_columns(tables, source.columns, independent=True).samples()
    search = Search(start_run(COMPARE_METHOD, samples, Settings.seed))
    search.extend_to(Settings.shuffles)
    found = [f.names[0] for f in search.findings(Settings.level) if f.differs and not f.pair]
    means = np.array([side[names.ravel()].mean() for side in (tables.a, tables.b)])
    means = means.reshape(2, *names.shape) / means.max()
    return Pixels(means, np.isin(names, found), Settings.level)
